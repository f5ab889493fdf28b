placard_library(raster
  fill/reference_painter.cpp
  fill/supersampler.cpp
  fill/tile_counter.cpp
  fill/tile_painter.cpp
  setup/cards.cpp
  setup/sprites.cpp
  setup/triangles.cpp
  texture/atlas.cpp
  texture/byte_grid.cpp
  texture/clean_mips.cpp
  texture/coverage.cpp
  texture/occupancy.cpp
  texture/outline.cpp
  texture/plain_mips.cpp
  texture/srgb.cpp)
target_link_libraries(placard_raster PUBLIC placard::base PRIVATE $<BUILD_INTERFACE:placard_kernels> PkgConfig::placard_highway)
placard_compile_alone(texture/occupancy.cpp fill/reference_painter.cpp setup/cards.cpp setup/sprites.cpp fill/supersampler.cpp fill/tile_counter.cpp
  fill/tile_painter.cpp setup/triangles.cpp)
