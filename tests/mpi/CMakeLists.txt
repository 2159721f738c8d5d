# GoogleTest programs in which every rank runs every test.

find_package(GTest CONFIG REQUIRED)
add_compile_options(-O1)

add_library(test_mpi_support STATIC support.cpp)
target_link_libraries(test_mpi_support PUBLIC jfire::mpi GTest::gtest)

# Runs on 1 to 4 ranks, and on 3 with the OpenCL back end, whose messages are staged. Suites named Large* are left out.
# usage: jfire_add_mpi_suite(NAME file...)
function(jfire_add_mpi_suite name)
  add_executable(test_mpi_${name} ${ARGN})
  target_link_libraries(test_mpi_${name} PRIVATE test_mpi_support)
  set(command $<TARGET_FILE:test_mpi_${name}> --gtest_filter=-Large*)
  jfire_add_mpi_test(mpi.${name} RANKS 1 2 3 4 COMMAND ${command})
  if(JFIRE_OPENCL)
    jfire_add_mpi_test(mpi.${name}.staged RANKS 3 COMMAND ${command} ENVIRONMENT JFIRE_BACKEND=opencl)
  endif()
endfunction()

jfire_add_mpi_suite(core collectives.cpp comm.cpp fields.cpp grid.cpp halo.cpp)
jfire_add_mpi_test(mpi.core.large RANKS 2 COMMAND $<TARGET_FILE:test_mpi_core> --gtest_filter=Large* LABELS large)

add_executable(test_mpi_life_cycle life_cycle.c)
target_link_libraries(test_mpi_life_cycle PRIVATE jfire::mpi)
jfire_add_mpi_test(mpi.life_cycle RANKS 2 COMMAND $<TARGET_FILE:test_mpi_life_cycle>)

# With 2 cells, some of 5 ranks have empty blocks.
if(JFIRE_BUILD_PROGRAMS)
  add_test(NAME mpi.demo COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/same_checksum" $<TARGET_FILE:diffusion> 31 1 2 3 4 8)
  add_test(NAME mpi.demo.tiny COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/same_checksum" $<TARGET_FILE:diffusion> 2 1 5)
  set_tests_properties(mpi.demo mpi.demo.tiny PROPERTIES LABELS mpi ENVIRONMENT "MPIEXEC=${MPIEXEC_EXECUTABLE}")
endif()
jfire_add_mpi_suite(sparse sparse.cpp)

if(JFIRE_HDF5)
  jfire_add_mpi_suite(checkpoint checkpoint.cpp)
  add_executable(checkpoint_program checkpoint_program.cpp)
  target_link_libraries(checkpoint_program PRIVATE jfire::mpi)
endif()

if(JFIRE_SCALAPACK)
  jfire_add_mpi_suite(dense dense.cpp)
endif()
