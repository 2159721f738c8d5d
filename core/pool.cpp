#include "core/pool.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>

#include "core/error.hpp"
#include "core/runtime.hpp"

namespace jfire {
namespace {

constexpr Index kPage = 4096;
constexpr Index kHugePage = 2 << 20;
constexpr Index kMostCachedBlocks = 4096;

bool is_huge(Index bytes) { return bytes >= 2 * kHugePage; }

/// Huge blocks have room to start on a huge page.
std::size_t allocation_bytes(Index bytes) { return bytes + kSlackBytes + (is_huge(bytes) ? kHugePage + kPage : 0); }

Index cache_limit() {
  static const Index limit = [] {
    const char* setting = std::getenv("JFIRE_CACHE_MB");
    if (!setting || !*setting) return physical_bytes() / 4;
    char* end = nullptr;
    const Index megabytes = std::strtoll(setting, &end, 10);
    require(*end == 0 && megabytes >= 0, AF_ERR_ARG, "JFIRE_CACHE_MB is '", setting, "', not a whole number");
    return lesser(megabytes, physical_bytes() >> 20) << 20;
  }();
  return limit;
}

}  // namespace

Index physical_bytes() {
  static const Index bytes = Index{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  return bytes;
}

Pool& pool() {
  static auto* const instance = new Pool;  // Never destroyed: arrays may be released at exit.
  return *instance;
}

Block* Pool::take(Index bytes) {
  require(bytes <= physical_bytes(), AF_ERR_NO_MEM, "cannot allocate ", bytes, " bytes: the machine has ",
          physical_bytes());
  bytes = round_up(greater<Index>(bytes, 1), step);
  Block* block = newest_;  // Loops mostly ask for what they have just freed.
  if (!block || block->bytes != bytes) {
    const auto shelf = shelves_.find(bytes);
    block = shelf == shelves_.end() ? nullptr : shelf->second.top;
  }
  if (block) {
    uncache(block);
  } else {
    block = allocate(bytes);
  }
  in_use_.bytes += bytes;
  ++in_use_.blocks;
  peak_ = greater(peak_, in_use_.bytes);
  return block;
}

Block* Pool::allocate(Index bytes) {
  // The cache may not outgrow what the program has needed at once, nor push the machine into paging.
  const Index spare = physical_bytes() / 4 * 3 - in_use_.bytes - bytes;
  trim(lesser(lesser(cache_limit(), spare), greater<Index>(2 * peak_, 64 << 20)));

  auto block = std::make_unique<Block>();
  void* memory = allocate_bytes(allocation_bytes(bytes));
  if (!memory) {
    trim();
    memory = allocate_bytes(allocation_bytes(bytes));
  }
  require(memory != nullptr, AF_ERR_NO_MEM, "cannot allocate ", bytes, " bytes, with ", in_use_.bytes, " in use");
  const auto free_memory = [&](void* pointer) { free_bytes(pointer, allocation_bytes(bytes)); };
  std::unique_ptr<void, decltype(free_memory)> owner(memory, free_memory);
  Shelf& shelf = shelves_[bytes];
  ++shelf.blocks;

  block->allocation_ = owner.release();
  block->shelf_ = &shelf.top;
  block->bytes = bytes;
  block->data = static_cast<char*>(memory);
  if (is_huge(bytes)) {
    block->data += bytes_to_boundary(memory, kHugePage);
    madvise(block->data, bytes, MADV_HUGEPAGE);
    block->data += colour_++ * 5 % 16 * 256;  // Arrays that are read together should not share cache sets.
  }
  return block.release();
}

void Pool::give_back(Block* block) noexcept {
  in_use_.bytes -= block->bytes;
  --in_use_.blocks;
  cached_.bytes += block->bytes;
  ++cached_.blocks;

  block->previous_of_size_ = nullptr;
  block->next_of_size_ = *block->shelf_;
  if (block->next_of_size_) block->next_of_size_->previous_of_size_ = block;
  *block->shelf_ = block;
  block->newer_ = nullptr;
  block->older_ = newest_;
  (newest_ ? newest_->newer_ : oldest_) = block;
  newest_ = block;
  if (cached_.bytes > cache_limit() || cached_.blocks > kMostCachedBlocks) trim(cache_limit());
}

void Pool::uncache(Block* block) noexcept {
  (block->previous_of_size_ ? block->previous_of_size_->next_of_size_ : *block->shelf_) = block->next_of_size_;
  if (block->next_of_size_) block->next_of_size_->previous_of_size_ = block->previous_of_size_;
  (block->older_ ? block->older_->newer_ : oldest_) = block->newer_;
  (block->newer_ ? block->newer_->older_ : newest_) = block->older_;
  cached_.bytes -= block->bytes;
  --cached_.blocks;
}

void Pool::trim(Index bytes) noexcept {
  while (oldest_ && (cached_.bytes > bytes || cached_.blocks > kMostCachedBlocks)) {
    const std::unique_ptr<Block> block(oldest_);
    uncache(block.get());
    const auto shelf = shelves_.find(block->bytes);
    if (--shelf->second.blocks == 0) shelves_.erase(shelf);
    free_bytes(block->allocation_, allocation_bytes(block->bytes));
  }
}

}  // namespace jfire
