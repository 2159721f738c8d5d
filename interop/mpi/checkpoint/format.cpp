#include "interop/mpi/checkpoint/format.hpp"

#include <algorithm>
#include <cstring>

namespace jfire::mpi::checkpoint {

void same_text(Call& call, const char* what, const char* text) {
  constexpr size_t kLongest = 4096;
  require(text && *text, AF_ERR_ARG, what, text ? " is empty" : " is null");
  require(strnlen(text, kLongest + 1) <= kLongest, AF_ERR_ARG, what, " is longer than ", kLongest, " bytes");
  call.same(what, quote(text));
}

std::string link_of(const char* group, const std::string& name) {
  std::string link = group + std::string("/");
  if (name == ".") return link + "%2E";
  for (const char c : name) link += c == '/' ? "%2F" : c == '%' ? "%25" : std::string(1, c);
  return link;
}

void for_each_piece(const af::dim4& dims, dim_t width, const std::function<void(const Box&)>& visit) {
  if (dims.elements() == 0) return;
  af::dim4 most, counts;
  dim_t room = (dim_t{8} << 20) / width;
  for (int a = 0; a < 4; room /= most[a++]) {
    most[a] = std::min(dims[a], room);
    counts[a] = (dims[a] + most[a] - 1) / most[a];
  }
  for (dim_t number = 0; number < counts.elements(); ++number) {
    Box piece;
    dim_t rest = number;
    for (int a = 0; a < 4; rest /= counts[a++]) {
      piece.begin[a] = rest % counts[a] * most[a];
      piece.dims[a] = std::min(most[a], dims[a] - piece.begin[a]);
    }
    visit(piece);
  }
}

}  // namespace jfire::mpi::checkpoint
