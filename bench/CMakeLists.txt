placard_library(bench
  study/advice.cpp
  study/files.cpp
  study/rig.cpp
  study/scenes.cpp
  study/study.cpp
  study/tables.cpp
  study/variants.cpp
  timing/peer_timing.cpp
  timing/timing.cpp)
target_link_libraries(placard_bench PUBLIC placard::golden
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
placard_embed(placard_bench savings study/savings.html)

if(PLACARD_BENCHMARKS)
  placard_program(placard-scenes workloads/breadth.cpp workloads/demo.cpp workloads/hunt.cpp workloads/hunt_art.cpp
    workloads/jobs.cpp workloads/main.cpp workloads/meshes.cpp workloads/sprite_scenes.cpp workloads/sprites.cpp
    workloads/suite_art.cpp workloads/trees.cpp workloads/workloads.cpp workloads/writer.cpp)
  target_link_libraries(placard-scenes PRIVATE placard::billboard CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

  placard_program(placard-benchmarks cases/blits.cpp cases/breadth.cpp cases/cases.cpp cases/hunt.cpp cases/jobs.cpp
    cases/main.cpp cases/pixman.cpp cases/sprites.cpp cases/workloads.cpp)
  target_link_libraries(placard-benchmarks PRIVATE placard::bench benchmark::benchmark fmt::fmt PkgConfig::pixman PkgConfig::stb)

  placard_program(placard-peer cases/peer.cpp)
  target_link_libraries(placard-peer PRIVATE placard::golden)

  placard_program(placard-report cases/report.cpp cases/results.cpp)
  target_link_libraries(placard-report PRIVATE placard::golden fmt::fmt nlohmann_json::nlohmann_json)
endif()
