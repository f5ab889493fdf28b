set(PLACARD_JOINED_FILES 20 CACHE STRING "How many source files are compiled as one; 0 for all of a target's")
mark_as_advanced(PLACARD_JOINED_FILES)

# Settings for everything that this project compiles.
function(placard_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  # A fused multiply-add rounds once instead of twice, so pixels would depend on the processor.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic)
  # Files are joined, since most of their time goes on the same few libraries' headers.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${PLACARD_JOINED_FILES})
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
  target_link_options(${name} PRIVATE LINKER:--as-needed)
endfunction()

# Gives a target the header embedded/NAME.h, in which the text of a file such as page.html is embedded::kPageHtml.
function(placard_embed target name)
  set(header "#pragma once\n#include <string_view>\nnamespace placard::embedded {\n")
  foreach(path IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    cmake_path(GET path FILENAME file_name)
    string(TOLOWER ${file_name} file_name)
    string(REGEX MATCHALL "[a-z0-9]+" words ${file_name})
    set(constant k)
    foreach(word IN LISTS words)
      string(SUBSTRING ${word} 0 1 initial)
      string(SUBSTRING ${word} 1 -1 rest)
      string(TOUPPER ${initial} initial)
      string(APPEND constant ${initial}${rest})
    endforeach()
    file(READ ${path} text)
    string(APPEND header "inline constexpr std::string_view ${constant} = R\"embedded(${text})embedded\";\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded/${name}.h CONTENT "@header@}\n" @ONLY)
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# Keeps files out of joined builds: those that choose Highway's targets, or that hold a library's implementation.
function(placard_compile_alone)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
