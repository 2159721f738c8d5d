cmake_minimum_required(VERSION 3.22)
project(consumer C)

set(CMAKE_C_STANDARD 99)
find_package(${PACKAGE} ${VERSION} REQUIRED)
add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE ${LIBRARY})
