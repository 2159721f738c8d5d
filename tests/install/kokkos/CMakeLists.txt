# An outside project, which install.kokkos builds against the installed package.
cmake_minimum_required(VERSION 3.22)
project(kokkos_consumer CXX)

find_package(jfire 0.1 REQUIRED COMPONENTS kokkos)
add_executable(consumer ../../../apps/tutorials/own_kernels.cpp)
target_link_libraries(consumer PRIVATE jfire::kokkos)
