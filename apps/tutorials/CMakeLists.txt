# add_tutorial(NAME [TEST_SIZE]) builds NAME.c, and runs it as a test at the given size.
function(add_tutorial name)
  add_executable(${name} ${name}.c)
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_compile_definitions(${name} PRIVATE _POSIX_C_SOURCE=200809L) # clock_gettime
  target_link_libraries(${name} PRIVATE jfire m)
  add_test(NAME tutorial.${name} COMMAND ${name} ${ARGN})
endfunction()

add_tutorial(handles)
add_tutorial(heat 96)
add_tutorial(options 50000)
add_tutorial(sharing 301)

foreach(name IN ITEMS fit kmeans life pi poisson sales)
  add_executable(${name} ${name}.cpp)
  set_target_properties(${name} PROPERTIES CXX_STANDARD 11 CXX_STANDARD_REQUIRED ON)
  target_link_libraries(${name} PRIVATE jfire)
  add_test(NAME tutorial.${name} COMMAND ${name})
endforeach()

add_executable(own_kernels own_kernels.cpp)
target_link_libraries(own_kernels PRIVATE jfire::kokkos)
jfire_use_kokkos(own_kernels)
add_test(NAME tutorial.own_kernels COMMAND own_kernels 200)
set_tests_properties(tutorial.own_kernels PROPERTIES SKIP_REGULAR_EXPRESSION "there is no [A-Z]+ device")

if(JFIRE_OPENCL AND NOT JFIRE_CUDA AND NOT JFIRE_HIP)
  find_package(OpenCL REQUIRED)
  add_executable(opencl_kernel opencl_kernel.cpp)
  target_link_libraries(opencl_kernel PRIVATE afopencl OpenCL::OpenCL)
  add_test(NAME tutorial.opencl_kernel COMMAND opencl_kernel)
  set_tests_properties(tutorial.opencl_kernel PROPERTIES LABELS opencl)
endif()

if(JFIRE_MPI)
  add_subdirectory(mpi)
endif()
