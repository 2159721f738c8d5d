// Bad arguments give ArrayFire's error code and a message naming the cause, and change nothing.
#include <thread>

#include "../support/refusal.hpp"

namespace jfire::test {
namespace {

using BadInput = Refusal;

TEST_F(BadInput, ShapesThatDoNotMatch) {
  EXPECT_REFUSED(AF_ERR_SIZE, af_add(&out, matrix, taller, true), "17", "23");
  EXPECT_REFUSED(AF_ERR_SIZE, af_lt(&out, matrix + 1, taller + 1, false), "17", "23");
  EXPECT_REFUSED(AF_ERR_SIZE, af_clamp(&out, matrix, matrix, taller, true), "17", "23");
  EXPECT_REFUSED(AF_ERR_SIZE, af_select(&out, mask, matrix, taller), "17", "23");
  EXPECT_REFUSED(AF_ERR_SIZE, af_replace(matrix, mask, taller), "17", "23");
  EXPECT_REFUSED(AF_ERR_SIZE, af_join(&out, 1, matrix, taller), "17", "23");
  EXPECT_REFUSED(AF_ERR_SIZE, af_moddims(&out, matrix, 2, Shape(19, 10).data()), "17", "19");
}

TEST_F(BadInput, TypesWithoutTheOperation) {
  EXPECT_REFUSED(AF_ERR_TYPE, af_bitand(&out, matrix, matrix, false), "f32");
  EXPECT_REFUSED(AF_ERR_TYPE, af_cast(&out, complex, f32), "c32");
  EXPECT_REFUSED(AF_ERR_TYPE, af_randn(&out, 1, Shape(3).data(), s32), "s32");
  EXPECT_REFUSED(AF_ERR_ARG, af_lookup(&out, matrix, constant(1, 3, c32), 0), "c32");
}

TEST_F(BadInput, NumbersThatNameNoType) {
  const auto unknown = static_cast<af_dtype>(15);
  EXPECT_REFUSED(AF_ERR_TYPE, af_constant(&out, 1, 1, Shape(3).data(), unknown), "15");
  EXPECT_REFUSED(AF_ERR_TYPE, af_create_handle(&out, 1, Shape(3).data(), unknown), "15");
  EXPECT_REFUSED(AF_ERR_TYPE, af_cast(&out, matrix, unknown), "15");
}

TEST_F(BadInput, AxesOutOfRange) {
  EXPECT_REFUSED(AF_ERR_ARG, af_sum(&out, matrix, 4), "4");
  EXPECT_REFUSED(AF_ERR_ARG, af_max(&out, matrix, -2), "-2");
  EXPECT_REFUSED(AF_ERR_ARG, af_join(&out, 5, matrix, matrix), "5");
  EXPECT_REFUSED(AF_ERR_ARG, af_lookup(&out, matrix, keys, 6), "6");
  EXPECT_REFUSED(AF_ERR_SIZE, af_reorder(&out, matrix, 0, 0, 2, 3), "0");
}

TEST_F(BadInput, SequencesOutOfRange) {
  const auto rows = [](af_seq first) { return Slices{first, af_span}; };
  EXPECT_REFUSED(AF_ERR_SIZE, af_index(&out, matrix, 2, rows(seq(0, 29)).data()), "29", "17");
  EXPECT_REFUSED(AF_ERR_SIZE, af_index(&out, matrix, 2, rows(only(17)).data()), "17");
  EXPECT_REFUSED(AF_ERR_SIZE, af_index(&out, matrix, 2, rows({0, 1e300, 1}).data()), "17");
  EXPECT_REFUSED(AF_ERR_ARG, af_index(&out, matrix, 2, rows({0, kNaN, 1}).data()), "");
  EXPECT_REFUSED(AF_ERR_ARG, af_index(&out, matrix, 5, Slices(5, af_span).data()), "5");
  EXPECT_REFUSED(AF_ERR_SIZE, af_assign_seq(&out, matrix, 2, rows(seq(0, 22)).data(), taller), "22", "17");
}

TEST_F(BadInput, ASourceThatDoesNotFitLeavesTheTarget) {
  const Slices rows = {seq(0, 12), af_span};
  EXPECT_REFUSED(AF_ERR_SIZE, af_assign_seq(&out, matrix, 2, rows.data(), taller), "13", "23");
  EXPECT_REFUSED(AF_ERR_SIZE, af_assign_seq(matrix.address(), matrix, 2, rows.data(), taller), "13", "23");
}

TEST_F(BadInput, WritingMoreBytesThanTheArrayHas) {
  const std::vector<char> data(4001);
  EXPECT_REFUSED(AF_ERR_SIZE, af_write_array(matrix, data.data(), data.size(), afHost), "4001");
}

TEST_F(BadInput, NullPointers) {
  const Shape shape(3);
  EXPECT_REFUSED(AF_ERR_ARG, af_add(nullptr, matrix, matrix, false), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_sum(nullptr, matrix, 0), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_randu(nullptr, 1, shape.data(), f32), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_create_array(&out, nullptr, 1, shape.data(), f32), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_constant(&out, 1, 1, nullptr, f32), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_get_data_ptr(nullptr, matrix), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_get_elements(nullptr, matrix), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_write_array(matrix, nullptr, 4, afHost), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_index(&out, matrix, 1, nullptr), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_assign_gen(&out, matrix, 1, nullptr, matrix), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_join_many(&out, 0, 2, nullptr), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_eval_multiple(2, nullptr), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_sum_all(nullptr, &number, matrix), "null");
}

TEST_F(BadInput, ReleasedHandles) {
  af_array released = column({1});
  af_array both[] = {matrix, released};
  EXPECT_REFUSED(AF_ERR_ARG, af_release_array(released), "handle");
  EXPECT_REFUSED(AF_ERR_ARG, af_add(&out, matrix, released, true), "handle");
  EXPECT_REFUSED(AF_ERR_ARG, af_join_many(&out, 0, 2, both), "handle");
  EXPECT_REFUSED(AF_ERR_ARG, af_eval_multiple(2, both), "handle");
  EXPECT_REFUSED(AF_ERR_ARG, af_get_scalar(&number, released), "handle");
}

TEST_F(BadInput, HandlesOfAnotherKind) {
  af_random_engine engine = query(af_create_random_engine, AF_RANDOM_ENGINE_DEFAULT, 1);
  EXPECT_REFUSED(AF_ERR_ARG, af_sin(&out, engine), "handle");
  EXPECT_REFUSED(AF_ERR_ARG, af_random_uniform(&out, 1, Shape(3).data(), f32, matrix), "engine");
  check(af_release_random_engine(engine));
  EXPECT_REFUSED(AF_ERR_ARG, af_release_random_engine(engine), "engine");
}

TEST_F(BadInput, ExtentsThatNoArrayHas) {
  constexpr dim_t kHuge = dim_t{1} << 40;
  EXPECT_REFUSED(AF_ERR_SIZE, af_constant(&out, 1, 2, Shape(3, -19).data(), f32), "-19");
  EXPECT_REFUSED(AF_ERR_SIZE, af_constant(&out, 1, 2, Shape(kHuge, kHuge).data(), f32), "1099511627776");
  EXPECT_REFUSED(AF_ERR_SIZE, af_tile(&out, matrix, 1U << 31, 1U << 31, 1U << 31, 1), "");
  EXPECT_REFUSED(AF_ERR_SIZE, af_add(&out, constant(1, kHuge), constant(1, {1, kHuge}), true), "1099511627776");
}

TEST_F(BadInput, DevicesAndBackEndsThatAreNotThere) {
  EXPECT_REFUSED(AF_ERR_ARG, af_set_device(99), "99");
  EXPECT_NE(af_set_backend(AF_BACKEND_ONEAPI), AF_SUCCESS);
  EXPECT_EQ(values(column({1}) + 1), Values{2});
}

TEST(ImpossibleSize, FailsAndLeavesTheLibraryUsable) {
  const size_t locked = pool().locked_buffers;
  const Shape shape(1'000'000'000, 1'000'000'000);
  for (const auto source : {+[](const Shape& s) { return randu(s); }, +[](const Shape& s) { return range(s) + 1; }}) {
    try {
      evaluated(source(shape));
      ADD_FAILURE() << "4 exabytes were allocated";
    } catch (const Failure& failure) {
      EXPECT_EQ(failure.code, AF_ERR_NO_MEM) << failure.what();
    }
    EXPECT_EQ(pool().locked_buffers, locked);
    EXPECT_EQ(values(range(3) + 1), (Values{1, 2, 3}));
  }
}

TEST_F(BadInput, EachThreadHasItsOwnMessage) {
  ASSERT_EQ(af_add(&out, matrix, taller, true), AF_ERR_SIZE);
  std::thread([&] {
    EXPECT_EQ(last_error(), "");
    EXPECT_EQ(af_sum(&out, matrix, 4), AF_ERR_ARG);
  }).join();
  EXPECT_NE(last_error().find("af_add"), std::string::npos);
}

TEST(Printing, LeavesNoBufferLocked) {
  const size_t locked = pool().locked_buffers;
  char* text = query(af_array_to_string, "view", slice(randu({5, 5}) + 1, {seq(3, 1, -1), af_span}), 4, true);
  EXPECT_NE(std::string(text).find("view"), std::string::npos);
  check(af_free_host(text));
  EXPECT_EQ(pool().locked_buffers, locked);
}

}  // namespace
}  // namespace jfire::test
