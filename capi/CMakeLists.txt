jfire_host_sources(
  arith.cpp array.cpp backend.cpp data.cpp device.cpp event.cpp guard.cpp handles.cpp index.cpp memory.cpp print.cpp
  random.cpp reduce.cpp scan.cpp sort.cpp staging.cpp statistics.cpp)
jfire_host_sources(blas.cpp lapack.cpp outputs.cpp)
jfire_host_sources(files.cpp krylov.cpp sparse.cpp)
jfire_host_sources(dlpack.cpp sharing.cpp threads.cpp)

if(JFIRE_CUDA)
  jfire_host_sources(cuda.cpp)
endif()
if(JFIRE_OPENCL)
  jfire_host_sources(opencl.cpp)
endif()
