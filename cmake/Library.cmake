# The target jfire. Each source folder adds to it with target_sources() or jfire_host_sources().

# Applies what all of libjfire's sources share.
function(jfire_library_settings target)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${target} PRIVATE "${jfire_SOURCE_DIR}" "${jfire_SOURCE_DIR}/include")
  target_compile_definitions(${target} PRIVATE
    AFDLL
    JFIRE_VERSION_MAJOR=${jfire_VERSION_MAJOR}
    JFIRE_VERSION_MINOR=${jfire_VERSION_MINOR}
    JFIRE_VERSION_PATCH=${jfire_VERSION_PATCH})
  # Loops may vectorise, but no value may depend on the instruction set: a * b + c always rounds twice.
  target_compile_options(${target} PRIVATE -fno-math-errno -fno-trapping-math -ffp-contract=off -Wno-psabi)
  target_link_libraries(${target} PRIVATE hwy::hwy_contrib)
  if(JFIRE_OPENCL)
    target_compile_definitions(${target} PRIVATE JFIRE_OPENCL)
    target_include_directories(${target} SYSTEM PRIVATE "${OpenCL_INCLUDE_DIR}" "${CLBlast_INCLUDE_DIR}")
  endif()
  if(JFIRE_CUDA)
    target_compile_definitions(${target} PRIVATE JFIRE_CUDA)
    target_link_libraries(${target} PRIVATE CUDA::cudart)
  endif()
endfunction()

# Adds sources that include no Kokkos header. nvcc never sees them, so they may use intrinsics and target attributes.
function(jfire_host_sources first)
  cmake_path(ABSOLUTE_PATH first)
  cmake_path(RELATIVE_PATH first BASE_DIRECTORY "${jfire_SOURCE_DIR}" OUTPUT_VARIABLE name)
  string(MAKE_C_IDENTIFIER "jfire_${name}" objects)
  add_library(${objects} OBJECT ${ARGV})
  jfire_library_settings(${objects})
  if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    target_compile_options(${objects} PRIVATE --host-only)
  endif()
  target_sources(jfire PRIVATE $<TARGET_OBJECTS:${objects}>)
endfunction()

add_library(jfire SHARED)
add_library(jfire::jfire ALIAS jfire)
jfire_library_settings(jfire)
jfire_use_kokkos(jfire)
target_link_libraries(jfire PRIVATE Threads::Threads)
target_include_directories(jfire PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
if(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  target_compile_options(jfire PRIVATE --expt-relaxed-constexpr --fmad=false)
endif()

if(JFIRE_HIP)
  target_compile_definitions(jfire PRIVATE JFIRE_HIP)
  # As nvcc does by itself, declare the device's functions before any header that calls them.
  target_compile_options(jfire PRIVATE "SHELL:-include hip/hip_runtime.h" -Wno-bitwise-instead-of-logical)
endif()

add_library(jfire_kokkos INTERFACE)
add_library(jfire::kokkos ALIAS jfire_kokkos)
target_link_libraries(jfire_kokkos INTERFACE jfire Kokkos::kokkos)

set(exports "${CMAKE_CURRENT_LIST_DIR}/exports.map")
set_target_properties(jfire PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS "${exports}")
target_link_options(jfire PRIVATE
  "LINKER:--version-script=${exports}"
  LINKER:--no-undefined
  LINKER:-Bsymbolic-functions # Calls to our own C functions stay inside, whichever drop-in library is loaded.
  LINKER:-z,nodelete) # Threads and exit handlers outlive a dlclose.
