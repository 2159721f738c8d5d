jfire_host_sources(
  arith.cpp array.cpp data.cpp device.cpp guard.cpp handles.cpp index.cpp memory.cpp print.cpp random.cpp reduce.cpp
  scan.cpp sort.cpp statistics.cpp)
