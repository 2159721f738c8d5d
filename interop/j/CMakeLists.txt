# The J addon. Its bindings, core/api.ijs, are written by a program that sees the headers as the drop-in libraries do.
add_executable(jfire_j_bindings bindings.cpp)
target_include_directories(jfire_j_bindings PRIVATE $<TARGET_PROPERTY:af,INCLUDE_DIRECTORIES>)
target_compile_definitions(jfire_j_bindings PRIVATE
  AFDLL AF_DEFINE_CUDA_TYPES "JFIRE_SONAME=\"$<TARGET_SONAME_FILE_NAME:jfire>\"")

add_custom_command(OUTPUT api.ijs COMMAND jfire_j_bindings api.ijs DEPENDS jfire_j_bindings)
add_custom_target(jfire_j ALL DEPENDS api.ijs)

install(DIRECTORY core tutorials DESTINATION share/jfire/j)
install(FILES jfire.ijs DESTINATION share/jfire/j)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/api.ijs" DESTINATION share/jfire/j/core)
