/// @file
/// The C++ face of <jfire/mpi_checkpoint.h>, which says what each call does. Failures throw af::exception.
#pragma once

#include <jfire/mpi_checkpoint.h>

#include <jfire/mpi.hpp>
#include <string>
#include <utility>
#include <vector>

namespace jf {
namespace mpi {

/// The fields and numbers that make up a program's state. It refers to them, so they must outlive it.
class Checkpoint {
 public:
  explicit Checkpoint(const Comm& comm) : comm_(comm) {}

  Checkpoint& add(const std::string& name, Field& field) { return fields_.emplace_back(name, &field), *this; }
  Checkpoint& add(const std::string& name, double& number) { return numbers_.emplace_back(name, &number), *this; }

  void write(const std::string& path) const {
    const auto arrays = namedArrays();
    const auto numbers = namedNumbers();
    detail::check(
        jf_mpi_write_checkpoint(comm_.get(), text(path), count(arrays), arrays.data(), count(numbers), numbers.data()));
  }

  /// Replaces the values of all, or of none. Each field keeps its grid and type.
  void read(const std::string& path) const {
    auto arrays = namedArrays();
    auto numbers = namedNumbers();
    detail::check(
        jf_mpi_read_checkpoint(comm_.get(), text(path), count(arrays), arrays.data(), count(numbers), numbers.data()));
    for (size_t i = 0; i < arrays.size(); ++i) fields_[i].second->local = af::array(arrays[i].local);
    for (size_t i = 0; i < numbers.size(); ++i) *numbers_[i].second = numbers[i].value;
  }

  /// The global shape and the type of a stored array.
  std::pair<af::dim4, af::dtype> inspect(const std::string& path, const std::string& name) const {
    std::pair<af::dim4, af::dtype> both;
    detail::check(jf_mpi_inspect_checkpoint(both.first.get(), &both.second, comm_.get(), text(path), text(name)));
    return both;
  }

 private:
  /// Text with a null character becomes a null pointer, which all ranks refuse together.
  static const char* text(const std::string& given) {
    return given.find('\0') == std::string::npos ? given.c_str() : nullptr;
  }

  template <class Item>
  static unsigned count(const std::vector<Item>& items) {
    return static_cast<unsigned>(items.size());
  }

  std::vector<jf_mpi_named_array> namedArrays() const {
    std::vector<jf_mpi_named_array> arrays;
    for (const auto& entry : fields_) {
      const Field& field = *entry.second;
      arrays.push_back({text(entry.first), field.grid.get(), field.local.get(), field.local.type()});
    }
    return arrays;
  }

  std::vector<jf_mpi_named_number> namedNumbers() const {
    std::vector<jf_mpi_named_number> numbers;
    for (const auto& entry : numbers_) numbers.push_back({text(entry.first), *entry.second});
    return numbers;
  }

  Comm comm_;
  std::vector<std::pair<std::string, Field*>> fields_;
  std::vector<std::pair<std::string, double*>> numbers_;
};

}  // namespace mpi
}  // namespace jf
