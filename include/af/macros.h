/// @file
/// Debugging output that names its place in the source.
#pragma once

#include <af/device.h>
#include <stdio.h>

#ifndef AF_MSG
/// As printf, on a line of its own. Programs leave out the semicolon after it.
#define AF_MSG(...)                        \
  do {                                     \
    printf("%s:%d: ", __FILE__, __LINE__); \
    printf(__VA_ARGS__);                   \
    putchar('\n');                         \
  } while (0);
#endif

/// Prints `msg` and the counts of af_device_mem_info.
#define AF_MEM_INFO(msg)                                                                                           \
  do {                                                                                                             \
    size_t jf_n[4] = {0, 0, 0, 0};                                                                                 \
    const af_err jf_code = af_device_mem_info(&jf_n[0], &jf_n[1], &jf_n[2], &jf_n[3]);                             \
    if (jf_code == AF_SUCCESS) {                                                                                   \
      AF_MSG("%s: %zu bytes in %zu buffers, of which %zu bytes in %zu are in use", msg, jf_n[0], jf_n[1], jf_n[2], \
             jf_n[3])                                                                                              \
    } else {                                                                                                       \
      AF_MSG("%s: af_device_mem_info failed with error %d", msg, (int)jf_code)                                     \
    }                                                                                                              \
  } while (0)
