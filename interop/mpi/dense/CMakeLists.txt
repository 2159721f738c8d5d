# Dense algebra, a part of libjfire_mpi where there is a ScaLAPACK.

if(NOT DEFINED JFIRE_SCALAPACK OR JFIRE_SCALAPACK)
  # Debian names its builds after their MPI.
  include(CheckSymbolExists)
  set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
  check_symbol_exists(OPEN_MPI mpi.h JFIRE_HAS_OPEN_MPI)
  set(flavour mpich)
  if(JFIRE_HAS_OPEN_MPI)
    set(flavour openmpi)
  endif()
  find_library(SCALAPACK_LIBRARIES NAMES scalapack scalapack-${flavour} DOC "ScaLAPACK and BLACS, with 32-bit integers")
endif()
set(found OFF)
if(SCALAPACK_LIBRARIES)
  set(found ON)
endif()
option(JFIRE_SCALAPACK "Add dense algebra to libjfire_mpi, which needs ScaLAPACK" ${found})
if(NOT JFIRE_SCALAPACK)
  return()
elseif(NOT found)
  message(FATAL_ERROR "No ScaLAPACK was found. Install it, name it in SCALAPACK_LIBRARIES, or set JFIRE_SCALAPACK=OFF.")
endif()

# Debian's ScaLAPACK asks for libblas and liblapack, which may be links to any vendor's. Loading those beside libjfire's
# own BLAS first keeps a second one out of the process.
get_directory_property(lapack DIRECTORY "${jfire_SOURCE_DIR}/linalg" DEFINITION LAPACK_LIBRARIES)
list(GET lapack 0 first)
if(first MATCHES "^(.*/openblas-[a-z]+)/[^/]+$")
  list(APPEND lapack "${CMAKE_MATCH_1}/libblas.so" "${CMAKE_MATCH_1}/liblapack.so")
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
target_sources(jfire_mpi PRIVATE algebra.cpp cyclic.cpp)
target_link_options(jfire_mpi PRIVATE LINKER:--no-as-needed)
target_link_libraries(jfire_mpi PRIVATE ${SCALAPACK_LIBRARIES} ${lapack} ${OpenMP_CXX_LIBRARIES})
