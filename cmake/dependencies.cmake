find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy>=1.0.3)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(tiff REQUIRED IMPORTED_TARGET libtiff-4>=4.5)
pkg_check_modules(gltf REQUIRED IMPORTED_TARGET tinygltf)
pkg_check_modules(obj REQUIRED IMPORTED_TARGET tinyobjloader_double)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

# Kernels are built for the instruction sets in placard/isa.h and no others. The fallback is one lane wide under
# every compiler, because the reference loop reads that lane.
add_library(placard_highway INTERFACE)
target_link_libraries(placard_highway INTERFACE PkgConfig::highway)
target_compile_definitions(placard_highway INTERFACE
  HWY_BROKEN_EMU128=1
  HWY_COMPILE_ALL_ATTAINABLE
  "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_NEON|HWY_SCALAR))")

# Highway 1.0's NEON target includes AES, and GCC gives that to implicit constructors only from the command line.
# No AES instruction is emitted.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_compile_options(placard_highway INTERFACE -march=armv8-a+crypto)
endif()

# By default GCC copies a struct of vectors through memory in small pieces, and does not interleave long chains.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(placard_highway INTERFACE
    --param=sra-max-scalarization-size-Ospeed=4096 -fschedule-insns -fsched-pressure)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(placard_highway INTERFACE -mmove-max=512 -mstore-max=512)
  endif()
endif()

if(PLACARD_OPENGL)
  pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
endif()
if(PLACARD_VULKAN)
  find_package(Vulkan REQUIRED)
  find_program(GLSLANG glslangValidator REQUIRED)
endif()
if(PLACARD_BENCHMARKS)
  find_package(benchmark REQUIRED)
endif()
if(PLACARD_TESTS)
  find_package(GTest REQUIRED)
  pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
endif()
