// A sparse matrix is an array of Kind::sparse. It keeps the parts that it was given, and derives rows when needed.
#pragma once

#include <memory>
#include <optional>

#include "sparse/rows.hpp"

namespace jfire::sparse {

using Storage = af_storage;

struct Factors;

struct Matrix {
  Storage storage;
  Index height, width;
  /// Contiguous and valid. In CSR `rows` holds the starts of the rows, and in CSC `columns` those of the columns.
  Entries parts;

  // Computed on first use, and kept.
  mutable std::optional<Rows> row_form = {}, column_form = {};
  mutable std::shared_ptr<const Factors> factors = {};
  mutable Array on_host = {};  ///< The same matrix, where its own device has no sparse kernels.

  Shape shape() const { return {{height, width, 1, 1}}; }
  Type type() const { return parts.values->type; }

  /// The entries, in the order of the values.
  Entries entries() const;
  const Rows& by_rows() const;
  /// The rows of the transpose.
  const Rows& by_columns() const;

  /// The same pattern.
  Matrix with(const Array& values) const;
};

inline const Matrix& matrix_of(const Array& a) { return *static_cast<const Matrix*>(a->matrix.get()); }
Array as_array(Matrix matrix);

void check_extents(Index height, Index width);

/// Checks the structure. Indices may be of any integer type.
Matrix from_parts(Storage storage, Index height, Index width, const Entries& parts);
Matrix from_rows(const Rows& rows, Storage storage);
Matrix from_dense(const Array& dense, Storage storage);

/// The transpose, with CSR for CSC and the reverse, which moves nothing.
Matrix mirrored(const Matrix& a);

/// The result is canonical, even in the matrix's own storage.
Matrix converted(const Matrix& a, Storage storage);
Array to_dense(const Matrix& a);

/// The entries, with one for each position.
Entries sorted_entries(const Matrix& a);

// These keep the storage.
Matrix copy(const Matrix& a);
Array move_to(Backend& backend, const Array& a);
Matrix cast(const Matrix& a, Type type);
Matrix transpose(const Matrix& a, bool conjugate);

}  // namespace jfire::sparse
