// Products through the host's BLAS, each by the routine and in the pieces that suit its shape.
#include <vector>

#include "core/expr/evaluate.hpp"
#include "core/ops/elementwise.hpp"
#include "linalg/host/batch.hpp"
#include "linalg/host/fortran.hpp"
#include "linalg/host/lapack.hpp"

namespace jfire::linalg {
namespace {

constexpr Index kPieceProducts = 1000000;  // OpenBLAS packs nothing up to so many multiplications.
constexpr Index kMirrorTile = 32;

/// Thin products count for more, since they wait for memory.
double flops(const Product& p) {
  const auto size = [](Index extent) { return static_cast<double>(greater<Index>(extent, 8)); };
  return size(p.m) * size(p.n) * size(p.k) * (is_complex(p.type) ? 8 : 2);
}

/// Whether the product has one column or one row, and gemv has made it.
bool multiply_vector(const Product& p, const char* a, const char* b, char* c) {
  const bool by_column = p.n == 1;
  const Operand& matrix = by_column ? p.a : p.b;
  const Operand& vector = by_column ? p.b : p.a;
  if ((!by_column && (p.m != 1 || matrix.form == Form::adjoint)) || vector.form == Form::adjoint) return false;
  const bool plain = (matrix.form == Form::plain) == by_column;
  const Index length = by_column ? p.m : p.n;
  const char* x = by_column ? b : a;
  Index step = (vector.form == Form::plain) == by_column ? 1 : vector.leading;
  std::vector<char> padded;
  if (plain && is_complex(p.type)) {  // OpenBLAS then reads a step beyond the vector, which may be the caller's memory.
    const Index width = width_of(p.type);
    padded.resize((p.k + 1) * width);
    for (Index i = 0; i < p.k; ++i) memcpy(&padded[i * width], x + i * step * width, width);
    x = padded.data();
    step = 1;
  }
  fortran::gemv(p.type,
                plain                          ? 'N'
                : matrix.form == Form::adjoint ? 'C'
                                               : 'T',
                plain ? length : p.k, plain ? p.k : length, p.alpha, by_column ? a : b, matrix.leading, x, step, p.beta,
                c, by_column ? 1 : p.c.leading);
  return true;
}

/// A large product of a matrix and its own transpose, of which half is enough.
bool is_symmetric(const Product& p) {
  const bool mirrored = p.a.form != p.b.form && p.a.form != Form::adjoint && p.b.form != Form::adjoint;
  return mirrored && p.a.data == p.b.data && p.a.leading == p.b.leading && p.a.stride == p.b.stride && p.m == p.n &&
         lesser(p.n, p.k) >= 128 && !p.adds();
}

template <class T>
void mirror_lower_triangle(T* c, Index n, Index leading) {
  for (Index top = 0; top < n; top += kMirrorTile) {
    for (Index j = top + 1; j < n; ++j) {
      for (Index i = top; i < lesser(j, top + kMirrorTile); ++i) c[i + j * leading] = c[j + i * leading];
    }
  }
}

void multiply_symmetric(const Product& p, const char* a, char* c) {
  fortran::syrk(p.type, 'L', letter_of(p.a.form), p.n, p.k, p.alpha, a, p.a.leading, p.beta, c, p.c.leading);
  visit_width(width_of(p.type), [&](auto tag) {
    mirror_lower_triangle(reinterpret_cast<typename decltype(tag)::type*>(c), p.n, p.c.leading);
  });
}

void multiply_each(const Product& p) {
  const int width = width_of(p.type);
  const bool symmetric = is_symmetric(p);
  for_each_matrix("jfire::gemm", p.count, flops(p), 0, [&](Index index, char*) {
    const auto at = [&](const Operand& x) { return x.data + index * x.stride * width; };
    char *const a = at(p.a), *const b = at(p.b), *const c = at(p.c);
    if (symmetric) return multiply_symmetric(p, a, c);
    if (multiply_vector(p, a, b, c)) return;
    fortran::gemm(p.type, letter_of(p.a.form), letter_of(p.b.form), p.m, p.n, p.k, p.alpha, a, p.a.leading, b,
                  p.b.leading, p.beta, c, p.c.leading);
  });
}

/// The elements from one row of an operand to the next, or from one column to the next.
Index step_of(const Operand& x, bool rows) { return (x.form == Form::plain) == rows ? 1 : x.leading; }

/// A batch that steps through an operand by `piece` rows or columns, from number `first` on.
Operand pieces_of(Operand x, Type type, bool rows, Index first, Index piece) {
  x.data += first * step_of(x, rows) * width_of(type);
  x.stride = piece * step_of(x, rows);
  return x;
}

/// Cuts the rows of a and c, or the columns of b and c.
void multiply_in_strips(const Product& p, bool rows, Index piece) {
  const auto strips = [&](Index first, Index length, Index count) {
    Product part = p;
    (rows ? part.m : part.n) = length;
    (rows ? part.a : part.b) = pieces_of(rows ? p.a : p.b, p.type, rows, first, piece);
    (rows ? part.b : part.a).stride = 0;
    part.c = pieces_of(p.c, p.type, rows, first, piece);
    part.count = count;
    multiply_each(part);
  };
  const Index whole = rows ? p.m : p.n, count = (whole - 1) / piece;
  strips(0, piece, count);
  strips(count * piece, whole - count * piece, 1);
}

/// Cuts the inner extent. The first piece goes into c, and a product with ones adds the others to it.
void multiply_in_terms(const Product& p, Index piece) {
  const Index count = (p.k - 1) / piece, size = p.m * p.n;
  const Array terms = allocate(p.type, column(size * count)), ones = copy(constant(1, p.type, column(count)));
  const Scalar one = scalar_of(p.type, 1);
  Product first = p;
  first.k -= count * piece;
  multiply_each(first);
  multiply_each({p.type,
                 p.m,
                 p.n,
                 piece,
                 count,
                 pieces_of(p.a, p.type, false, first.k, piece),
                 pieces_of(p.b, p.type, true, first.k, piece),
                 {terms->data(), p.m, size, Form::plain},
                 p.alpha,
                 {}});
  multiply_each({p.type,
                 p.m,
                 1,
                 count,
                 p.n,
                 {terms->data(), size, p.m, Form::plain},
                 {ones->data(), count, 0, Form::plain},
                 pieces_of(p.c, p.type, false, 0, 1),
                 one,
                 one});
}

}  // namespace

// BLAS packs the operands of a large product, which a thin one does not repay, and never shares out the inner extent.
void Lapack::multiply(const Product& p) const {
  const Index longest = greater(greater(p.m, p.n), p.k);
  const Index section = longest == p.k ? p.m * p.n : p.k * lesser(p.m, p.n);
  const Index piece = lesser<Index>(kPieceProducts / section, 4096) / 64 * 64;
  if (p.count > 1 || piece < 128 || longest < 8 * piece || lesser(p.m, p.n) == 1) return multiply_each(p);
  longest == p.k ? multiply_in_terms(p, piece) : multiply_in_strips(p, longest == p.m, piece);
}

}  // namespace jfire::linalg
