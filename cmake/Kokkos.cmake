# Finds Kokkos, or builds it. JFIRE_BUNDLED_KOKKOS is the prefix of such a build, else empty.

set(JFIRE_DEPS_DIR "${PROJECT_BINARY_DIR}/deps" CACHE PATH "Where a bundled Kokkos is built; build trees may share it")
set(JFIRE_CUDA_ARCH "" CACHE STRING "Bundle a Kokkos with CUDA for this architecture, such as AMPERE80 or HOPPER90")
set(JFIRE_HIP_ARCH "" CACHE STRING "Bundle a Kokkos with HIP for this architecture: VEGA900, VEGA906 or VEGA908")
set(JFIRE_GPU_ARCH ${JFIRE_CUDA_ARCH}${JFIRE_HIP_ARCH})

# Builds Kokkos into `prefix`, unless it is there already from the same scripts and compiler.
function(jfire_build_kokkos prefix)
  file(GLOB scripts "${PROJECT_SOURCE_DIR}/scripts/*-kokkos")
  set(recipe "${CMAKE_CXX_COMPILER_VERSION}")
  foreach(script IN LISTS scripts)
    file(SHA1 "${script}" hash)
    string(SHA1 recipe "${recipe}${hash}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})

  file(LOCK "${prefix}.lock" GUARD FUNCTION)
  if(NOT EXISTS "${prefix}/${recipe}.stamp")
    message(STATUS "Building Kokkos in ${prefix}")
    file(REMOVE_RECURSE "${prefix}")
    execute_process(
      COMMAND "${CMAKE_COMMAND}" -E env "CMAKE=${CMAKE_COMMAND}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
              "CXX=${CMAKE_CXX_COMPILER}" "${PROJECT_SOURCE_DIR}/scripts/build-kokkos" "${prefix}" ${JFIRE_GPU_ARCH}
      COMMAND_ERROR_IS_FATAL ANY)
    file(TOUCH "${prefix}/${recipe}.stamp")
  endif()
endfunction()

# Compiles and links `target` against Kokkos, through nvcc or hipcc where Kokkos needs that.
function(jfire_use_kokkos target)
  target_link_libraries(${target} PRIVATE Kokkos::kokkos)
  if(JFIRE_HIP AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(redirected ON)
    # Without an architecture hipcc looks for a GPU, also when it links.
    get_target_property(options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
    string(REGEX MATCH "--(amdgpu-target|offload-arch)=[a-z0-9]+" architecture "${options}")
    target_link_options(${target} PRIVATE ${architecture})
  elseif(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA" AND NOT CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    set(redirected ON)
  endif()
  if(redirected)
    kokkos_compilation(TARGET ${target})
    # Kokkos's launcher redirects only commands that start with the compiler, which ccache's do not.
    set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "")
  endif()
endfunction()

# Debian's binary package has the Serial back end alone.
foreach(lib /lib /usr/lib)
  list(APPEND CMAKE_IGNORE_PATH "${lib}/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/Kokkos")
endforeach()

if(NOT TARGET Kokkos::kokkos AND NOT JFIRE_GPU_ARCH)
  find_package(Kokkos CONFIG QUIET OPTIONAL_COMPONENTS separable_compilation)
endif()

set(JFIRE_BUNDLED_KOKKOS "")
if(NOT TARGET Kokkos::kokkos)
  if(JFIRE_CUDA_ARCH)
    string(TOLOWER "cuda-${JFIRE_CUDA_ARCH}-${CMAKE_CXX_COMPILER_ID}" flavour)
  elseif(JFIRE_HIP_ARCH)
    string(TOLOWER "hip-${JFIRE_HIP_ARCH}" flavour)
  else()
    string(TOLOWER "openmp-${CMAKE_CXX_COMPILER_ID}" flavour)
  endif()
  set(JFIRE_BUNDLED_KOKKOS "${JFIRE_DEPS_DIR}/${flavour}")
  jfire_build_kokkos("${JFIRE_BUNDLED_KOKKOS}")
  # Not cached, so that the next run does not take the bundle for an installed Kokkos.
  set(Kokkos_DIR "${JFIRE_BUNDLED_KOKKOS}/lib/cmake/Kokkos")
  find_package(Kokkos CONFIG REQUIRED OPTIONAL_COMPONENTS separable_compilation)
endif()

set(JFIRE_CUDA OFF)
if("CUDA" IN_LIST Kokkos_DEVICES)
  set(JFIRE_CUDA ON)
  find_package(CUDAToolkit 12.8 REQUIRED)
endif()
set(JFIRE_HIP OFF)
if("HIP" IN_LIST Kokkos_DEVICES)
  set(JFIRE_HIP ON)
endif()
message(STATUS "jfire uses Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}) from ${Kokkos_DIR}")
