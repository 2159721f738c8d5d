/// @file
/// The ArrayFire-compatible API. In C, <af/internal.h> and <jfire.h> are included separately.
#pragma once

#include <af/algorithm.h>
#include <af/arith.h>
#include <af/array.h>
#include <af/backend.h>
#include <af/blas.h>
#include <af/complex.h>
#include <af/data.h>
#include <af/defines.h>
#include <af/device.h>
#include <af/event.h>
#include <af/exception.h>
#include <af/half.h>
#include <af/image.h>
#include <af/index.h>
#include <af/lapack.h>
#include <af/random.h>
#include <af/seq.h>
#include <af/sparse.h>
#include <af/statistics.h>
#include <af/util.h>
#include <af/version.h>

// The C++ API: inline code over the C functions, which the library's own sources do without. The headers above include
// this one in turn, so any of them brings all of it.
#if defined(__cplusplus) && !defined(AFDLL)
#include <af/internal.h>
#include <jfire.h>

#include <af/cxx/algorithm.hpp>
#include <af/cxx/arith.hpp>
#include <af/cxx/blas.hpp>
#include <af/cxx/data.hpp>
#include <af/cxx/device.hpp>
#include <af/cxx/image.hpp>
#include <af/cxx/indexing.hpp>
#include <af/cxx/jfire.hpp>
#include <af/cxx/lapack.hpp>
#include <af/cxx/random.hpp>
#include <af/cxx/sharing.hpp>
#include <af/cxx/sparse.hpp>
#include <af/cxx/statistics.hpp>
#include <af/cxx/util.hpp>

#include <af/compatible.h>
#include <af/constants.h>
#include <af/gfor.h>
#include <af/timing.h>
#endif
