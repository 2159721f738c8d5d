#include "core/views/buffer.hpp"

namespace jfire {

void destroy(Buffer* buffer) noexcept {
  if (buffer->block) pool().give_back(buffer->block);
  if (buffer->release) buffer->release(buffer->data);
  delete buffer;
}

BufferRef make_buffer(Index bytes) {
  BufferRef buffer(new Buffer);
  buffer->block = pool().take(bytes);
  buffer->data = buffer->block->data;
  buffer->bytes = buffer->block->bytes;
  buffer->slack = kSlackBytes;
  return buffer;
}

BufferRef wrap_buffer(void* data, Index bytes, void (*release)(void*)) {
  BufferRef buffer(new Buffer);
  buffer->data = static_cast<char*>(data);
  buffer->bytes = bytes;
  buffer->release = release;
  return buffer;
}

}  // namespace jfire
