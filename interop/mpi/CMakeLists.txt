# libjfire_mpi, a client of libjfire's public API.

add_library(jfire_mpi SHARED
  arrays.cpp blocks.cpp call.cpp collectives.cpp comm.cpp grid.cpp halo.cpp message.cpp pairs.cpp random.cpp reduce.cpp
  routes.cpp)
target_sources(jfire_mpi PRIVATE matrix.cpp sparse.cpp)
add_library(jfire::mpi ALIAS jfire_mpi)
target_include_directories(jfire_mpi PRIVATE "${jfire_SOURCE_DIR}")
target_link_libraries(jfire_mpi PUBLIC jfire MPI::MPI_C)
target_compile_definitions(jfire_mpi PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX) # MPI 3 removed its C++ bindings.
if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
  target_compile_options(jfire_mpi PRIVATE --host-only)
endif()
target_link_options(jfire_mpi PRIVATE
  "LINKER:--version-script=${jfire_SOURCE_DIR}/cmake/exports.map" LINKER:--no-undefined)
set_target_properties(jfire_mpi PROPERTIES
  EXPORT_NAME mpi VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  LIBRARY_OUTPUT_DIRECTORY "${jfire_BINARY_DIR}" INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)

add_subdirectory(checkpoint)
add_subdirectory(dense)

install(TARGETS jfire_mpi EXPORT jfireMpiTargets LIBRARY DESTINATION lib)
install(EXPORT jfireMpiTargets NAMESPACE jfire:: DESTINATION lib/cmake/jfire)
install(DIRECTORY "${jfire_SOURCE_DIR}/include/jfire" DESTINATION include FILES_MATCHING PATTERN "mpi*")
