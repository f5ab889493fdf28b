placard_library(golden
  backends/gpu/device.cpp
  backends/gpu/frame.cpp
  backends/gpu/meshes.cpp
  backends/gpu/picture.cpp
  backends/gpu/setup.cpp
  backends/webgl/browser.cpp
  backends/webgl/device.cpp
  conform/calibrate.cpp
  conform/conform.cpp
  conform/known_failures.cpp
  conform/pack/export.cpp
  conform/report/describe.cpp
  conform/report/files.cpp
  conform/report/page.cpp
  conform/suite_file.cpp
  judge/compare.cpp
  judge/diagnosis/causes.cpp
  judge/diagnosis/color_causes.cpp
  judge/diagnosis/diagnose.cpp
  judge/diagnosis/inquiry.cpp
  judge/diagnosis/search.cpp
  judge/diagnosis/texture_causes.cpp
  judge/diagnosis/tone_curves.cpp
  judge/diagnosis/transform_causes.cpp
  judge/envelope/card_bounds.cpp
  judge/envelope/entries.cpp
  judge/envelope/envelope.cpp
  judge/envelope/interval_card.cpp
  judge/envelope/interval_mesh.cpp
  judge/envelope/interval_raster.cpp
  judge/envelope/interval_recolor.cpp
  judge/envelope/interval_shading.cpp
  judge/envelope/interval_triangle.cpp
  judge/envelope/model.cpp
  judge/envelope/outcomes.cpp
  judge/envelope/ranges.cpp
  judge/envelope/resolve.cpp
  judge/envelope/sample_outcomes.cpp
  judge/envelope/sample_pattern.cpp
  judge/envelope/texel_bounds.cpp
  judge/envelope/texel_range.cpp
  judge/envelope/tolerances.cpp
  judge/envelope/winners.cpp
  judge/explain.cpp
  judge/features.cpp
  judge/judging.cpp
  judge/profile_file.cpp
  judge/settings.cpp
  shared/cards.cpp
  shared/clip.cpp
  shared/digest.cpp)
target_link_libraries(placard_golden
  PUBLIC placard::billboard
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> OpenSSL::Crypto pugixml::pugixml)
set_source_files_properties(backends/gpu/device.cpp PROPERTIES COMPILE_DEFINITIONS PLACARD_VULKAN=$<BOOL:${PLACARD_VULKAN}>)

file(RELATIVE_PATH suite_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/placard/suite)
set_property(SOURCE conform/suite_file.cpp PROPERTY COMPILE_DEFINITIONS
  PLACARD_SUITE_FROM_PROGRAM="${suite_from_program}" PLACARD_SUITE_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/suite")

placard_embed(placard_golden pack conform/pack/README.md conform/pack/draw_pack.cpp conform/pack/draw_pack.json)
placard_embed(placard_golden report conform/report/report.html)
placard_embed(placard_golden shaders backends/gpu/common.glsl backends/gpu/billboard.vert backends/gpu/billboard.frag backends/gl/mesh.vert backends/gl/mesh.frag)
placard_embed(placard_golden profiles profiles/desktop.json profiles/spec.json profiles/unity.json)
placard_embed(placard_golden webgl backends/webgl/page.html)

if(PLACARD_OPENGL)
  target_sources(placard_golden PRIVATE backends/gl/context.cpp backends/gl/pipeline.cpp backends/gl/renderer.cpp)
  target_link_libraries(placard_golden PRIVATE PkgConfig::placard_epoxy)
else()
  target_sources(placard_golden PRIVATE backends/gl/absent.cpp)
endif()

if(PLACARD_OPENGL AND PLACARD_TESTS)
  placard_program(draw_pack conform/pack/draw_pack.cpp)
  target_link_libraries(draw_pack PRIVATE PkgConfig::placard_epoxy PkgConfig::stb nlohmann_json::nlohmann_json)
endif()

if(PLACARD_VULKAN)
  # Compiled while configuring, so that the linter finds the headers without a build.
  foreach(stage IN ITEMS Vert Frag)
    string(TOLOWER billboard.${stage} name)
    file(READ backends/gpu/common.glsl common)
    file(READ backends/gpu/${name} source)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${name} "#version 450\n${common}${source}")
    execute_process(COMMAND ${GLSLANG} -V --quiet --vn k${stage}Spirv -o ${name}.spv.h ${name}
      WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
    file(COPY_FILE ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv.h ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.spv.h
      ONLY_IF_DIFFERENT)
  endforeach()
  target_sources(placard_golden PRIVATE backends/vulkan/device.cpp)
  target_link_libraries(placard_golden PRIVATE $<BUILD_INTERFACE:Vulkan::Headers> ${CMAKE_DL_LIBS})
endif()
