# The sources that include Kokkos.
target_sources(jfire PRIVATE
  host_backend.cpp runtime.cpp expr/portable/interpreter.cpp expr/portable/occurrences.cpp
  ops/kernels/gather.cpp ops/kernels/groups.cpp ops/kernels/order.cpp)

jfire_host_sources(
  kernel_cache.cpp node.cpp pool.cpp shape.cpp
  views/buffer.cpp views/layout.cpp
  expr/array.cpp expr/compile.cpp expr/evaluate.cpp expr/shared.cpp expr/views.cpp expr/write.cpp
  expr/portable/evaluator.cpp
  expr/host/casts.cpp expr/host/evaluator.cpp expr/host/functions.cpp expr/host/loops.cpp expr/host/machine.cpp
  expr/host/movers.cpp expr/host/pairs.cpp expr/host/random.cpp expr/host/reduce.cpp expr/host/scan.cpp expr/host/scanner.cpp expr/host/store.cpp
  ops/create.cpp ops/elementwise.cpp ops/index.cpp ops/random.cpp ops/rearrange.cpp ops/reduce.cpp
  ops/scan.cpp ops/sort.cpp ops/statistics.cpp
  ops/host/compress.cpp ops/host/extremes.cpp ops/host/sort.cpp ops/host/tally.cpp)

jfire_host_sources(team.cpp)
find_package(OpenMP REQUIRED COMPONENTS CXX)
target_link_libraries(jfire_core_team_cpp PRIVATE OpenMP::OpenMP_CXX)

if(JFIRE_CUDA OR JFIRE_HIP)
  target_sources(jfire PRIVATE gpu/backend.cpp ops/gpu/sort.cpp)
  target_compile_definitions(jfire PRIVATE JFIRE_GPU)
endif()
if(JFIRE_CUDA)
  add_subdirectory(expr/cuda)
else()
  jfire_host_sources(expr/pattern.cpp)
endif()

set_source_files_properties(expr/host/functions.cpp PROPERTIES COMPILE_OPTIONS
  "-ffp-contract=fast;$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns>")
