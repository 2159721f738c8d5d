// The memory behind arrays.
#pragma once

#include <vector>

#include "core/backend.hpp"
#include "core/ref.hpp"
#include "core/runtime.hpp"

namespace jfire {

struct Node;
struct Buffer;
using BufferRef = Ref<Buffer>;
void destroy(Buffer* buffer) noexcept;

struct Buffer {
  Backend* backend = active_backend;
  char* data = nullptr;
  Index bytes = 0;
  Index slack = 0;  ///< Bytes after the end that kernels may touch.
  int refs = 0;
  /// The locks, loans and borrowings through which the caller may read or write it at any time.
  int exposed = 0;
  int pins = 0;  ///< The read-only loans and snapshots, for which its bytes have to stay unless it is exposed.
  bool read_only = false;
  Node* readers = nullptr;   ///< The list of the nodes that load from it.
  Block* block = nullptr;    ///< Null if the memory is not the pool's.
  Memory* pooled = nullptr;  ///< Whose block that is.
  bool adopted = false;      ///< Whether it frees memory that is not the pool's, rather than borrowing it.

  void (*release)(void*) = nullptr;  ///< Tells the owner of borrowed memory that it is free again.
  void* context = nullptr;
  Buffer* next_returned = nullptr;

  BufferRef original;           ///< For a snapshot, whose bytes it shows. See core/expr/shared.hpp.
  const void* taker = nullptr;  ///< The thread that took the snapshot.

  bool takes_writes() const { return !read_only && (exposed || pins == 0); }

  /// Copies bytes to the host. All code but kernels reads through this.
  void read(void* out, Index offset, Index count) const { backend->transfer(out, data + offset, count); }

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data);
  }
};

/// Uninitialised memory from the pool.
BufferRef make_buffer(Index bytes, Memory& memory = *active_backend);

/// Memory that comes from the caller.
BufferRef wrap_buffer(void* data, Index bytes, bool adopted);

/// A read-only buffer for the same bytes, which is among `snapshots()` while it lives.
BufferRef make_snapshot(const BufferRef& original, const void* taker);
const std::vector<Buffer*>& snapshots();

/// Holds the library's lock. Borrowed memory goes back to its owners after that, since they may call the library.
class CallLock {
 public:
  CallLock() { library_lock().lock(); }
  CallLock(const CallLock&) = delete;
  CallLock& operator=(const CallLock&) = delete;
  ~CallLock() { returned ? unlock_and_return() : library_lock().unlock(); }

  /// The list of borrowed buffers that the library is done with.
  static inline Buffer* returned = nullptr;

 private:
  static void unlock_and_return() noexcept;
};

}  // namespace jfire
