placard_library(bench timing.cpp)
target_link_libraries(placard_bench PUBLIC placard::golden)
