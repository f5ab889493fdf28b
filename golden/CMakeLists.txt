placard_library(golden
  browser.cpp
  cards.cpp
  clip.cpp
  compare.cpp
  conform.cpp
  diagnosis/causes.cpp
  diagnosis/diagnose.cpp
  digest.cpp
  envelope/card_bounds.cpp
  envelope/envelope.cpp
  envelope/loose_card.cpp
  envelope/loose_mesh.cpp
  envelope/loose_recolor.cpp
  envelope/loose_shading.cpp
  envelope/model.cpp
  envelope/outcomes.cpp
  envelope/texel_range.cpp
  explain.cpp
  features.cpp
  gpu/device.cpp
  gpu/frame.cpp
  gpu/meshes.cpp
  gpu/picture.cpp
  gpu/setup.cpp
  judging.cpp
  known_failures.cpp
  pack/export.cpp
  profile_file.cpp
  report/describe.cpp
  report/files.cpp
  report/page.cpp
  suite_file.cpp
  webgl/device.cpp)
target_link_libraries(placard_golden
  PUBLIC placard::billboard
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> OpenSSL::Crypto pugixml::pugixml)
set_source_files_properties(gpu/device.cpp PROPERTIES COMPILE_DEFINITIONS PLACARD_VULKAN=$<BOOL:${PLACARD_VULKAN}>)

file(RELATIVE_PATH suite_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/placard/suite)
set_property(SOURCE suite_file.cpp PROPERTY COMPILE_DEFINITIONS
  PLACARD_SUITE_FROM_PROGRAM="${suite_from_program}" PLACARD_SUITE_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/suite")

placard_embed(placard_golden pack pack/README.md pack/draw_pack.cpp pack/draw_pack.json)
placard_embed(placard_golden report report/report.html)
placard_embed(placard_golden shaders gpu/common.glsl gpu/billboard.vert gpu/billboard.frag gl/mesh.vert gl/mesh.frag)
placard_embed(placard_golden profiles profiles/desktop.json profiles/spec.json profiles/unity.json)
placard_embed(placard_golden webgl webgl/page.html)

if(PLACARD_OPENGL)
  target_sources(placard_golden PRIVATE gl/context.cpp gl/pipeline.cpp gl/renderer.cpp)
  target_link_libraries(placard_golden PRIVATE PkgConfig::placard_epoxy)
else()
  target_sources(placard_golden PRIVATE gl/absent.cpp)
endif()

if(PLACARD_OPENGL AND PLACARD_TESTS)
  placard_program(draw_pack pack/draw_pack.cpp)
  target_link_libraries(draw_pack PRIVATE PkgConfig::placard_epoxy PkgConfig::stb nlohmann_json::nlohmann_json)
endif()

if(PLACARD_VULKAN)
  # Compiled while configuring, so that the linter finds the headers without a build.
  foreach(stage IN ITEMS Vert Frag)
    string(TOLOWER billboard.${stage} name)
    file(READ gpu/common.glsl common)
    file(READ gpu/${name} source)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${name} "#version 450\n${common}${source}")
    execute_process(COMMAND ${GLSLANG} -V --quiet --vn k${stage}Spirv -o ${name}.spv.h ${name}
      WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
    file(COPY_FILE ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv.h ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.spv.h
      ONLY_IF_DIFFERENT)
  endforeach()
  target_sources(placard_golden PRIVATE vulkan/device.cpp)
  target_link_libraries(placard_golden PRIVATE $<BUILD_INTERFACE:Vulkan::Headers> ${CMAKE_DL_LIBS})
endif()
