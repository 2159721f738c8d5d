# The headers that kernels compiled at run time include, as strings in the library.
set(headers
  af/defines.h af/version.h core/scalars.hpp core/types.hpp core/shape.hpp core/views/mapping.hpp core/expr/math.hpp
  core/expr/operations.hpp core/expr/philox.hpp core/expr/program.hpp core/expr/portable/job.hpp
  core/expr/portable/stores.hpp core/expr/portable/folds.hpp core/expr/cuda/prelude.hpp core/expr/access.hpp
  core/expr/cuda/compiled.hpp)
set(rows "")
foreach(name IN LISTS headers)
  string(REGEX REPLACE "^af/" "include/af/" path "${name}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${path}")
  file(READ "${PROJECT_SOURCE_DIR}/${path}" text)
  string(APPEND rows "{\"${name}\", R\"header(${text})header\"},\n")
endforeach()
file(CONFIGURE OUTPUT kernel_headers.inc CONTENT "@rows@" @ONLY)

# Tests link it too, to compile kernels without a GPU.
add_library(jfire_kernel_compiler STATIC nvrtc.cpp source.cpp ../pattern.cpp)
jfire_library_settings(jfire_kernel_compiler)
target_include_directories(jfire_kernel_compiler PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(jfire_kernel_compiler PRIVATE CUDA::nvrtc)
target_link_libraries(jfire PRIVATE jfire_kernel_compiler)

jfire_host_sources(compiled_kernels.cpp)
