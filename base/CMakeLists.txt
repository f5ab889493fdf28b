placard_library(base
  choices.cpp
  error.cpp
  image.cpp
  io/bytes.cpp
  io/confinement.cpp
  io/draft.cpp
  io/file_kinds.cpp
  io/find_file.cpp
  io/folders.cpp
  io/json_file.cpp
  io/json_node.cpp
  io/json_writer.cpp
  io/outputs.cpp
  io/read_log.cpp
  io/signatures.cpp
  io/text_lines.cpp
  isa.cpp
  system/cpus.cpp
  system/pages.cpp
  system/platform.cpp
  system/process.cpp
  text.cpp
  workers.cpp)
target_link_libraries(placard_base PRIVATE $<BUILD_INTERFACE:placard_kernels> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> fmt::fmt
  PkgConfig::placard_text Threads::Threads)
placard_compile_alone(isa.cpp)
