#include "interop/mpi/routes.hpp"

#include <algorithm>
#include <map>

namespace jfire::mpi {
namespace {

constexpr std::size_t kMostBoxes = 1 << 20;

/// Along one axis: neighbouring cells of a local array that one block holds.
struct Run {
  int peer;     ///< The coordinate of the other side.
  dim_t begin;  ///< In this rank's local array.
  dim_t count;
  bool is_halo;
};

void check_count(double boxes) {
  require(boxes <= kMostBoxes, AF_ERR_SIZE, "the halo is so wide that it has more than ", kMostBoxes, " pieces");
}

/// Calls `visit(owner, place in the owner's local array, place in the reader's, count, is_halo)` from low to high.
template <class Visit>
void for_each_run(const Grid& grid, int axis, int reader, const Visit& visit) {
  const std::vector<dim_t>& cuts = grid.cuts[axis];
  const dim_t extent = grid.dims[axis], halo = grid.options.halo[axis];
  if (extent == 0) return;
  const dim_t low = cuts[reader], high = cuts[reader + 1];
  const bool wraps = grid.options.periodic[axis];
  const dim_t end = wraps ? high + halo : std::min(high + halo, extent);
  for (dim_t at = wraps ? low - halo : std::max<dim_t>(low - halo, 0); at < end;) {
    const dim_t cell = (at % extent + extent) % extent;
    const int owner = static_cast<int>(std::upper_bound(cuts.begin(), cuts.end(), cell) - cuts.begin()) - 1;
    const dim_t count = std::min(cuts[owner + 1] - cell, end - at);
    visit(owner, cell - cuts[owner] + halo, at - low + halo, count, at < low || at >= high);
    at += count;
  }
}

/// Both sides of a message list its boxes in the same order, since both list each axis's runs in the reader's.
std::vector<Route> routes_of(const Grid& grid, const std::vector<Run> (&runs)[4]) {
  double total = 1;
  for (const auto& axis : runs) total *= static_cast<double>(axis.size());
  check_count(total);
  std::map<int, Route> routes;
  for (std::size_t number = 0; number < static_cast<std::size_t>(total); ++number) {
    Box box;
    Coordinates peer{};
    int halo_axes = 0;
    std::size_t rest = number;
    for (int a = 0; a < 4; rest /= runs[a++].size()) {
      const Run& run = runs[a][rest % runs[a].size()];
      box.begin[a] = run.begin;
      box.dims[a] = run.count;
      peer[a] = run.peer;
      halo_axes += run.is_halo;
    }
    if (halo_axes == 0 || (halo_axes > 1 && grid.options.faces_only)) continue;
    Route& route = routes[grid.rank_at(peer)];
    route.peer = grid.rank_at(peer);
    route.boxes.push_back(box);
    route.elements += box.elements();
  }
  std::vector<Route> list;
  list.reserve(routes.size());
  for (auto& entry : routes) list.push_back(std::move(entry.second));
  return list;
}

}  // namespace

void plan_routes(Grid& grid) {
  const Coordinates mine = grid.coordinates_of(grid.rank);
  std::vector<Run> out[4], in[4];
  for (int a = 0; a < 4; ++a) {
    for (int reader = 0; reader < grid.options.ranks[a]; ++reader) {
      for_each_run(grid, a, reader, [&](int owner, dim_t source, dim_t target, dim_t count, bool is_halo) {
        if (owner == mine[a]) out[a].push_back({reader, source, count, is_halo});
        if (reader == mine[a]) in[a].push_back({owner, target, count, is_halo});
        check_count(static_cast<double>(std::max(in[a].size(), out[a].size())));
      });
    }
  }
  grid.sends = routes_of(grid, out);
  grid.receives = routes_of(grid, in);
}

}  // namespace jfire::mpi
