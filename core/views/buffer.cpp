#include "core/views/buffer.hpp"

#include <algorithm>

namespace jfire {
namespace {

std::vector<Buffer*>& live_snapshots() {
  static auto* const list = new std::vector<Buffer*>;
  return *list;
}

void finish_work(Backend& backend) noexcept {
  try {
    backend.wait();
  } catch (...) {
    // A device that has failed or is finalized runs nothing more.
  }
}

}  // namespace

void destroy(Buffer* buffer) noexcept {
  if (buffer->release) {
    buffer->next_returned = std::exchange(CallLock::returned, buffer);
    return;
  }
  if (buffer->original) {
    --buffer->original->pins;
    live_snapshots().erase(std::find(live_snapshots().begin(), live_snapshots().end(), buffer));
  }
  if (buffer->block) buffer->pooled->pool.give_back(buffer->block);
  if (buffer->adopted) buffer->backend->free_foreign(buffer->data);
  delete buffer;
}

BufferRef make_buffer(Index bytes, Memory& memory) {
  BufferRef buffer(new Buffer);
  buffer->pooled = &memory;
  buffer->block = memory.pool.take(bytes);
  buffer->data = buffer->block->data;
  buffer->bytes = buffer->block->bytes;
  buffer->slack = kSlackBytes;
  return buffer;
}

BufferRef wrap_buffer(void* data, Index bytes, bool adopted) {
  BufferRef buffer(new Buffer);
  buffer->data = static_cast<char*>(data);
  buffer->bytes = bytes;
  buffer->adopted = adopted;
  return buffer;
}

BufferRef make_snapshot(const BufferRef& original, const void* taker) {
  BufferRef snapshot = wrap_buffer(original->data, original->bytes, false);
  live_snapshots().push_back(snapshot.get());
  snapshot->read_only = true;
  snapshot->original = original;
  snapshot->taker = taker;
  ++original->pins;
  return snapshot;
}

const std::vector<Buffer*>& snapshots() { return live_snapshots(); }

void CallLock::unlock_and_return() noexcept {
  Buffer* next = std::exchange(returned, nullptr);
  for (const Buffer* buffer = next; buffer; buffer = buffer->next_returned) finish_work(*buffer->backend);
  library_lock().unlock();
  while (next) {
    next->release(next->context);
    delete std::exchange(next, next->next_returned);
  }
}

}  // namespace jfire
