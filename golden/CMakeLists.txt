placard_library(golden
  browser.cpp
  cards.cpp
  clip.cpp
  compare.cpp
  diagnosis/causes.cpp
  diagnosis/diagnose.cpp
  digest.cpp
  envelope/card_bounds.cpp
  envelope/envelope.cpp
  envelope/loose_card.cpp
  envelope/model.cpp
  envelope/outcomes.cpp
  envelope/texel_range.cpp
  explain.cpp
  features.cpp
  gpu/device.cpp
  gpu/frame.cpp
  gpu/setup.cpp
  judging.cpp
  profile_file.cpp
  report/describe.cpp
  webgl/device.cpp)
target_link_libraries(placard_golden
  PUBLIC placard::billboard
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto pugixml::pugixml)
target_compile_definitions(placard_golden PRIVATE PLACARD_VULKAN=$<BOOL:${PLACARD_VULKAN}>)
placard_embed(placard_golden shaders gpu/common.glsl gpu/billboard.vert gpu/billboard.frag)
placard_embed(placard_golden profiles profiles/desktop.json profiles/spec.json profiles/unity.json)
placard_embed(placard_golden webgl webgl/page.html)

if(PLACARD_OPENGL)
  target_sources(placard_golden PRIVATE gl/context.cpp gl/pipeline.cpp gl/renderer.cpp)
  target_link_libraries(placard_golden PRIVATE PkgConfig::epoxy)
else()
  target_sources(placard_golden PRIVATE gl/absent.cpp)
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
  target_link_libraries(placard_golden PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
endif()
