placard_program(placard bake.cpp bench.cpp calibrate.cpp compare.cpp conform.cpp console.cpp convert.cpp cutout.cpp frame_names.cpp info.cpp
  inputs.cpp main.cpp render.cpp render_outputs.cpp savings.cpp)
target_link_libraries(placard PRIVATE placard::bench CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(placard PRIVATE PLACARD_VERSION="${PROJECT_VERSION}")
