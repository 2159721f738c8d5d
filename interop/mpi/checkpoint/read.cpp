// Each rank opens the file for itself, so a damaged one cannot leave some of them waiting inside HDF5.
#include <fcntl.h>

#include "interop/mpi/checkpoint/draft.hpp"
#include "interop/mpi/checkpoint/format.hpp"

namespace jfire::mpi::checkpoint {
namespace {

using hdf5::checked;
using hdf5::Id;

std::optional<double> attribute_of(hid_t file, const char* key) {
  if (!checked(H5Aexists(file, key))) return {};
  const Id attribute(H5Aopen(file, key, H5P_DEFAULT));
  require(H5Sget_simple_extent_npoints(Id(H5Aget_space(attribute))) == 1, AF_ERR_RUNTIME, "its attribute ", key,
          " is not one number");
  double value = 0;
  checked(H5Aread(attribute, H5T_NATIVE_DOUBLE, &value));
  return value;
}

Id open_file(Call& call, const char* path) {
  const Descriptor readable(path, O_RDONLY | O_NONBLOCK);
  require(std::filesystem::is_regular_file(path), AF_ERR_ARG, "it is not a regular file");
  Id file = about("it is no HDF5 file, or is cut off, damaged or being written",
                  [&] { return Id(H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT)); });
  const auto version = attribute_of(file, kVersionKey);
  require(version.has_value(), AF_ERR_RUNTIME, "it is not a finished checkpoint: it lacks the attribute ", kVersionKey);
  require(*version == kVersion, AF_ERR_NOT_SUPPORTED, "its format has version ", *version, ", and this library reads ",
          kVersion);
  call.same("the time at which the file was written", attribute_of(file, kTimeKey).value_or(0));
  return file;
}

/// The first few links of a group.
std::string listing_of(hid_t file, const char* group) {
  constexpr hsize_t kMost = 10;
  H5G_info_t info{};
  checked(H5Gget_info_by_name(file, group, &info, H5P_DEFAULT));
  std::string text;
  for (hsize_t i = 0; i < std::min(info.nlinks, kMost); ++i) {
    char name[64] = {};
    checked(H5Lget_name_by_idx(file, group, H5_INDEX_NAME, H5_ITER_INC, i, name, sizeof name, H5P_DEFAULT));
    text += (i > 0 ? ", " : "") + quote(name);
  }
  return text.empty() ? "none" : text + (info.nlinks > kMost ? " and more" : "");
}

/// Calls `use` with the named dataset and its form.
template <class Use>
auto with_dataset(Call& call, hid_t file, const char* group, const char* name, const Use& use) {
  same_text(call, "a name", name);
  const std::string link = link_of(group, name);
  const bool has_group = checked(H5Lexists(file, group, H5P_DEFAULT));
  if (!has_group || !checked(H5Lexists(file, link.c_str(), H5P_DEFAULT))) {
    fail(AF_ERR_ARG, quote(name), " is not among its ", group, ": it has ",
         has_group ? listing_of(file, group) : "none");
  }
  return about(quote(name), [&] {
    const Id dataset(H5Dopen2(file, link.c_str(), H5P_DEFAULT));
    return use(dataset, hdf5::stored_form(dataset));
  });
}

af::array read_local(hid_t dataset, const Form& stored, const Grid& grid, af_dtype type) {
  const char* const wanted = type_name(type);
  require(stored.type == type, AF_ERR_DIFF_TYPE, "it is ", type_name(stored.type), ", not ", wanted);
  require(stored.shape() == grid.dims, AF_ERR_SIZE, "it is ", text_of(stored.shape()), ", but the grid is for ",
          text_of(grid.dims));
  const Box block = grid.block_of(grid.rank);
  af::array local = af::constant(0, grid.local_dims(), type);
  std::vector<char> buffer;
  for_each_piece(block.dims, stored.width(), [&](const Box& piece) {
    buffer.resize(piece.elements() * stored.width());
    hdf5::read_box(dataset, moved(piece, block.begin), type, buffer.data());
    const af::array values(ask(af_create_array, buffer.data(), 4U, piece.dims.get(), type));
    assign(local.get(), moved(piece, grid.interior().begin), values);
    local.eval();
  });
  return local;
}

double read_number(hid_t dataset, const Form& stored) {
  require(stored.shape() == af::dim4(1), AF_ERR_SIZE, "it is ", text_of(stored.shape()), ", not one number");
  require(stored.type == f64, AF_ERR_DIFF_TYPE, "it is ", type_name(stored.type), ", not f64");
  double value = 0;
  checked(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, &value));
  return value;
}

/// Calls `use` with the open file, and commits.
template <class Use>
void with_file(Call& call, const char* path, const Use& use) {
  same_text(call, "path", path);
  const hdf5::Session session;
  about(quote(path), [&] { use(open_file(call, path)); });
  call.commit();
}

}  // namespace
}  // namespace jfire::mpi::checkpoint

using namespace jfire::mpi;
using namespace jfire::mpi::checkpoint;

af_err jf_mpi_read_checkpoint(jf_mpi_comm comm, const char* path, unsigned array_count, jf_mpi_named_array* arrays,
                              unsigned number_count, jf_mpi_named_number* numbers) {
  return collective(comm, [&](Call& call) {
    call.same("array_count", array_count);
    call.same("number_count", number_count);
    std::vector<af::array> locals;
    std::vector<double> values;
    with_file(call, path, [&](hid_t file) {
      for (unsigned i = 0; i < number_count; ++i) {
        values.push_back(with_dataset(call, file, kNumbers, NON_NULL(numbers)[i].name, read_number));
      }
      for (unsigned i = 0; i < array_count; ++i) {
        const jf_mpi_named_array& wanted = NON_NULL(arrays)[i];
        locals.push_back(with_dataset(call, file, kArrays, wanted.name, [&](hid_t dataset, const Form& stored) {
          return read_local(dataset, stored, *grid_of(call, wanted.grid), wanted.type);
        }));
      }
    });
    for (unsigned i = 0; i < array_count; ++i) arrays[i].local = locals[i].release();
    for (unsigned i = 0; i < number_count; ++i) numbers[i].value = values[i];
  });
}

af_err jf_mpi_inspect_checkpoint(dim_t* dims, af_dtype* type, jf_mpi_comm comm, const char* path, const char* name) {
  return collective(comm, [&](Call& call) {
    NON_NULL(dims), NON_NULL(type);
    Form form{};
    with_file(call, path, [&](hid_t file) {
      with_dataset(call, file, kArrays, name, [&](hid_t, const Form& stored) { form = stored; });
    });
    std::copy_n(form.dims, 4, dims);
    *type = form.type;
  });
}
