// Arrays as text, in ArrayFire's layout.
#include <cstdio>
#include <iomanip>

#include "capi/handles.hpp"
#include "core/expr/evaluate.hpp"
#include "core/ops/rearrange.hpp"
#include "sparse/matrix.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

constexpr int kMostDigits = 1074;  // Enough for any double.

void print_element(std::ostream& text, Type type, const Scalar& value) {
  if (is_complex(type)) {
    const auto number = value_of<Complex<double>>(type, value);
    text << std::complex<double>(number.re, number.im);
  } else if (is_floating(type)) {
    text << value_of<double>(type, value);
  } else if (type == u64) {
    text << value.as<std::uint64_t>();
  } else {
    text << value_of<Index>(type, value);
  }
}

/// With `by_rows`, each line is a row; else a column.
std::string to_text(const char* title, const Array& a, int precision, bool by_rows) {
  require(precision >= 0 && precision <= kMostDigits, AF_ERR_ARG, "precision is ", precision, ", not 0 to ",
          kMostDigits);
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.exceptions(std::ios::badbit);
  text << (title ? title : "No Name Array") << '\n';
  if (a->is_sparse()) {
    const sparse::Matrix& matrix = sparse::matrix_of(a);
    const auto part = [&](const char* name, const Array& vector) {
      return to_text((std::string(title ? title : "") + ": " + name).c_str(), vector, precision, by_rows);
    };
    const char* const storages[] = {"CSR", "CSC", "COO"};
    text << "Storage Format : AF_STORAGE_" << storages[matrix.storage - AF_STORAGE_CSR] << '\n' << a->shape << '\n';
    return text.str() + part("Values", matrix.parts.values) + part("RowIdx", matrix.parts.rows) +
           part("ColIdx", matrix.parts.columns);
  }
  text << a->shape << '\n';
  if (a->elements() == 0) return text.str() + "<empty>\n";

  const Array shown = contiguous(by_rows ? transpose(a) : a);
  const int width = width_of(a->type);
  std::vector<char> bytes(shown->bytes());
  download(shown, bytes.data());
  text << std::fixed << std::setprecision(precision);
  for (Index i = 0; i < shown->elements(); ++i) {
    Scalar value{};
    memcpy(&value, &bytes[i * width], width);
    print_element(text << std::setw(precision + 6), a->type, value);
    text << ' ';
    Index block = 1;
    for (int axis = 0; axis < a->shape.rank() || axis < shown->shape.rank(); ++axis) {
      block *= shown->shape[axis];
      if ((i + 1) % block == 0) text << '\n';
    }
  }
  return text.str();
}

void print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace

af_err af_print_array(af_array arr) {
  return guard([&] { print(to_text(nullptr, OPERAND(arr), 4, true)); });
}

af_err af_print_array_gen(const char* exp, af_array arr, int precision) {
  return guard([&] { print(to_text(NON_NULL(exp), OPERAND(arr), precision, true)); });
}

af_err af_array_to_string(char** output, const char* exp, af_array arr, int precision, bool transpose) {
  return answer(output, [&] { return host_string(to_text(NON_NULL(exp), OPERAND(arr), precision, transpose)); });
}
