placard_library(raster
  atlas.cpp
  byte_grid.cpp
  clean_mips.cpp
  coverage.cpp
  cpus.cpp
  image.cpp
  isa.cpp
  occupancy.cpp
  outline.cpp
  pages.cpp
  plain_mips.cpp
  reference_painter.cpp
  set_up.cpp
  srgb.cpp
  supersampler.cpp
  tile_counter.cpp
  tile_painter.cpp
  triangles.cpp
  workers.cpp)
target_link_libraries(placard_raster PRIVATE $<BUILD_INTERFACE:placard_kernels> PkgConfig::placard_highway fmt::fmt Threads::Threads)
placard_compile_alone(isa.cpp occupancy.cpp reference_painter.cpp set_up.cpp supersampler.cpp tile_counter.cpp
  tile_painter.cpp triangles.cpp)
