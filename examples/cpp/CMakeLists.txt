# A program of your own on spanwood's core:
#   cmake -S examples/cpp -B build/example -DCMAKE_BUILD_TYPE=Release
cmake_minimum_required(VERSION 3.21...4.0)
project(spanwood_example LANGUAGES CXX)

if(NOT TARGET spanwood::core)
  add_subdirectory(../.. spanwood)
endif()

add_executable(single_linkage single_linkage.cpp)
target_link_libraries(single_linkage PRIVATE spanwood::core)
