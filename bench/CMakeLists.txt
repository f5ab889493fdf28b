placard_library(bench
  peer_timing.cpp
  savings/advice.cpp
  savings/files.cpp
  savings/rig.cpp
  savings/scenes.cpp
  savings/study.cpp
  savings/tables.cpp
  savings/variants.cpp
  timing.cpp)
target_link_libraries(placard_bench PUBLIC placard::golden
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> placard::csv)
placard_embed(placard_bench savings savings/savings.html)

if(PLACARD_BENCHMARKS)
  placard_program(placard-scenes scenes/breadth.cpp scenes/demo.cpp scenes/jobs.cpp scenes/main.cpp scenes/meshes.cpp
    scenes/sprites.cpp scenes/suite_art.cpp scenes/trees.cpp scenes/workloads.cpp scenes/writer.cpp)
  target_link_libraries(placard-scenes PRIVATE placard::billboard CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

  placard_program(placard-benchmarks cases/breadth.cpp cases/cases.cpp cases/jobs.cpp cases/main.cpp cases/workloads.cpp)
  target_link_libraries(placard-benchmarks PRIVATE placard::bench benchmark::benchmark fmt::fmt PkgConfig::stb)

  placard_program(placard-peer peer.cpp)
  target_link_libraries(placard-peer PRIVATE placard::golden)

  placard_program(placard-report report.cpp)
  target_link_libraries(placard-report PRIVATE placard::golden fmt::fmt nlohmann_json::nlohmann_json)
endif()
