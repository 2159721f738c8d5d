// The allocator of array memory. It keeps freed blocks, since writing to fresh pages costs more than the kernel.
#pragma once

#include <cstddef>
#include <unordered_map>

#include "core/scalars.hpp"

namespace jfire {

/// Bytes after the end of every block, which kernels may read and write to finish their last vectors.
constexpr Index kSlackBytes = 1024;

struct Block {
  char* data;
  Index bytes;  ///< Rounded up to the step; without the slack.

 private:
  friend class Pool;
  void* allocation_;
  Block* next_of_size_;
  Block* previous_of_size_;
  Block* older_;
  Block* newer_;
  Block** shelf_;
};

class Memory;

class Pool {
 public:
  explicit Pool(Memory& memory) : memory_(memory) {}

  struct Usage {
    Index bytes = 0, blocks = 0;
  };

  /// Fails with AF_ERR_NO_MEM if there is no room even after giving back the cache.
  Block* take(Index bytes);
  void give_back(Block* block) noexcept;
  /// Frees cached blocks, oldest first, until at most `bytes` are left.
  void trim(Index bytes = 0) noexcept;

  /// For memory that will never be asked for again.
  void stop_caching() noexcept { trim(cache_limit_ = 0); }

  Usage in_use() const { return in_use_; }
  Usage cached() const { return cached_; }

  Index step = 1024;  ///< Sizes are rounded up to a multiple of this.

 private:
  Block* allocate(Index bytes);
  void uncache(Block* block) noexcept;
  bool is_huge(Index bytes) const;
  std::size_t allocation_bytes(Index bytes) const;

  /// The newest cached block of each size. Every block in existence has an entry for its size.
  struct Shelf {
    Block* top = nullptr;
    Index blocks = 0;
  };
  Memory& memory_;
  std::unordered_map<Index, Shelf> shelves_;
  Block* oldest_ = nullptr;
  Block* newest_ = nullptr;
  Usage in_use_, cached_;
  Index peak_ = 0, cache_limit_ = 0;
  unsigned colour_ = 0;
};

/// A kind of memory, with its pool.
class Memory {
 public:
  explicit Memory(bool is_host) : is_host(is_host) {}

  /// Whether it is the host's ordinary memory.
  const bool is_host;
  Pool pool{*this};

  /// Makes it ready for this thread, or says why it cannot be.
  virtual void start() = 0;
  virtual Index capacity() = 0;
  /// Null if there is no room.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void free(void* pointer, std::size_t bytes) noexcept = 0;

 protected:
  ~Memory() = default;
};

}  // namespace jfire
