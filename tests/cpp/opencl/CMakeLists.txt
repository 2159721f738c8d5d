add_library(test_opencl_layer SHARED layer.cpp)
target_compile_definitions(test_opencl_layer PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(test_opencl_layer SYSTEM PRIVATE "${OpenCL_INCLUDE_DIR}")

add_executable(test_opencl sharing.cpp traffic.cpp)
target_link_libraries(test_opencl PRIVATE afopencl test_opencl_layer OpenCL::OpenCL GTest::gmock GTest::gtest_main)
target_compile_options(test_opencl PRIVATE -Wno-deprecated-declarations)
add_test(NAME cpp.opencl COMMAND test_opencl --gtest_brief=1)
set_tests_properties(cpp.opencl PROPERTIES LABELS opencl ENVIRONMENT "OPENCL_LAYERS=$<TARGET_FILE:test_opencl_layer>")
