add_library(placard_test_support STATIC support/folder.cpp support/pictures.cpp support/random_scene.cpp)
placard_configure(placard_test_support)
target_link_libraries(placard_test_support PUBLIC placard::billboard GTest::gmock_main fmt::fmt nlohmann_json::nlohmann_json)

# Apart from the rest, so that ThreadSanitizer needs only the core built.
placard_program(placard-service-tests service/service_test.cpp)
target_link_libraries(placard-service-tests PRIVATE placard_test_support)
add_subdirectory(fuzz)

placard_program(placard-tests
  base/error_test.cpp
  bench/savings_test.cpp
  billboard/bake/bake_test.cpp
  billboard/cutout/audit_test.cpp
  billboard/cutout/convex_test.cpp
  billboard/cutout/make_cutout_test.cpp
  billboard/draw/backdrop_test.cpp
  billboard/draw/blank_frame_test.cpp
  billboard/draw/cutout_test.cpp
  billboard/draw/facing_test.cpp
  billboard/draw/identities_test.cpp
  billboard/draw/instance_queue_test.cpp
  billboard/draw/mesh_test.cpp
  billboard/draw/recolor_test.cpp
  billboard/draw/renderer_test.cpp
  billboard/draw/selection_test.cpp
  billboard/draw/snap_test.cpp
  billboard/draw/sprites_test.cpp
  billboard/draw/winners_test.cpp
  billboard/formats/csv_test.cpp
  billboard/formats/documents_test.cpp
  billboard/formats/image_file_test.cpp
  billboard/formats/limits_test.cpp
  billboard/formats/mesh_file_test.cpp
  billboard/formats/own_table_test.cpp
  billboard/formats/scene_file_test.cpp
  billboard/formats/scene_writer_test.cpp
  billboard/formats/sheet_file_test.cpp
  billboard/formats/unity_test.cpp
  billboard/framing/framing_test.cpp
  billboard/prepare/clean_test.cpp
  billboard/prepare/moving_test.cpp
  billboard/scene/camera_test.cpp
  cli/cli_test.cpp
  cli/conform_test.cpp
  cli/cutout_test.cpp
  cli/outputs_test.cpp
  cli/stored_test.cpp
  cli/walkthrough_test.cpp
  golden/backends_test.cpp
  golden/envelope_test.cpp
  golden/pipeline_test.cpp
  golden/profile_test.cpp
  golden/report_test.cpp
  golden/suite_test.cpp
  raster/blend_test.cpp
  raster/coverage_test.cpp
  raster/mips_test.cpp
  raster/sampling_test.cpp
  raster/shading_test.cpp)
if(PLACARD_OPENGL)
  add_library(placard_faults STATIC faults/faults.cpp)
  placard_configure(placard_faults)
  target_link_libraries(placard_faults PUBLIC placard::golden Eigen3::Eigen fmt::fmt)
  placard_program(placard-faults faults/matrix.cpp)
  target_link_libraries(placard-faults PRIVATE placard_faults)

  target_sources(placard-tests PRIVATE golden/calibrate_test.cpp golden/counts_test.cpp golden/faults_test.cpp)
  target_link_libraries(placard-tests PRIVATE placard_faults PkgConfig::placard_epoxy)
  target_compile_definitions(placard-tests PRIVATE PLACARD_EXAMPLE="$<TARGET_FILE:draw_pack>")
  add_dependencies(placard-tests draw_pack)
endif()
if(PLACARD_VULKAN)
  target_sources(placard-tests PRIVATE golden/shaders_test.cpp)
  target_compile_definitions(placard-tests PRIVATE PLACARD_GLSLANG="${GLSLANG}" PLACARD_GOLDEN_SOURCE="${PROJECT_SOURCE_DIR}/golden")
endif()
target_link_libraries(placard-tests PRIVATE placard::bench placard_test_support Eigen3::Eigen pugixml::pugixml PkgConfig::placard_formats)
target_compile_definitions(placard-tests PRIVATE
  PLACARD_PROGRAM="$<TARGET_FILE:placard>" PLACARD_HAS_OPENGL=$<BOOL:${PLACARD_OPENGL}>
  PLACARD_HAS_VULKAN=$<BOOL:${PLACARD_VULKAN}> PLACARD_CMAKE="${CMAKE_COMMAND}" PLACARD_BUILD="${PROJECT_BINARY_DIR}"
  PLACARD_DOCS="${PROJECT_SOURCE_DIR}/docs" PLACARD_STORED="${CMAKE_CURRENT_SOURCE_DIR}/stored")
add_dependencies(placard-tests placard)

include(GoogleTest)
gtest_discover_tests(placard-service-tests DISCOVERY_MODE PRE_TEST)
gtest_discover_tests(placard-tests DISCOVERY_MODE PRE_TEST
  PROPERTIES ENVIRONMENT "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/driver_leaks.txt")
