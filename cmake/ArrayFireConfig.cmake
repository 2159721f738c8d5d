# Answers find_package(ArrayFire) with jfire's drop-in libraries, under ArrayFire's target and variable names.

include("${CMAKE_CURRENT_LIST_DIR}/../jfire/jfireConfig.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ArrayFireTargets.cmake")

get_target_property(ArrayFire_INCLUDE_DIRS ArrayFire::af INTERFACE_INCLUDE_DIRECTORIES)
set(ArrayFire_LIBRARIES ArrayFire::af)
set(ArrayFire_Unified_FOUND ON)
set(ArrayFire_Unified_LIBRARIES ArrayFire::af)
set(ArrayFire_CPU_FOUND ON)
set(ArrayFire_CPU_LIBRARIES ArrayFire::afcpu)
set(ArrayFire_CUDA_FOUND OFF)
set(ArrayFire_OpenCL_FOUND OFF)
set(ArrayFire_oneAPI_FOUND OFF)

foreach(_component IN LISTS ArrayFire_FIND_COMPONENTS)
  if(ArrayFire_FIND_REQUIRED_${_component} AND NOT ArrayFire_${_component}_FOUND)
    set(ArrayFire_FOUND OFF)
    set(ArrayFire_NOT_FOUND_MESSAGE "This installation of jfire has no ${_component} back end.")
  endif()
endforeach()
