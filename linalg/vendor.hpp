// What dense algebra asks of a vendor's library: BLAS and LAPACK on the host, cuBLAS and cuSOLVER on CUDA.
#pragma once

#include "core/expr/array.hpp"

namespace jfire::linalg {

enum class Form { plain, transposed, adjoint };

/// Column-major matrices in memory. `leading` steps between columns and `stride` between matrices, in elements.
struct Operand {
  char* data;
  Index leading, stride;
  Form form;
};

/// c = alpha a b + beta c for `count` matrices, where a is m by k and b is k by n once they are in their forms.
struct Product {
  Type type;
  Index m, n, k, count;
  Operand a, b, c;
  Scalar alpha, beta;  ///< Of the arithmetic type.

  bool adds() const { return value_of<Bool>(arithmetic_type(type), beta) != Bool{}; }
};

struct Triangle {
  bool upper;
  bool unit_diagonal;
  Form form;
};

/// LAPACK's packed forms. Row k was swapped with row pivots[k], an s32 that counts from 1.
struct Lu {
  Array packed, pivots;
};
struct Qr {
  Array packed, tau;
  Array blocks = {};  ///< The triangular factors of blocks of reflectors, where the vendor keeps them.
};

/// `info` has an s32 for each matrix, which is not 0 where the algorithm failed.
struct Cholesky {
  Array factor, info;
};
struct Svd {
  Array u, s, vh, info;
};
struct Eigen {
  Array values, vectors, info;
};

enum class Vectors { none, thin, full };

inline Index batch_count(const Array& a) { return a->shape[2] * a->shape[3]; }

/// The shape of one `rows` by `columns` matrix for each matrix of `a`.
inline Shape batch_like(const Array& a, Index rows, Index columns = 1) {
  return {{rows, columns, a->shape[2], a->shape[3]}};
}

/// Where matrix `index` of a contiguous array begins. Null for a null array.
inline char* matrix_at(const Array& a, Index index) {
  return a ? a->data() + index * a->shape[0] * a->shape[1] * width_of(a->type) : nullptr;
}

/// Arrays are not empty, have one of the four types of BLAS and equal batches, and are never changed. Each matrix has
/// few enough elements for an int. Results are contiguous.
class Vendor {
 public:
  /// On CUDA the type may also be f16.
  virtual void multiply(const Product& product) const = 0;

  virtual Lu lu(const Array& a) const = 0;
  virtual Array solve_lu(const Lu& lu, const Array& b, Form form) const = 0;
  virtual Array invert(const Lu& lu) const = 0;
  virtual Array solve_triangular(const Array& a, const Array& b, const Triangle& triangle) const = 0;
  /// Reads one triangle, and gives zeros in the other.
  virtual Cholesky cholesky(const Array& a, bool upper) const = 0;

  virtual Qr qr(const Array& a) const = 0;
  /// The first columns of Q, at least as many as there are reflectors.
  virtual Array form_q(const Qr& qr, Index columns) const = 0;
  /// Q b, or with `adjoint` its inverse times b.
  virtual Array apply_q(const Qr& qr, const Array& b, bool adjoint) const = 0;

  // These take finite values only.
  /// There are at least as many rows as columns.
  virtual Svd svd(const Array& a, Vectors vectors) const = 0;
  /// Reads the lower triangle. The values ascend.
  virtual Eigen eigen_hermitian(const Array& a, bool vectors) const = 0;
  /// The values are complex. A real matrix has real vectors: those of a conjugate pair are the real and imaginary
  /// parts.
  virtual Eigen eigen(const Array& a, bool vectors) const = 0;

 protected:
  ~Vendor() = default;
};

const Vendor& host_vendor();
const Vendor& cuda_vendor();

/// The one that serves the current call.
const Vendor& vendor();

// What the vendors share.

/// An `info` of zeros.
Array statuses(const Array& a);

Svd allocate_svd(const Array& a, Vectors vectors);
inline char job_letter(Vectors vectors) {
  return vectors == Vectors::none ? 'N' : vectors == Vectors::thin ? 'S' : 'A';
}

}  // namespace jfire::linalg
