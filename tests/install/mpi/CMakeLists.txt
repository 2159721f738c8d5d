# An outside project, which install.mpi builds against the installed package.
cmake_minimum_required(VERSION 3.22)
project(mpi_consumer CXX)

find_package(jfire 0.1 REQUIRED COMPONENTS mpi)
add_executable(consumer ../../../apps/tutorials/mpi/diffusion.cpp)
target_link_libraries(consumer PRIVATE jfire::mpi)

# The header is also C99.
add_executable(c_consumer ../../mpi/life_cycle.c)
target_compile_options(c_consumer PRIVATE -std=c99 -pedantic-errors -Wall -Wextra -Werror)
target_link_libraries(c_consumer PRIVATE jfire::mpi)
