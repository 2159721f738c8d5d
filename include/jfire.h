/// @file
/// What jfire adds to ArrayFire's C API.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The version of jfire itself. af_get_version gives the ArrayFire version that it implements.
AFAPI af_err jf_get_version(int* major, int* minor, int* patch);

/// Sets what af_get_last_error next gives on this thread, for libraries that are built on this one.
AFAPI af_err jf_set_last_error(const char* message);

/// The values of `in`, which may be on any back end, as an array on back end `to`.
AFAPI af_err jf_move(af_array* out, af_array in, af_backend to);

/// The number of threads that the CPU back end and its BLAS use, for calls from any thread. 0 restores the default. The
/// program's own OpenMP setting stays as it is.
AFAPI af_err jf_set_num_threads(int count);

/// The number of threads that a large call from this thread would use now.
AFAPI af_err jf_get_num_threads(int* count);

/// Gives borrowed memory back to its owner. It runs once, on the thread whose call let go of the memory, and may call
/// the library.
typedef void (*jf_release)(void* context);

/// An array over the caller's memory, without a copy. `data` points to the first element, and `strides` are in
/// elements, or null for column-major order. `where` is AF_BACKEND_CPU for host memory, a GPU's back end for its
/// memory, or AF_BACKEND_DEFAULT for the active one's. Assignments write through, or fail if `read_only`. `release` may
/// be null, and is not called if this fails.
AFAPI af_err jf_borrow(af_array* out, void* data, unsigned ndims, const dim_t* dims, const dim_t* strides,
                       af_dtype type, af_backend where, bool read_only, jf_release release, void* context);

/// Computes `in` straight into the caller's memory, which is described as for jf_borrow. It casts and broadcasts as an
/// assignment does.
AFAPI af_err jf_eval_into(void* data, unsigned ndims, const dim_t* dims, const dim_t* strides, af_dtype type,
                          af_backend where, af_array in);

/// A claim on an array's memory.
typedef void* jf_loan;

/// The address of the first element of `arr`, on any back end, and its four strides in elements. They hold until
/// jf_end_loan, even if `arr` is released. Unless `read_only`, the caller and `arr` see each other's writes.
AFAPI af_err jf_lend(jf_loan* loan, void** data, dim_t* strides, af_array arr, bool read_only);

/// Ends a loan. Null does nothing.
AFAPI af_err jf_end_loan(jf_loan loan);

/// Promises that, until jf_end_fusion, only the library writes to the shared memory that this thread's calls read.
/// Expressions over it then fuse, instead of being computed at once. Calls nest.
AFAPI af_err jf_begin_fusion(void);

/// Ends that promise, even if it fails. Arrays that still depend on shared memory get copies of what they read.
AFAPI af_err jf_end_fusion(void);

struct DLManagedTensorVersioned;
struct DLManagedTensor;

/// An array over a DLPack tensor's memory, with its axis i as axis i. On success the array calls the tensor's deleter
/// when it is done; on failure the tensor stays the caller's.
AFAPI af_err jf_from_dlpack(af_array* out, struct DLManagedTensorVersioned* tensor);

/// As jf_from_dlpack, for a tensor of the form before DLPack 1.0.
AFAPI af_err jf_from_legacy_dlpack(af_array* out, struct DLManagedTensor* tensor);

/// A loan of `arr` as a DLPack tensor with `ndims` axes, or for -1 the fewest but at least one. Its deleter ends the
/// loan. It is flagged read-only if `read_only` or if the memory is. A device has finished its work on return.
AFAPI af_err jf_to_dlpack(struct DLManagedTensorVersioned** out, af_array arr, int ndims, bool read_only);

/// As jf_to_dlpack, in the form before DLPack 1.0. That has no flags, so read-only memory is refused.
AFAPI af_err jf_to_legacy_dlpack(struct DLManagedTensor** out, af_array arr, int ndims);

/// As af_constant, for the host element of type `from` at `value`. No 64-bit integer passes through a double. An
/// imaginary part that `type` cannot hold is AF_ERR_TYPE.
AFAPI af_err jf_constant(af_array* out, const void* value, af_dtype from, unsigned ndims, const dim_t* dims,
                         af_dtype type);

/// How a number gets its type from an array.
typedef enum {
  JF_OPERAND_WEAK = 0,   ///< The precision of a floating array. Beside integers, its own type, but single precision.
  JF_OPERAND_EXACT = 1,  ///< As WEAK, but a real number takes an integer type that holds it, and else keeps its own.
  JF_OPERAND_CAST = 2    ///< The array's type.
} jf_operand_rule;

/// As jf_constant, for one element that is to meet `other` in an operation.
AFAPI af_err jf_operand(af_array* out, const void* value, af_dtype from, af_array other, jf_operand_rule rule);

/// Makes `arr` stand for `values`, which are typically computed from it. A large stored array that keeps its type and
/// shape keeps its buffer too. For memory that the caller shares, this is an assignment to every element.
AFAPI af_err jf_update(af_array arr, af_array values);

/// `in` with slice i of `values` added to its slice `indices[i]` along `dim`. Repeated indices all count.
/// `values` broadcasts. An index outside the axis is AF_ERR_ARG.
AFAPI af_err jf_scatter_add(af_array* out, af_array in, af_array indices, af_array values, int dim);

/// For each value, the s64 place where it would go in the ascending vector `sorted`: before its equals, or with `right`
/// after them.
AFAPI af_err jf_searchsorted(af_array* out, af_array sorted, af_array values, bool right);

/// The quantiles at `count` levels in [0, 1], interpolated linearly, which take the place of axis `dim`. A `dim` of -1
/// takes all elements. Types and NaN are as in af_median.
AFAPI af_err jf_quantile(af_array* out, af_array in, unsigned count, const double* q, int dim);

/// The distinct elements, ascending; how often each occurs; and each element's place among them, in the shape of `in`.
/// `counts` and `inverse` are s64, and may be null.
AFAPI af_err jf_unique(af_array* values, af_array* counts, af_array* inverse, af_array in);

/// As af_where, with s64 positions.
AFAPI af_err jf_where(af_array* idx, af_array in);

/// As af_sort_index, with s64 indices.
AFAPI af_err jf_sort_index(af_array* out, af_array* indices, af_array in, unsigned dim, bool ascending);

/// As af_imin, with s64 indices. A `dim` of -1 takes all elements.
AFAPI af_err jf_imin(af_array* out, af_array* idx, af_array in, int dim);

/// As af_imax, with s64 indices. A `dim` of -1 takes all elements.
AFAPI af_err jf_imax(af_array* out, af_array* idx, af_array in, int dim);

/// As af_svd, with only as many columns of `u` and rows of `vt` as there are values. If both are null, no vectors are
/// computed.
AFAPI af_err jf_svd_thin(af_array* u, af_array* s, af_array* vt, af_array in);

/// As af_qr, with only as many columns of `q` and rows of `r` as the shorter side of `in` has.
AFAPI af_err jf_qr_thin(af_array* q, af_array* r, af_array in);

/// The ascending real eigenvalues of Hermitian matrices, of which the lower triangles are read, and orthonormal
/// eigenvectors as columns. `vectors` may be null.
AFAPI af_err jf_eigh(af_array* values, af_array* vectors, af_array in);

/// The complex eigenvalues of square matrices, in no order, and right eigenvectors of length 1 as columns. `vectors`
/// may be null.
AFAPI af_err jf_eig(af_array* values, af_array* vectors, af_array in);

/// The determinant of each matrix, in an array with extent 1 on axes 0 and 1.
AFAPI af_err jf_det(af_array* out, af_array in);

/// A sum of products in Einstein's notation, such as "ij,jk->ik". Letter i of a term names axis i of its operand.
AFAPI af_err jf_einsum(af_array* out, const char* subscripts, unsigned count, const af_array* operands);

/// What an iterative solver applies to approximate the matrix's inverse: nothing, the inverse of the diagonal, or LU
/// factors without fill.
typedef enum { JF_PRECONDITIONER_NONE = 0, JF_PRECONDITIONER_JACOBI = 1, JF_PRECONDITIONER_ILU = 2 } jf_preconditioner;

/// The settings of an iterative solver. Each field's default is chosen by 0 or null.
typedef struct {
  double tolerance;      ///< The |b - A x| / |b| to reach; 1e-8 for f64 and c64, and 1e-4 for f32 and c32.
  dim_t max_iterations;  ///< For each column of b; 10000.
  dim_t restart;         ///< The most basis vectors that GMRES keeps; 30.
  jf_preconditioner preconditioner;
  af_array guess;  ///< Where to start, in the shape of b; zeros.
  /// Called after each iteration with their count and an estimate of the relative residual. Returning false cancels the
  /// solve. It may call the library.
  bool (*progress)(void* context, dim_t iterations, double residual);
  void* context;
} jf_solver_options;

/// Why an iterative solver stopped.
typedef enum {
  JF_SOLVER_CONVERGED = 0,
  JF_SOLVER_ITERATION_LIMIT = 1,
  JF_SOLVER_STAGNATED = 2,  ///< The residual stopped falling: the matrix is singular, or the tolerance out of reach.
  JF_SOLVER_BREAKDOWN = 3,  ///< The method divided by zero or diverged.
  JF_SOLVER_CANCELLED = 4
} jf_solver_status;

/// The outcome of an iterative solver. Over several columns: the highest status and residual, and all iterations.
typedef struct {
  jf_solver_status status;
  dim_t iterations;
  double residual;  ///< |b - A x| / |b|, computed from the x that is returned.
} jf_solver_report;

/// Solves a x = b by conjugate gradients, for a sparse Hermitian definite `a`. `options` may be null. With a null
/// `report`, a solve that does not converge is AF_ERR_RUNTIME; else the call succeeds, and the report tells.
AFAPI af_err jf_cg(af_array* x, jf_solver_report* report, af_array a, af_array b, const jf_solver_options* options);

/// As jf_cg, by BiCGStab, for any square sparse matrix.
AFAPI af_err jf_bicgstab(af_array* x, jf_solver_report* report, af_array a, af_array b,
                         const jf_solver_options* options);

/// As jf_cg, by restarted GMRES, for any square sparse matrix.
AFAPI af_err jf_gmres(af_array* x, jf_solver_report* report, af_array a, af_array b, const jf_solver_options* options);

typedef enum { JF_METHOD_CG = 0, JF_METHOD_BICGSTAB = 1, JF_METHOD_GMRES = 2 } jf_method;

/// A square matrix that is known by its products, and whose rows may be spread over processes. Its functions may call
/// the library, and one that returns an error ends the solve with it.
typedef struct {
  /// Gives a new handle to the matrix times `x`. Both have the shape and type of b. `x` is valid during the call.
  af_err (*multiply)(void* context, af_array* out, af_array x);
  /// Replaces each value with its AF_BINARY_ADD or AF_BINARY_MAX over the processes. Null if all rows are here.
  af_err (*combine)(void* context, double* values, dim_t count, af_binary_op op);
  void* context;
  /// Null, or a sparse matrix to make the preconditioner from: the part that links this process's unknowns.
  af_array block;
} jf_system;

/// As jf_cg and its relatives, for such a matrix. All elements of `b`, in any shape, are one vector.
AFAPI af_err jf_solve_system(af_array* x, jf_solver_report* report, jf_method method, const jf_system* system,
                             af_array b, const jf_solver_options* options);

/// How a matrix relates to its transpose.
typedef enum { JF_GENERAL = 0, JF_SYMMETRIC = 1, JF_SKEW_SYMMETRIC = 2, JF_HERMITIAN = 3 } jf_symmetry;

/// The matrix in a Matrix Market file, which may be compressed with gzip: COO for the coordinate format, and dense for
/// the array format. Real and pattern files give f64, complex ones c64, and integer ones s64. A fault in the file is
/// AF_ERR_ARG, with its line in the message.
AFAPI af_err jf_read_matrix_market(af_array* out, const char* path);

/// Writes a sparse or dense matrix, which must have the symmetry. With `pattern`, only the positions of a sparse
/// matrix's entries are written. A path that ends in .gz is compressed. A failed write leaves an old file as it was.
AFAPI af_err jf_write_matrix_market(const char* path, af_array in, jf_symmetry symmetry, bool pattern);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
