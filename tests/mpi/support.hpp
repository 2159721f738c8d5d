// What the tests on several ranks share. They use EXPECT, since a rank that left a test early would leave the others
// waiting.
#pragma once

#include <gtest/gtest.h>
#include <jfire/mpi.h>

#include <vector>

/// Expects `call` to fail with `code`, and its message to hold the function's name and each of the further words.
#define EXPECT_REFUSED(code, call, ...) EXPECT_TRUE(::jfire::test::is_refusal(code, call, #call, {__VA_ARGS__}))

namespace jfire::test {

/// Of MPI_COMM_WORLD.
extern jf_mpi_comm world;
extern int rank, size;

/// The last rank is the one that tests give wrong arguments.
inline bool is_last() { return rank == size - 1; }
inline std::string last_rank() { return "rank " + std::to_string(size - 1); }

using jf::detail::ask;
using jf::detail::check;

/// The owner of `world`.
const jf::mpi::Comm& everyone();

/// All 14, but only a few where each needs kernels compiled.
std::vector<af_dtype> types();

/// The elements in column-major order, as bytes.
std::vector<char> bytes_of(const af::array& array);

/// Small whole numbers that depend on the seed and the position, made without a kernel.
af::array sample(const af::dim4& dims, af_dtype type, int seed = 0);

/// The same type, shape and bits.
testing::AssertionResult same(const af::array& found, const af::array& wanted);

testing::AssertionResult is_refusal(af_err wanted, af_err found, const std::string& source,
                                    std::vector<std::string> words);

}  // namespace jfire::test
