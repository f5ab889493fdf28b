placard_library(billboard
  blank_frame.cpp
  cutout/audit.cpp
  cutout/contours.cpp
  cutout/cutout.cpp
  cutout/fit.cpp
  cutout/geometry.cpp
  cutout/layout.cpp
  cutout/lines.cpp
  cutout/mask.cpp
  cutout/triangulate.cpp
  false_color.cpp
  instance_tree.cpp
  io/asset_file.cpp
  io/bytes.cpp
  io/csv_numbers.cpp
  io/csv_rows.cpp
  io/folders.cpp
  io/image_file.cpp
  io/instance_table.cpp
  io/json_file.cpp
  io/json_node.cpp
  io/json_writer.cpp
  io/plane_file.cpp
  io/platform.cpp
  io/scene_file.cpp
  io/scene_writer.cpp
  io/stb.cpp
  materials.cpp
  place.cpp
  reference.cpp
  renderer.cpp
  scatter.cpp
  shape.cpp
  sight.cpp
  textures.cpp
  tile_walk.cpp
  validate.cpp
  view.cpp)
target_link_libraries(placard_billboard
  PUBLIC placard::raster
  PRIVATE placard_highway fmt::fmt nlohmann_json::nlohmann_json PkgConfig::isal ${CSV_LIBRARY})
target_include_directories(placard_billboard SYSTEM PRIVATE ${STB_INCLUDE_DIR})
placard_compile_alone(cutout/audit.cpp io/stb.cpp place.cpp sight.cpp view.cpp)
