#include "capi/outputs.hpp"

#include <algorithm>

namespace jfire::capi {
namespace {

struct Origin {
  af_array handle, parent;
  Shape parent_shape, seen_as;
  Slices slices;
};

/// One for each slot of the table of arrays. It counts only while both its handles are live.
Origin& origin_slot(af_array handle) {
  static auto* const origins = new std::vector<Origin>;
  const std::size_t slot = slot_of(handle);
  if (slot >= origins->size()) origins->resize(slot + 1);
  return (*origins)[slot];
}

const Origin* origin_of(af_array handle) {
  const Origin& origin = origin_slot(handle);
  const bool holds = origin.handle == handle && is_live(origin.parent) &&
                     PEEK(origin.parent)->shape == origin.parent_shape &&
                     PEEK(handle)->shape == shape_of(origin.slices);
  return holds ? &origin : nullptr;
}

void note_origin(af_array handle, af_array parent, const Shape& shape, const Selection& selection) {
  Origin origin{handle, parent, PEEK(parent)->shape, shape, {}};
  for (int a = 0; a < kRank; ++a) {
    if (selection[a].indices) return;
    origin.slices[a] = selection[a].slice;
  }
  if (const Origin* outer = origin_of(parent); outer && shape == origin.parent_shape) {
    const Slices inner = origin.slices;
    origin = *outer;
    origin.handle = handle;
    for (int a = 0; a < kRank; ++a) {
      Slice& whole = origin.slices[a];
      whole = {whole.begin + whole.step * inner[a].begin, whole.step * inner[a].step, inner[a].count};
    }
  }
  origin_slot(handle) = origin;
}

}  // namespace

af_array make_selection_handle(const Array& selected, af_array parent, const Shape& shape, const Selection& selection) {
  const Unstaged unstaged;
  af_array handle = make_handle(unstaged(selected));
  try {
    note_origin(handle, parent, shape, selection);
  } catch (...) {
    release_handle(handle);
    throw;
  }
  return handle;
}

void check_output(af_array handle, Type type, const Shape& shape) {
  const Unstaged unstaged;
  const Array& out = peek(handle, "the output");
  require(out->type == type, AF_ERR_TYPE, "the output has the type ", name_of(out->type), ", not ", name_of(type));
  require(out->shape == shape, AF_ERR_SIZE, "the output has the shape ", out->shape, ", not ", shape);
  settle(out);
  if (const Origin* origin = origin_of(handle)) settle(PEEK(origin->parent));
}

bool is_writable(af_array handle, std::initializer_list<Array> inputs) {
  if (staging) return false;
  const Node& out = *PEEK(handle);
  if (!out.is_load() || out.rearranged || out.refs > 1 || !out.buffer->takes_writes()) return false;
  const auto is_in_the_way = [&](const Array& input) { return input->is_load() && overlap(*input, out); };
  if (out.is_exposed()) return !is_awaited(out) && std::none_of(inputs.begin(), inputs.end(), is_in_the_way);
  const Origin* origin = origin_of(handle);
  const Node* parent = origin ? PEEK(origin->parent).get() : nullptr;
  if (parent && (!parent->is_load() || parent->rearranged || parent->buffer.get() != out.buffer.get())) return false;
  for (const Node* reader = out.buffer->readers; reader; reader = reader->next_reader) {
    const bool may_see = reader == parent && reader->refs == 1;
    if (reader != &out && !may_see && overlap(*reader, out)) return false;
  }
  return true;
}

void write_output(af_array handle, const Array& given) {
  const Unstaged unstaged;
  const Array values = unstaged(given);
  const Origin* origin = origin_of(handle);
  if (!origin || values->elements() == 0 || PEEK(handle)->is_exposed()) return overwrite(handle, values);
  Selection selection;
  for (int a = 0; a < kRank; ++a) selection[a].slice = origin->slices[a];
  const Array write = origin->seen_as == origin->parent_shape ? assign(PEEK(origin->parent), selection, values)
                                                              : assign_flat(PEEK(origin->parent), selection[0], values);
  // A stored parent takes the values in place once the old slice is gone. Any other is stored now, and can then share.
  const bool waits = PEEK(origin->parent)->is_load() && !write->is_exposed();
  rebind(handle, waits ? values : index(reshape(settled(write), origin->seen_as), selection));
  rebind(origin->parent, write);
}

}  // namespace jfire::capi
