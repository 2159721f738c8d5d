# The OpenCL back end is built from headers alone: its libraries are opened when a program first asks for it.

find_path(OpenCL_INCLUDE_DIR CL/cl.h)
find_path(CLBlast_INCLUDE_DIR clblast_c.h)
set(found OFF)
if(OpenCL_INCLUDE_DIR AND CLBlast_INCLUDE_DIR)
  set(found ON)
endif()
option(JFIRE_OPENCL "Build the OpenCL back end, which needs the headers of OpenCL and CLBlast" ${found})
if(JFIRE_OPENCL AND NOT found)
  message(FATAL_ERROR "The OpenCL back end needs CL/cl.h and clblast_c.h. Install them, or set JFIRE_OPENCL=OFF.")
endif()
