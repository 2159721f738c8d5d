# Finds the system's MPI, which only libjfire_mpi links.

if(NOT DEFINED JFIRE_MPI OR JFIRE_MPI)
  find_package(MPI 3.0 QUIET COMPONENTS C)
endif()
option(JFIRE_MPI "Build libjfire_mpi, which needs MPI" ${MPI_C_FOUND})
if(JFIRE_MPI AND NOT MPI_C_FOUND)
  message(FATAL_ERROR "libjfire_mpi needs MPI 3.0 or later. Install it, or set JFIRE_MPI=OFF.")
endif()

# Adds the tests NAME.N, which run a command on N ranks of this machine.
# usage: jfire_add_mpi_test(NAME RANKS count... COMMAND program argument... [ENVIRONMENT setting...] [LABELS label...])
function(jfire_add_mpi_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "RANKS;COMMAND;ENVIRONMENT;LABELS")
  foreach(count IN LISTS arg_RANKS)
    add_test(NAME ${name}.${count} COMMAND "${jfire_SOURCE_DIR}/scripts/on-ranks" ${count} ${arg_COMMAND})
    set_tests_properties(${name}.${count} PROPERTIES
      LABELS "mpi;${arg_LABELS}" TIMEOUT 120 ENVIRONMENT "MPIEXEC=${MPIEXEC_EXECUTABLE};${arg_ENVIRONMENT}")
  endforeach()
endfunction()
