/// @file
/// Random numbers.
///
/// Streams are counter-based: a seed gives the same numbers for any thread count and back end, though not ArrayFire's
/// numbers.
#pragma once

#include <af/defines.h>

/// A handle to a random number generator.
typedef void* af_random_engine;

#ifdef __cplusplus
extern "C" {
#endif

/// Makes a generator. Release it with af_release_random_engine.
AFAPI af_err af_create_random_engine(af_random_engine* engine, af_random_engine_type rtype, unsigned long long seed);

/// Makes a second handle to a generator.
AFAPI af_err af_retain_random_engine(af_random_engine* out, af_random_engine engine);

/// Ends a generator's handle.
AFAPI af_err af_release_random_engine(af_random_engine engine);

/// Changes a generator's algorithm.
AFAPI af_err af_random_engine_set_type(af_random_engine* engine, af_random_engine_type rtype);

/// A generator's algorithm.
AFAPI af_err af_random_engine_get_type(af_random_engine_type* rtype, af_random_engine engine);

/// Restarts a generator from `seed`.
AFAPI af_err af_random_engine_set_seed(af_random_engine* engine, unsigned long long seed);

/// A generator's seed.
AFAPI af_err af_random_engine_get_seed(unsigned long long* seed, af_random_engine engine);

/// Uniform draws from `engine`: between 0 and 1 for floating types, over the whole range for integers.
AFAPI af_err af_random_uniform(af_array* out, unsigned ndims, const dim_t* dims, af_dtype type,
                               af_random_engine engine);

/// Standard normal draws from `engine`, for floating types.
AFAPI af_err af_random_normal(af_array* out, unsigned ndims, const dim_t* dims, af_dtype type, af_random_engine engine);

/// The generator behind af_randu and af_randn. The caller does not release it.
AFAPI af_err af_get_default_random_engine(af_random_engine* engine);

/// Changes the default generator's algorithm.
AFAPI af_err af_set_default_random_engine_type(af_random_engine_type rtype);

/// af_random_uniform with the default generator.
AFAPI af_err af_randu(af_array* out, unsigned ndims, const dim_t* dims, af_dtype type);

/// af_random_normal with the default generator.
AFAPI af_err af_randn(af_array* out, unsigned ndims, const dim_t* dims, af_dtype type);

/// Restarts the default generator from `seed`.
AFAPI af_err af_set_seed(unsigned long long seed);

/// The default generator's seed.
AFAPI af_err af_get_seed(unsigned long long* seed);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
