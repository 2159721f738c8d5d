#include "support.hpp"

#include <algorithm>
#include <random>

namespace jfire::test {

jf_mpi_comm world;
int rank, size;

namespace {

template <class T>
void append(std::vector<char>& bytes, T value) {
  bytes.insert(bytes.end(), reinterpret_cast<char*>(&value), reinterpret_cast<char*>(&value + 1));
}

}  // namespace

const jf::mpi::Comm& everyone() {
  static const jf::mpi::Comm comm(MPI_COMM_WORLD);  // Released after MPI_Finalize.
  return comm;
}

std::vector<af_dtype> types() {
  if (af::getActiveBackend() == AF_BACKEND_OPENCL) return {f64};
  return {f32, c32, f64, c64, b8, s32, u32, u8, s64, u64, s16, u16, f16, s8};
}

std::vector<char> bytes_of(const af::array& array) {
  std::vector<char> bytes(array.bytes());
  if (!bytes.empty()) array.host(bytes.data());
  return bytes;
}

af::array sample(const af::dim4& dims, af_dtype type, int seed) {
  if (dims.elements() == 0) return af::array(dims, type);
  std::mt19937 random(seed);
  std::vector<char> bytes;
  const size_t width = af::getSizeOf(type);
  while (bytes.size() < width * dims.elements()) {
    const std::uint64_t number = random() % (type == b8 ? 2 : 120);
    if (type == f32 || type == c32) {
      append(bytes, static_cast<float>(number));
    } else if (type == f64 || type == c64) {
      append(bytes, static_cast<double>(number));
    } else {
      append(bytes, type == f16 ? 0x4800 + 0x80 * (number % 8) : number);  // 8 to 15 in half precision.
      bytes.resize(bytes.size() - sizeof number + width);
    }
  }
  return af::array(ask(af_create_array, bytes.data(), 4U, dims.get(), type));
}

testing::AssertionResult same(const af::array& found, const af::array& wanted) {
  if (found.type() == wanted.type() && found.dims() == wanted.dims() && bytes_of(found) == bytes_of(wanted)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "on rank " << rank << ", " << found.dims() << " of type " << found.type()
                                     << " differs from " << wanted.dims() << " of type " << wanted.type();
}

testing::AssertionResult is_refusal(af_err wanted, af_err found, const std::string& source,
                                    std::vector<std::string> words) {
  char* text = nullptr;
  af_get_last_error(&text, nullptr);
  const std::string message = text;
  af_free_host(text);
  words.push_back(source.substr(0, source.find('(')));
  const auto is_there = [&](const std::string& word) { return message.find(word) != std::string::npos; };
  if (found == wanted && std::all_of(words.begin(), words.end(), is_there)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "rank " << rank << " got code " << found << " and '" << message << "'";
}

}  // namespace jfire::test

int main(int argc, char** argv) {
  using namespace jfire::test;
  MPI_Init(&argc, &argv);
  GTEST_FLAG_SET(brief, true);
  GTEST_FLAG_SET(catch_exceptions, false);  // An exception on one rank ends them all.
  testing::InitGoogleTest(&argc, argv);
  world = everyone().get();
  rank = ask(jf_mpi_get_rank, world);
  size = ask(jf_mpi_get_size, world);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
