jfire_host_sources(
  addresses.cpp blas.cpp device.cpp devices.cpp evaluator.cpp kernels.cpp loader.cpp operations.cpp source.cpp vendor.cpp)
target_link_libraries(jfire PRIVATE ${CMAKE_DL_LIBS})
