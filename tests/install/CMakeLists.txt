# Also built in this tree, for the warnings and the linter.
add_executable(install_consumer consumer/main.c)
target_link_libraries(install_consumer PRIVATE jfire::jfire)

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
set(checks install headers exports cmake_packages pkg_config plain_link)
foreach(check IN LISTS checks)
  add_test(NAME install.${check} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" ${check} "${prefix}")
  set_tests_properties(install.${check} PROPERTIES
    LABELS install
    ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER};CMAKE=${CMAKE_COMMAND};BUILD=${PROJECT_BINARY_DIR}")
  if(check STREQUAL "install")
    set_tests_properties(install.${check} PROPERTIES FIXTURES_SETUP installed)
  else()
    set_tests_properties(install.${check} PROPERTIES FIXTURES_REQUIRED installed)
  endif()
endforeach()
