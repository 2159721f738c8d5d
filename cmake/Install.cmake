# The installed tree, which works from wherever it is moved to.

include(CMakePackageConfigHelpers)

set_target_properties(jfire ${JFIRE_DROP_INS} PROPERTIES INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
set(JFIRE_INSTALLED_KOKKOS_DIR "${Kokkos_DIR}")
if(JFIRE_BUNDLED_KOKKOS)
  set(JFIRE_INSTALLED_KOKKOS_DIR ../../jfire/lib/cmake/Kokkos)
  # A prefix of its own keeps it from shadowing another Kokkos.
  install(DIRECTORY "${JFIRE_BUNDLED_KOKKOS}/" DESTINATION lib/jfire USE_SOURCE_PERMISSIONS PATTERN "*.stamp" EXCLUDE)
  set_target_properties(jfire PROPERTIES INSTALL_RPATH "$ORIGIN/jfire/lib")
endif()

install(TARGETS jfire EXPORT jfireTargets LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(TARGETS ${JFIRE_DROP_INS} EXPORT ArrayFireTargets LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY include/ DESTINATION include PATTERN cuda.h EXCLUDE PATTERN opencl.h EXCLUDE PATTERN "mpi*" EXCLUDE)
if(JFIRE_OPENCL)
  install(FILES include/af/opencl.h DESTINATION include/af)
endif()
if(JFIRE_CUDA)
  install(FILES include/af/cuda.h DESTINATION include/af)
endif()
install(FILES LICENSE DESTINATION share/doc/jfire)

set(generated "${PROJECT_BINARY_DIR}/generated")

install(EXPORT jfireTargets NAMESPACE jfire:: DESTINATION lib/cmake/jfire)
get_target_property(JFIRE_KOKKOS_TYPE Kokkos::kokkoscore TYPE)
configure_file(cmake/jfireConfig.cmake.in "${generated}/jfireConfig.cmake" @ONLY)
write_basic_package_version_file("${generated}/jfireConfigVersion.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${generated}/jfireConfig.cmake" "${generated}/jfireConfigVersion.cmake" DESTINATION lib/cmake/jfire)

install(EXPORT ArrayFireTargets NAMESPACE ArrayFire:: DESTINATION lib/cmake/ArrayFire)
write_basic_package_version_file("${generated}/ArrayFireConfigVersion.cmake"
  VERSION 3.10.0 COMPATIBILITY SameMajorVersion)
install(FILES cmake/ArrayFireConfig.cmake "${generated}/ArrayFireConfigVersion.cmake" DESTINATION lib/cmake/ArrayFire)

configure_file(cmake/jfire.pc.in "${generated}/jfire.pc" @ONLY)
install(FILES "${generated}/jfire.pc" DESTINATION lib/pkgconfig)
