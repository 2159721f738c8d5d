# The native part of the benchmark. It does not link jfire, because it also drives a real ArrayFire.
include(CheckCCompilerFlag)
find_package(OpenMP REQUIRED COMPONENTS C)

add_library(jfire_perf MODULE native/bandwidth.c native/loops.c)
set_target_properties(jfire_perf PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET default)
target_include_directories(jfire_perf PRIVATE $<TARGET_PROPERTY:jfire,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(jfire_perf PRIVATE OpenMP::OpenMP_C)

# The bandwidth is the limit of this machine, so its kernels use the widest vectors that the machine has.
check_c_compiler_flag(-march=native JFIRE_PERF_HAS_MARCH_NATIVE)
if(JFIRE_PERF_HAS_MARCH_NATIVE)
  set_source_files_properties(native/bandwidth.c PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
endif()

add_executable(cxx_calls cxx_calls.cpp)
target_link_libraries(cxx_calls PRIVATE jfire)

# The hand-written kernels get every advantage of this machine.
if(Kokkos_DEVICES MATCHES "^(OPENMP|SERIAL|;)+$")
  add_executable(jfire_stencil EXCLUDE_FROM_ALL native/stencil.cpp)
  target_link_libraries(jfire_stencil PRIVATE jfire::kokkos)
  target_compile_options(jfire_stencil PRIVATE $<$<BOOL:${JFIRE_PERF_HAS_MARCH_NATIVE}>:-march=native>)
  if(JFIRE_MPI)
    add_executable(jfire_mpi_stencil EXCLUDE_FROM_ALL native/mpi_stencil.cpp)
    target_link_libraries(jfire_mpi_stencil PRIVATE jfire::kokkos jfire::mpi)
    target_compile_options(jfire_mpi_stencil PRIVATE $<TARGET_PROPERTY:jfire_stencil,COMPILE_OPTIONS>)
  endif()
endif()

if(JFIRE_OPENCL)
  find_package(OpenCL REQUIRED)
  find_library(CLBlast_LIBRARY clblast REQUIRED)
  add_executable(opencl_bench opencl.cpp)
  target_link_libraries(opencl_bench PRIVATE afopencl OpenCL::OpenCL "${CLBlast_LIBRARY}")
endif()

if(JFIRE_MPI AND JFIRE_SCALAPACK)
  add_executable(mpi_dense EXCLUDE_FROM_ALL native/mpi_dense.cpp)
  target_link_libraries(mpi_dense PRIVATE jfire::mpi)
endif()
