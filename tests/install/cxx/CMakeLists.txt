# The C++ API's tests, as a project of their own that uses the installed package.
cmake_minimum_required(VERSION 3.22)
project(cxx_api CXX)

set(CMAKE_CXX_STANDARD 11)
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(jfire REQUIRED)
find_package(Catch2 2 REQUIRED)
find_package(Threads REQUIRED)

add_executable(cxx_api arrays.cpp functions.cpp indexing.cpp numbers.cpp writes.cpp)
target_link_libraries(cxx_api PRIVATE jfire::jfire Catch2::Catch2WithMain Threads::Threads)
target_compile_options(cxx_api PRIVATE -pedantic-errors -Wall -Wextra -Werror)
# The headers are held to those warnings too, and compiled once for every three files.
set_target_properties(cxx_api PROPERTIES NO_SYSTEM_FROM_IMPORTED ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 3)
