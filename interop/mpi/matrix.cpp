#include "interop/mpi/matrix.hpp"

#include <algorithm>
#include <climits>
#include <numeric>

namespace jfire::mpi {
namespace {

std::vector<dim_t> integers_in(const af::array& array, const char* name) {
  std::vector<dim_t> numbers(array.elements());
  if (numbers.empty()) return numbers;
  require(array.type() == s32 || array.type() == s64, AF_ERR_TYPE, name, " is ", type_name(array.type()),
          ", not s32 or s64");
  array.as(s64).host(numbers.data());
  return numbers;
}

af::array column_of(const std::vector<int>& numbers) {
  return numbers.empty() ? af::array(af::dim4(0), s32) : af::array(static_cast<dim_t>(numbers.size()), numbers.data());
}

/// Rows in CSR form, whose values are still in the caller's array.
struct Selection {
  std::vector<int> starts{0}, columns, places;

  void add(dim_t column, dim_t place) {
    columns.push_back(static_cast<int>(column));
    places.push_back(static_cast<int>(place));
  }
  void end_row() { starts.push_back(static_cast<int>(columns.size())); }

  af::array matrix(const af::array& values, dim_t width) const {
    return af::sparse(static_cast<dim_t>(starts.size()) - 1, width, af::lookup(af::flat(values), column_of(places), 0),
                      column_of(starts), column_of(columns), AF_STORAGE_CSR);
  }
};

}  // namespace

Matrix::Matrix(Call& call, const af::array& values, const af::array& given_starts, const af::array& given_columns)
    : comm_(call.comm.identity), type_(values.type()) {
  const std::vector<dim_t> starts = integers_in(given_starts, "starts"),
                           columns = integers_in(given_columns, "columns");
  const dim_t count = values.elements();
  require(count < INT_MAX && starts.size() < INT_MAX, AF_ERR_SIZE, "a rank has fewer than ", INT_MAX,
          " rows and entries");
  require(given_columns.elements() == count, AF_ERR_SIZE, "there are ", count, " values and ", columns.size(),
          " columns");
  require(!starts.empty() && starts[0] == 0 && starts.back() == count && std::is_sorted(starts.begin(), starts.end()),
          AF_ERR_ARG, "starts does not rise from 0 to ", count, ", the number of values");
  height_ = static_cast<dim_t>(starts.size()) - 1;
  call.same("the type", type_name(type_));
  call.agree();

  static std::atomic<dim_t> made{0};
  std::vector<dim_t> cuts{0};
  for (const auto& [height, number] : call.comm.gather(std::pair(height_, ++made))) {
    if (cuts.size() == 1) number_ = number;
    cuts.push_back(cuts.back() + height);
  }
  const dim_t first = cuts[call.comm.rank];
  std::vector<dim_t> ghosts;
  for (const dim_t column : columns) {
    require(column >= 0 && column < cuts.back(), AF_ERR_ARG, "a column is ", column, ", but the matrix has ",
            cuts.back(), " rows and columns");
    if (column < first || column >= first + height_) ghosts.push_back(column);
  }
  std::sort(ghosts.begin(), ghosts.end());
  ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());
  split(values, starts, columns, first, ghosts);
  plan_messages(call, cuts, ghosts);
  call.commit();
}

void Matrix::split(const af::array& values, const std::vector<dim_t>& starts, const std::vector<dim_t>& columns,
                   dim_t first, const std::vector<dim_t>& ghosts) {
  Selection own, others;
  std::vector<int> border_rows;
  for (int row = 0; row < height_; ++row) {
    for (dim_t place = starts[row]; place < starts[row + 1]; ++place) {
      const dim_t column = columns[place];
      if (column >= first && column < first + height_) {
        own.add(column - first, place);
      } else {
        others.add(std::lower_bound(ghosts.begin(), ghosts.end(), column) - ghosts.begin(), place);
      }
    }
    own.end_row();
    if (static_cast<int>(others.columns.size()) > others.starts.back()) others.end_row(), border_rows.push_back(row);
  }
  block_ = own.matrix(values, height_);
  border_ = others.matrix(values, static_cast<dim_t>(ghosts.size()));
  border_rows_ = column_of(border_rows);
}

void Matrix::plan_messages(Call& call, const std::vector<dim_t>& cuts, const std::vector<dim_t>& ghosts) {
  const Comm& comm = call.comm;
  std::vector<int> wanted(comm.size), asked(comm.size), rows;
  for (const dim_t ghost : ghosts) {
    const auto owner = std::upper_bound(cuts.begin(), cuts.end(), ghost) - 1;
    ++wanted[owner - cuts.begin()];
    rows.push_back(static_cast<int>(ghost - *owner));
  }
  call.agree();
  check_mpi(MPI_Alltoall(wanted.data(), 1, MPI_INT, asked.data(), 1, MPI_INT, comm.all));

  const auto runs_of = [](const std::vector<int>& counts) {
    std::vector<Run> runs;
    dim_t first = 0;
    for (int peer = 0; peer < static_cast<int>(counts.size()); first += counts[peer++]) {
      if (counts[peer] > 0) runs.push_back({peer, first, counts[peer]});
    }
    return runs;
  };
  receives_ = runs_of(wanted);
  sends_ = runs_of(asked);
  std::vector<int> sent(std::accumulate(asked.begin(), asked.end(), dim_t{0}));
  call.agree();
  std::vector<MPI_Request> requests;
  constexpr dim_t kWidth = sizeof(int);
  for (const Run& run : sends_)
    requests.push_back(start_receive(&sent[run.first], run.count * kWidth, run.peer, comm.all));
  for (const Run& run : receives_)
    requests.push_back(start_send(&rows[run.first], run.count * kWidth, run.peer, comm.all));
  wait_for(requests);
  sent_rows_ = column_of(sent);
}

void Matrix::check_vector(Call& call, const af::array& vector, const char* name) const {
  require(comm_ == call.comm.identity, AF_ERR_ARG, "the matrix belongs to another communicator");
  require(vector.type() == type_, AF_ERR_DIFF_TYPE, name, " is ", type_name(vector.type()), " and the matrix ",
          type_name(type_));
  require(vector.dims() == af::dim4(height_), AF_ERR_SIZE, name, " has the shape ", text_of(vector.dims()),
          ", but this rank has ", height_, " rows");
  call.same("the matrix's number", number_);
}

af::array Matrix::multiply(Call& call, const af::array& x) const {
  const Form ghosts = form_of(af::dim4(border_.dims(1)), type_);
  const dim_t width = ghosts.width();
  const Message out(af::lookup(x, sent_rows_, 0));
  Message in(ghosts);
  std::vector<MPI_Request> requests;
  requests.reserve(sends_.size() + receives_.size());
  call.agree();

  for (const Run& run : receives_) {
    requests.push_back(start_receive(in.data + run.first * width, run.count * width, run.peer, call.comm.all));
  }
  for (const Run& run : sends_) {
    requests.push_back(start_send(out.data + run.first * width, run.count * width, run.peer, call.comm.all));
  }
  af::array y = x;
  call.attempt([&] { y = af::matmul(block_, x); });
  wait_for(requests);
  if (!receives_.empty()) call.attempt([&] { y(border_rows_) += af::matmul(border_, in.received()); });
  return y;
}

}  // namespace jfire::mpi
