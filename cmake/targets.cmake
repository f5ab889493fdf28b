# Settings for everything that this project compiles.
function(placard_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  # A fused multiply-add rounds once instead of twice, so pixels would depend on the processor.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic)
endfunction()

# The library placard::NAME, whose public headers are under include/.
function(placard_library name)
  add_library(placard_${name} STATIC ${ARGN})
  add_library(placard::${name} ALIAS placard_${name})
  placard_configure(placard_${name})
  set_target_properties(placard_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(placard_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
endfunction()

function(placard_program name)
  add_executable(${name} ${ARGN})
  placard_configure(${name})
endfunction()
