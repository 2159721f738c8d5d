// What NVRTC compiles beside the few generated lines of a program: the Code and the Team of the portable kernels.
#pragma once

#include "core/expr/access.hpp"
#include "core/expr/portable/folds.hpp"
#include "core/expr/portable/stores.hpp"

namespace jfire::cuda {

using portable::Form;
using portable::Job;
using portable::Place;

/// Moves in one instruction, also where T is complex.
template <class T>
struct alignas(sizeof(T)) Whole {
  T value;
};

/// The launch has moved the source's address by its mapping's offset.
template <int type, Access access, class Size>
auto& element(const Source& source, const Place<Size>& place) {
  using T = Whole<CppType<Type(type)>>;
  return reinterpret_cast<T*>(source.data)[offset_of<access>(source, place)];
}

template <Kind kind, int type, Generator generator, Access access, class Size>
auto fetch(const Source& source, const Place<Size>& place) {
  using T = CppType<Type(type)>;
  if constexpr (kind == Kind::constant) {
    return *reinterpret_cast<const T*>(&source.value);
  } else if constexpr (kind == Kind::load) {
    const Whole<T> loaded = element<type, access>(source, place);
    return loaded.value;
  } else if constexpr (kind == Kind::index) {
    return static_cast<T>(source.mapping.offset + offset_of<access>(source, place));
  } else {
    return portable::draw<T>(source, generator, offset_of<access>(source, place), access == kDense ? place.lag : 0);
  }
}

/// A register's value as the type that its reader expects, which may differ in sign.
template <int type, class From>
auto as(From value) {
  using T = CppType<Type(type)>;
  if constexpr (std::is_same_v<T, From>) {
    return value;
  } else {
    static_assert(sizeof(T) == sizeof(From) && !std::is_floating_point_v<T>);
    return static_cast<T>(value);
  }
}

template <Op op, int code, int result, class A, class B, class C>
auto step(A a, B b, C c) {
  if constexpr (op == Op::select) {
    return is_nonzero(a) ? as<result>(b) : as<result>(c);
  } else if constexpr (op == Op::cast) {
    return convert<CppType<Type(result)>>(as<code>(a));
  } else {
    return as<result>(Row<op>::apply(as<code>(a), as<code>(b)));
  }
}

template <Access access, class Size>
bool is_overwritten(const Source& output, const Place<Size>& place) {
  const auto along = [&](int a) {
    return step_of(access, a) == Step::listed && portable::is_overwritten(output.mapping.axes[a], place.at[a]);
  };
  return along(0) || along(1) || along(2) || along(3);
}

/// Completes the generated part: `Size`, `Values`, `kBatch`, `kFold`, `form`, `at` and `put`.
template <class Generated>
struct Compiled : Generated {
  using typename Generated::Values;
  using Total = CppType<Type(Generated::form().accumulator)>;
  using Result = CppType<Type(Generated::form().result)>;

  Index first(const Values& values) const { return convert<Index>(values.v0); }
  Index second(const Values& values) const { return convert<Index>(values.v1); }
  Result payload(const Values& values) const { return values.v1; }

  Total identity(const Job& job) const { return *reinterpret_cast<const Total*>(&job.identity); }
  Total term(const Values& values) const { return convert<Total>(values.v0); }
  Total fold(Total a, Total b) const { return step<Generated::form().op, Generated::kFold, type_of<Total>>(a, b, a); }
  Result finish(Total total) const { return convert<Result>(total); }
  Total read(const void* totals, Index i) const { return static_cast<const Total*>(totals)[i]; }
  void write(void* out, Index i, Result value) const { static_cast<Whole<Result>*>(out)[i] = {value}; }

  static constexpr int kSharedBytes = portable::shared_bytes(Generated::form().kernel, sizeof(Total), sizeof(Result));
};

struct Team {
  unsigned number;
  char* shared;

  template <class T>
  using Own = portable::OneThread<T>;

  template <class Body>
  void each(const Body& body) const {
    last(body);
    __syncthreads();
  }
  template <class Body>
  void last(const Body& body) const {
    __builtin_assume(threadIdx.x < portable::kTeam);
    body(threadIdx.x);
  }

  void add(std::uint32_t* total, std::uint32_t value) const { atomicAdd(total, value); }
  void add(std::uint64_t* total, std::uint64_t value) const {
    atomicAdd(reinterpret_cast<unsigned long long*>(total), value);
  }
};

}  // namespace jfire::cuda
