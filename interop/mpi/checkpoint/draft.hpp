// A file that takes another's place only once it is whole.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace jfire::mpi::checkpoint {

/// An open file or folder.
class Descriptor {
 public:
  Descriptor(const std::filesystem::path& path, int flags);
  Descriptor(const Descriptor&) = delete;
  ~Descriptor();

  operator int() const { return number_; }
  /// Waits until what this node wrote is on disk.
  void sync() const;

 private:
  int number_;
};

/// A new file beside the target, or beside what the target links to. It is removed unless it is published.
class Draft {
 public:
  explicit Draft(const char* target);
  Draft(const Draft&) = delete;
  ~Draft();

  const std::filesystem::path& path() const { return path_; }
  /// Writes the first bytes, and reserves room for `more` where the file system can.
  void begin(const std::vector<char>& head, std::int64_t more) const;
  /// Renames it to the target, whose permissions it takes.
  void publish() const;

 private:
  std::filesystem::path target_, path_;
  Descriptor file_;
};

}  // namespace jfire::mpi::checkpoint
