find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(cereal REQUIRED)

pybind11_add_module(_native NO_EXTRAS native/arrays.cpp native/errors.cpp native/module.cpp native/pickles.cpp
  native/renderer.cpp native/scenes.cpp
  native/tools.cpp)
placard_configure(_native)
target_link_libraries(_native PRIVATE placard::bench cereal::cereal fmt::fmt)
target_link_options(_native PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
target_compile_definitions(_native PRIVATE PLACARD_VERSION="${PROJECT_VERSION}")

if(SKBUILD)
  install(TARGETS _native DESTINATION placard)
else()
  # With this folder on PYTHONPATH, the package runs from the checkout.
  set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/placard)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/placard)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} placard/*.py)
  foreach(file IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${CMAKE_CURRENT_BINARY_DIR}/${file} SYMBOLIC)
  endforeach()
endif()
