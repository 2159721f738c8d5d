# GoogleTest programs over the C API. Each is one CTest test; its suites named Large* are a second, labelled "large".

find_package(GTest CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# Higher levels take several times as long to compile GoogleTest's macros, and the work is in the library.
add_compile_options(-O1)

add_library(test_support STATIC support/array.cpp support/process.cpp support/refusal.cpp)
target_link_libraries(test_support PUBLIC jfire::jfire GTest::gmock GTest::gtest_main Threads::Threads)
if(JFIRE_CUDA OR JFIRE_HIP)
  target_compile_definitions(test_support PUBLIC JFIRE_GPU=$<IF:$<BOOL:${JFIRE_HIP}>,JF_BACKEND_HIP,AF_BACKEND_CUDA>)
endif()
if(JFIRE_CUDA)
  target_compile_definitions(test_support PUBLIC JFIRE_CUDA)
  target_link_libraries(test_support PUBLIC CUDA::cudart)
elseif(JFIRE_HIP)
  target_compile_definitions(test_support PRIVATE __HIP_PLATFORM_AMD__)
  find_library(JFIRE_HIP_RUNTIME amdhip64 PATHS ENV ROCM_PATH PATH_SUFFIXES lib REQUIRED)
  target_link_libraries(test_support PRIVATE "${JFIRE_HIP_RUNTIME}")
endif()

if(JFIRE_OPENCL)
  find_package(OpenCL REQUIRED)
  target_compile_definitions(test_support PRIVATE JFIRE_OPENCL)
  target_link_libraries(test_support PRIVATE OpenCL::OpenCL)
endif()

add_library(test_properties OBJECT support/properties.cpp)
target_link_libraries(test_properties PUBLIC test_support)

add_library(test_tool SHARED support/tool.cpp)
target_link_libraries(test_tool PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(test_tool PRIVATE
  JFIRE_TOOL_VARIABLE="$<IF:$<VERSION_LESS:${Kokkos_VERSION},3.7>,KOKKOS_PROFILE_LIBRARY,KOKKOS_TOOLS_LIBS>")

# usage: jfire_add_test(NAME [LARGE] SOURCES file... [LIBRARIES target...])
function(jfire_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg LARGE "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE test_support ${arg_LIBRARIES})
  add_test(NAME cpp.${name} COMMAND test_${name} --gtest_brief=1 --gtest_filter=-Large*)
  if(arg_LARGE)
    add_test(NAME cpp.${name}.large COMMAND test_${name} --gtest_brief=1 --gtest_filter=Large*)
    set_tests_properties(cpp.${name}.large PROPERTIES LABELS large)
  endif()
endfunction()

jfire_add_test(engine LARGE
  SOURCES engine/bad_input.cpp engine/costs.cpp engine/exactness.cpp engine/large.cpp engine/operations.cpp
          engine/pool.cpp engine/random_programs.cpp engine/values.cpp
  LIBRARIES test_properties test_tool)

jfire_add_test(embedding
  SOURCES embedding/life_cycle.cpp embedding/sparse.cpp embedding/threads.cpp
  LIBRARIES OpenMP::OpenMP_CXX)

jfire_add_test(ranks SOURCES embedding/ranks.cpp "${jfire_SOURCE_DIR}/core/node.cpp" LIBRARIES OpenMP::OpenMP_CXX)
target_include_directories(test_ranks PRIVATE "${jfire_SOURCE_DIR}")
target_compile_definitions(test_ranks PRIVATE $<$<BOOL:${JFIRE_OPENCL}>:JFIRE_OPENCL>)

if(JFIRE_CUDA)
  jfire_add_test(cuda SOURCES cuda/memory.cpp cuda/products.cpp cuda/stream.cpp)
endif()

jfire_add_test(kokkos_host SOURCES embedding/kokkos_host.cpp)
jfire_use_kokkos(test_kokkos_host)

jfire_add_test(kokkos_views SOURCES embedding/kokkos_views.cpp LIBRARIES test_tool)
jfire_use_kokkos(test_kokkos_views)

jfire_add_test(algorithms LARGE
  SOURCES algorithms/accuracy.cpp algorithms/bad_input.cpp algorithms/operations.cpp algorithms/ordering.cpp
          algorithms/scratch.cpp
  LIBRARIES test_properties test_tool)

if(JFIRE_CUDA)
  add_subdirectory(cuda/compiler)
endif()

jfire_add_test(linalg SOURCES linalg/costs.cpp linalg/threads.cpp LIBRARIES test_tool OpenMP::OpenMP_CXX)

if(JFIRE_OPENCL AND NOT JFIRE_CUDA AND NOT JFIRE_HIP)
  add_subdirectory(opencl)
endif()
