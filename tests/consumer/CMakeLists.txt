# Another project, which takes Placard as it is installed or from PLACARD_URL.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(PLACARD_URL)
  include(FetchContent)
  FetchContent_Declare(placard GIT_REPOSITORY ${PLACARD_URL} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(placard)
else()
  find_package(placard 0.1 REQUIRED)
endif()

add_executable(draw draw.cpp)
target_link_libraries(draw PRIVATE placard::billboard)
