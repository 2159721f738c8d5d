#include "interop/mpi/checkpoint/draft.hpp"

#include <fcntl.h>
#include <mpi.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

#include "core/error.hpp"

namespace jfire::mpi::checkpoint {
namespace {

namespace fs = std::filesystem;

void check_system(bool succeeded, const char* action) {
  const int cause = errno;
  if (!succeeded) fail(AF_ERR_RUNTIME, "cannot ", action, ": ", std::generic_category().message(cause));
}

fs::path resolved(const char* given) {
  fs::path path = fs::weakly_canonical(fs::absolute(given));
  while (fs::is_symlink(path)) path = fs::weakly_canonical(path.parent_path() / fs::read_symlink(path));
  require(!fs::exists(path) || fs::is_regular_file(path), AF_ERR_ARG, "it is not a regular file");
  return path;
}

fs::path draft_beside(const fs::path& target) {
  const fs::path folder = target.parent_path();
#if defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION < 5
  // MPI_File_open overruns a buffer of 256 bytes with the path and a suffix of its own.
  constexpr size_t kLongest = 210;
  require(folder.native().size() <= kLongest, AF_ERR_ARG, "Open MPI 4 cannot write in a folder whose path is over ",
          kLongest, " bytes long");
#endif
  return folder / ("jfire-" + std::to_string(std::random_device()()) + ".partial");
}

}  // namespace

Descriptor::Descriptor(const fs::path& path, int flags) : number_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  check_system(number_ >= 0, flags & O_CREAT ? "create a file in its folder" : "open it");
}

Descriptor::~Descriptor() { close(number_); }

void Descriptor::sync() const { check_system(fsync(number_) == 0 || errno == EINVAL, "flush it to disk"); }

Draft::Draft(const char* target)
    : target_(resolved(target)), path_(draft_beside(target_)), file_(path_, O_WRONLY | O_CREAT | O_EXCL) {}

Draft::~Draft() { unlink(path_.c_str()); }

void Draft::begin(const std::vector<char>& head, std::int64_t more) const {
  const off_t size = static_cast<off_t>(head.size()) + more;
  check_system(fallocate(file_, 0, 0, size) == 0 || errno == EOPNOTSUPP, "reserve room for it");
  for (size_t done = 0; done < head.size();) {
    const ssize_t count = write(file_, head.data() + done, head.size() - done);
    check_system(count > 0, "write it");
    done += count;
  }
  file_.sync();
}

void Draft::publish() const {
  const Descriptor folder(target_.parent_path(), O_RDONLY | O_DIRECTORY);
  struct stat previous {};
  if (stat(target_.c_str(), &previous) == 0) fchmod(file_, previous.st_mode & 0777);
  file_.sync();
  check_system(rename(path_.c_str(), target_.c_str()) == 0, "replace it");
  folder.sync();
}

}  // namespace jfire::mpi::checkpoint
