// placard-benchmarks SET FOLDER: times a set of scenes that `placard-scenes SET FOLDER` wrote.

#include <iostream>
#include <map>

#include "base/system/platform.h"
#include "bench/cases/cases.h"
#include "placard/process.h"

int main(int argc, char** argv) try {
  using namespace placard::cases;
  benchmark::Initialize(&argc, argv);
  const std::map<std::string, decltype(&add_jobs)> sets{{"workloads", add_workloads},
                                                        {"breadth", add_breadth},
                                                        {"sprites", add_sprites},
                                                        {"hunt", add_hunt},
                                                        {"jobs", add_jobs}};
  if (argc != 3 || !sets.contains(argv[1])) {
    std::cerr << "usage: placard-benchmarks workloads|breadth|sprites|hunt|jobs FOLDER [--benchmark_...]\n";
    return 2;
  }
  if (!placard::io::environment_value("LP_NUM_THREADS"))
    placard::set_peer_threads(placard::default_thread_count());
  benchmark::AddCustomContext("set", argv[1]);
  sets.at(argv[1])(argv[2]);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "placard-benchmarks: " << error.what() << "\n";
  return 1;
}
