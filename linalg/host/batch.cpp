#include "linalg/host/batch.hpp"

#include <algorithm>

#include "core/team.hpp"
#include "core/views/buffer.hpp"

namespace jfire::linalg {
namespace {

constexpr double kFlopsPerThread = 1e5;
// From these costs on, threads gain by sharing one matrix; do so rather than idle; and lose nothing against a batch.
constexpr double kShareable = 4e6, kWellShared = 1e7, kFullyShared = 1e9;
constexpr Index kMostCallers = 48;  // OpenBLAS has buffers for only so many calls at once.

}  // namespace

void for_each_matrix(const char* label, Index count, double flops, Index workspace_bytes,
                     FunctionRef<void(Index, char*)> body) {
  const int threads = thread_count();
  const bool in_turn = count == 1 || flops >= (count < threads ? kWellShared : kFullyShared);
  const double useful = flops * static_cast<double>(count) / kFlopsPerThread;
  const auto most = static_cast<double>(lesser(lesser<Index>(threads, count), kMostCallers));
  const auto parts = static_cast<Index>(in_turn ? 1 : std::clamp(useful, 1.0, most));
  const Index share = round_up(workspace_bytes, 64);
  const BufferRef workspace = share > 0 ? make_buffer(parts * share) : BufferRef();
  parallel_ranges(label, parts, INT64_MAX, [&](Index first, Index last) {
    const team::Limit limit(in_turn && flops >= kShareable ? threads : 1);
    char* own = workspace ? workspace->data + first * share : nullptr;
    for (Index index = count * first / parts; index < count * last / parts; ++index) body(index, own);
  });
}

}  // namespace jfire::linalg
