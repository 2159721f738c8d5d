# libaf and libafcpu: forward.cpp, over a list of the functions that the public headers declare.

# Writes one JFIRE_FUNCTION(result, name, (parameters), (arguments)) line for each declaration.
function(jfire_list_functions output)
  file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/af/*.h" "${PROJECT_SOURCE_DIR}/include/jfire.h")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(rows "")
  foreach(header IN LISTS headers)
    file(READ "${header}" text)
    string(REGEX MATCHALL "\nAFAPI [^;(]+ (af|jf)_[a-z0-9_]+\\([^;]*\\)" declarations "${text}")
    foreach(declaration IN LISTS declarations)
      string(REGEX REPLACE "[ \n]+" " " declaration "${declaration}")
      string(REGEX MATCH "AFAPI ([^(]+) ([a-z0-9_]+)\\((.*)\\)" declaration "${declaration}")
      set(row "${CMAKE_MATCH_1}, ${CMAKE_MATCH_2}, (${CMAKE_MATCH_3})")
      string(REGEX REPLACE "[^,]*[ *]|^void$" "" arguments "${CMAKE_MATCH_3}")
      string(APPEND rows "JFIRE_FUNCTION(${row}, (${arguments}))\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT "${output}" CONTENT "${rows}")
endfunction()

jfire_list_functions("${PROJECT_BINARY_DIR}/generated/functions.inc")

set(JFIRE_DROP_INS af afcpu)
foreach(name IN LISTS JFIRE_DROP_INS)
  add_library(${name} SHARED "${CMAKE_CURRENT_LIST_DIR}/forward.cpp")
  add_library(ArrayFire::${name} ALIAS ${name})
  set_target_properties(${name} PROPERTIES SOVERSION 3 CXX_VISIBILITY_PRESET hidden)
  target_include_directories(${name}
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" PRIVATE "${PROJECT_BINARY_DIR}/generated")
  target_compile_definitions(${name} PRIVATE AFDLL "JFIRE_SONAME=\"$<TARGET_SONAME_FILE_NAME:jfire>\"")
  target_link_libraries(${name} PRIVATE jfire ${CMAKE_DL_LIBS})
  # The dependency on libjfire has to stay although no symbol refers to it.
  target_link_options(${name} PRIVATE LINKER:--no-as-needed)
endforeach()
