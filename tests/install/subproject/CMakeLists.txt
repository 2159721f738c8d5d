cmake_minimum_required(VERSION 3.22)
project(parent C CXX)

include(FetchContent)
FetchContent_Declare(jfire GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
FetchContent_MakeAvailable(jfire) # Calls add_subdirectory.

add_executable(consumer "${jfire_SOURCE_DIR}/tests/install/consumer/main.c")
target_link_libraries(consumer PRIVATE jfire::jfire)

add_executable(drop_in "${jfire_SOURCE_DIR}/tests/install/consumer/main.c")
target_link_libraries(drop_in PRIVATE ArrayFire::afcpu)

add_executable(own_kernels "${jfire_SOURCE_DIR}/apps/tutorials/own_kernels.cpp")
target_link_libraries(own_kernels PRIVATE jfire::kokkos)
