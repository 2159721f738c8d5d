// Parallel HDF5 hangs if a collective step fails on some ranks only, and cannot close a file on a full disk. So rank 0
// lays the file out in memory and reserves its room first, and the ranks write their blocks independently.
#include <fcntl.h>

#include <chrono>
#include <climits>
#include <set>

#include "interop/mpi/checkpoint/draft.hpp"
#include "interop/mpi/checkpoint/format.hpp"
#include "interop/mpi/message.hpp"

namespace jfire::mpi::checkpoint {
namespace {

using hdf5::checked;
using hdf5::Id;

struct Contents {
  struct Array {
    std::string link;
    std::shared_ptr<const Grid> grid;
    af::array block;
  };

  /// With some to spare for what HDF5 adds.
  dim_t bytes() const {
    double total = 1 << 16;
    for (const Array& a : arrays) total += static_cast<double>(form_of(a.grid->dims, a.block.type()).bytes());
    require(total < 0x1p62, AF_ERR_SIZE, "the arrays have more than 2^62 bytes");
    return static_cast<dim_t>(total);
  }

  std::vector<Array> arrays;
  std::vector<std::pair<std::string, double>> numbers;
};

Contents contents_of(Call& call, unsigned array_count, const jf_mpi_named_array* arrays, unsigned number_count,
                     const jf_mpi_named_number* numbers) {
  Contents contents;
  std::set<std::string> taken;
  const auto new_link = [&](const char* group, const char* name) {
    same_text(call, "a name", name);
    std::string link = link_of(group, name);
    require(taken.insert(link).second, AF_ERR_ARG, "two ", group, " are named ", quote(name));
    return link;
  };
  call.same("array_count", array_count);
  call.same("number_count", number_count);
  for (unsigned i = 0; i < array_count; ++i) {
    const jf_mpi_named_array& given = NON_NULL(arrays)[i];
    const std::string link = new_link(kArrays, given.name);
    about("array " + quote(given.name), [&] {
      const auto grid = grid_of(call, given.grid);
      contents.arrays.push_back({link, grid, grid->block_in(given.local, "local")});
    });
    call.same("an array", quote(given.name) + " of " + type_name(contents.arrays.back().block.type()));
  }
  for (unsigned i = 0; i < number_count; ++i) {
    const std::string link = new_link(kNumbers, NON_NULL(numbers)[i].name);
    contents.numbers.emplace_back(link, numbers[i].value);
    call.same(numbers[i].name, numbers[i].value);
  }
  return contents;
}

void write_attribute(hid_t file, const char* key, hid_t type, const void* value) {
  const Id attribute(H5Acreate2(file, key, type, Id(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, value));
}

Id create_dataset(hid_t file, const std::string& link, hid_t type, hid_t space) {
  const Id naming(H5Pcreate(H5P_LINK_CREATE)), storage(H5Pcreate(H5P_DATASET_CREATE));
  checked(H5Pset_char_encoding(naming, H5T_CSET_UTF8));
  checked(H5Pset_fill_time(storage, H5D_FILL_TIME_NEVER));
  return Id(H5Dcreate2(file, link.c_str(), type, space, naming, storage, H5P_DEFAULT));
}

/// The file without the arrays' elements and without its version, which marks it as whole.
std::vector<char> outline_of(const Contents& contents) {
  const Id access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_fapl_core(access, 1 << 16, false));
  const Id file(H5Fcreate("/dev/null/outline", H5F_ACC_EXCL, H5P_DEFAULT, access));  // A name that no file has.
  // Objects get checksums. The superblock must not: H5Fget_file_image of HDF5 1.10 would spoil it.
  checked(H5Fset_libver_bounds(file, H5F_LIBVER_V18, H5F_LIBVER_V18));
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const double seconds = now.count();
  write_attribute(file, kTimeKey, H5T_NATIVE_DOUBLE, &seconds);
  for (const char* group : {kArrays, kNumbers})
    Id(H5Gcreate2(file, group, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)).close();
  for (const auto& a : contents.arrays) {
    create_dataset(file, a.link, hdf5::type_of(a.block.type()), hdf5::space_of(a.grid->dims));
  }
  for (const auto& [link, value] : contents.numbers) {
    const Id dataset = create_dataset(file, link, H5T_NATIVE_DOUBLE, Id(H5Screate(H5S_SCALAR)));
    checked(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, &value));
  }
  checked(H5Fflush(file, H5F_SCOPE_LOCAL));
  std::vector<char> image(checked(H5Fget_file_image(file, nullptr, 0)));
  checked(H5Fget_file_image(file, image.data(), image.size()));
  return image;
}

void write_block(hid_t dataset, const Contents::Array& array) {
  const Form form = form_of(array.block);
  const af::dim4 begin = array.grid->block_of(array.grid->rank).begin;
  std::vector<char> buffer;
  for_each_piece(form.shape(), form.width(), [&](const Box& piece) {
    buffer.resize(piece.elements() * form.width());
    part_of(array.block, piece).host(buffer.data());
    hdf5::write_box(dataset, moved(piece, begin), form.type, buffer.data());
  });
}

/// A rank that fails to write metadata leaves the others waiting in H5Fclose. Rank 0 has shown that it can write.
Id access_with_one_metadata_writer() {
  Id access(H5Pcreate(H5P_FILE_ACCESS));
  H5AC_cache_config_t cache{};
  cache.version = H5AC__CURR_CACHE_CONFIG_VERSION;
  checked(H5Pget_mdc_config(access, &cache));
  cache.metadata_write_strategy = H5AC_METADATA_WRITE_STRATEGY__PROCESS_0_ONLY;
  checked(H5Pset_mdc_config(access, &cache));
  return access;
}

/// If an agreement throws, all ranks close the file together as they unwind.
void fill(Call& call, const std::string& subject, const char* draft, const Contents& contents) {
  const auto step = [&](const auto& work) {
    call.attempt([&] { about(subject, work); });
    call.agree();
  };
  std::optional<Descriptor> own;
  Id access, file;
  step([&] { about("its folder has to be shared by all ranks", [&] { own.emplace(draft, O_WRONLY); }); });
  step([&] { access = access_with_one_metadata_writer(); });
  step([&] { checked(H5Pset_fapl_mpio(access, call.comm.all, MPI_INFO_NULL)); });
  step([&] { file = Id(H5Fopen(draft, H5F_ACC_RDWR, access)); });
  for (const auto& array : contents.arrays) {
    if (array.grid->dims.elements() == 0) continue;
    step([&] { write_block(Id(H5Dopen2(file, array.link.c_str(), H5P_DEFAULT)), array); });
  }
  step([&] { write_attribute(file, kVersionKey, H5T_NATIVE_INT, &kVersion); });
  step([&] { file.close(), own->sync(); });
}

}  // namespace
}  // namespace jfire::mpi::checkpoint

using namespace jfire::mpi;
using namespace jfire::mpi::checkpoint;

af_err jf_mpi_write_checkpoint(jf_mpi_comm comm, const char* path, unsigned array_count,
                               const jf_mpi_named_array* arrays, unsigned number_count,
                               const jf_mpi_named_number* numbers) {
  return collective(comm, [&](Call& call) {
    same_text(call, "path", path);
    const Contents contents = contents_of(call, array_count, arrays, number_count, numbers);
    const hdf5::Session session;
    call.agree();
    std::optional<Draft> draft;
    char name[PATH_MAX] = {};
    if (call.comm.rank == 0) {
      about(quote(path), [&] { draft.emplace(path).begin(outline_of(contents), contents.bytes()); });
      draft->path().native().copy(name, sizeof name - 1);
    }
    call.agree();
    broadcast(name, sizeof name, 0, call.comm.all);
    fill(call, quote(path), name, contents);
    if (draft) about(quote(path), [&] { draft->publish(); });
  });
}
