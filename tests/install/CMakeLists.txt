# Also built in this tree, for the warnings and the linter.
add_executable(install_consumer consumer/main.c)
target_link_libraries(install_consumer PRIVATE jfire::jfire)

# Not built in this tree: it gives the linter its compile commands.
file(GLOB cxx_sources CONFIGURE_DEPENDS cxx/*.cpp)
add_library(install_cxx OBJECT EXCLUDE_FROM_ALL ${cxx_sources})
target_link_libraries(install_cxx PRIVATE jfire::jfire)

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
set(checks install headers exports cmake_packages kokkos pkg_config plain_link cxx_standards cxx_api)
if(JFIRE_MPI)
  list(APPEND checks mpi)
endif()
foreach(check IN LISTS checks)
  add_test(NAME install.${check} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" ${check} "${prefix}")
  set_tests_properties(install.${check} PROPERTIES
    LABELS install
    ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER};CMAKE=${CMAKE_COMMAND};BUILD=${PROJECT_BINARY_DIR}")
  set_tests_properties(install.${check} PROPERTIES SKIP_REGULAR_EXPRESSION "there is no [A-Z]+ device")
  if(check STREQUAL "install")
    set_tests_properties(install.${check} PROPERTIES FIXTURES_SETUP installed)
  else()
    set_tests_properties(install.${check} PROPERTIES FIXTURES_REQUIRED installed)
  endif()
endforeach()
if(JFIRE_HIP)
  set_property(TEST install.kokkos APPEND PROPERTY ENVIRONMENT "HIPCC=${Kokkos_CXX_COMPILER}")
endif()
