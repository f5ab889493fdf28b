include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

# Kernels are built for the instruction sets in placard/isa.h and no others. The fallback is one lane wide under
# every compiler, because the reference loop reads that lane.
add_library(placard_kernels INTERFACE)
target_link_libraries(placard_kernels INTERFACE PkgConfig::placard_highway)
target_compile_definitions(placard_kernels INTERFACE
  HWY_BROKEN_EMU128=1
  HWY_COMPILE_ALL_ATTAINABLE
  "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_NEON|HWY_SCALAR))")

# Highway 1.0's NEON target includes AES, and GCC gives that to implicit constructors only from the command line.
# No AES instruction is emitted.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_compile_options(placard_kernels INTERFACE -march=armv8-a+crypto)
endif()

# By default GCC copies a struct of vectors through memory in small pieces, and does not interleave long chains.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(placard_kernels INTERFACE
    --param=sra-max-scalarization-size-Ospeed=4096 -fschedule-insns -fsched-pressure)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(placard_kernels INTERFACE -mmove-max=512 -mstore-max=512)
  endif()
endif()

if(PLACARD_VULKAN)
  find_package(Vulkan REQUIRED)
  find_program(GLSLANG glslangValidator REQUIRED)
endif()
if(PLACARD_BENCHMARKS)
  find_package(benchmark REQUIRED)
  pkg_check_modules(pixman REQUIRED IMPORTED_TARGET pixman-1)
endif()
if(PLACARD_BENCHMARKS OR PLACARD_TESTS)
  pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
endif()
if(PLACARD_TESTS)
  find_package(GTest REQUIRED)
endif()
