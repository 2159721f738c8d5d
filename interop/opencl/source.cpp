#include "interop/opencl/source.hpp"

#include <set>

#include "core/expr/evaluator.hpp"
#include "interop/opencl/addresses.hpp"
#include "interop/opencl/operations.hpp"

namespace jfire::opencl {
namespace {

constexpr const char* kPrelude = R"(#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define JOINED(a, b) a##b
#define AS(type, x) JOINED(as_, type)(x)
#define BITS (8 * sizeof(U))
#define TOP ((U)1 << (BITS - 1))
static Size position(Size p, Size period, global const long* table) {
  if (period != 0) p = (p % period + period) % period;
  return table ? table[p] : p;
})";

/// A kernel's name for one of its arguments, such as stride3_1 for the stride of source 3 along axis 1. Outputs are
/// numbered after the sources.
struct Name {
  const char* word;
  int source = 0, axis = 0;

  friend std::ostream& operator<<(std::ostream& stream, const Name& name) {
    return stream << name.word << name.source << '_' << name.axis;
  }
};

int count_of(const Pattern& pattern, const Form& form) {
  return pattern.program.source_count + (form.reduces ? 0 : pattern.program.output_count);
}

std::pair<const Source&, Access> source_at(const Pattern& pattern, int s) {
  const int o = s - pattern.program.source_count;
  if (o < 0) return {pattern.program.sources[s], pattern.sources[s]};
  return {pattern.program.outputs[o], pattern.outputs[o]};
}

/// Calls buffer(name, type, address) and number(name, is_wide, value) for each argument.
template <class Buffer, class Number>
void each_argument(const Pattern& pattern, const Form& form, const Job& job, Buffer buffer, Number number) {
  const int rank = form.reduces ? 2 : form.rank;
  for (int a = 0; a < rank; ++a) number(Name{"grid", 0, a}, false, job.grid[a]);
  if (form.reduces) {
    buffer(Name{"out"}, Type(form.result), job.out);
    number(Name{"length"}, false, job.length);
    for (int a = 0; a + 1 < form.rank; ++a) number(Name{"extent", 0, a}, false, pattern.program.shape[a]);
  }
  for (int s = 0; s < count_of(pattern, form); ++s) {
    const auto [source, access] = source_at(pattern, s);
    if (source.kind == Kind::constant || source.kind == Kind::random) {
      number(Name{"low", s}, true, static_cast<Index>(source.value.bits.low));
      if (source.type == c64) number(Name{"high", s}, true, static_cast<Index>(source.value.bits.high));
      if (source.kind == Kind::constant) continue;
    }
    if (source.kind == Kind::load) buffer(Name{"data", s}, source.type, source.data);
    const Index start = source.data ? locate(source.data).offset / width_of(source.type) : 0;
    number(Name{"offset", s}, true, start + source.mapping.offset);
    for (int a = 0; a < kRank; ++a) {
      const Axis& axis = source.mapping.axes[a];
      const Step step = step_of(access, a);
      if (step >= Step::strided) number(Name{"stride", s, a}, false, axis.stride);
      if (step >= Step::shifted) number(Name{"start", s, a}, false, axis.start);
      if (step >= Step::shifted && step != Step::listed) number(Name{"period", s, a}, false, axis.period);
      if (step < Step::listed) continue;
      number(Name{"step", s, a}, false, axis.step);
      buffer(Name{"table", s, a}, s64, axis.table);
    }
  }
}

class Writer {
 public:
  Writer(const Pattern& pattern, const Form& form) : pattern_(pattern), program_(pattern.program), form_(form) {}

  std::string source(const Job& job) {
    head_.line("typedef ", pattern_.narrow ? "int" : "long", " Size;\n", kPrelude);
    parameters(job);
    form_.reduces ? reduce() : store();
    return head_.str() + text_.str();
  }

 private:
  void parameters(const Job& job) {
    const Arguments arguments(pattern_, form_, job);
    Text locals;
    int count = 0;
    text_.line("typedef struct { long at[", arguments.numbers.size(), "]; } Numbers;\nkernel void run(");
    each_argument(
        pattern_, form_, job,
        [&](const Name& name, Type type, const void*) { text_.line("    global ", c_name(type), "* ", name, ","); },
        [&](const Name& name, bool is_wide, Index) {
          locals.line("  const ", is_wide ? "long " : "Size ", name, " = numbers", arguments.numbers_fit() ? "." : "->",
                      "at[", count++, "];");
        });
    text_.add(arguments.numbers_fit() ? "    const Numbers" : "    global const Numbers*", " numbers) {\n",
              locals.str());
  }

  /// Finds the thread's place in the grid, as t0 to t3 and `thread`. Work-groups are rectangles, counted along one
  /// axis.
  void place(int rank) {
    text_.line("  Size group = get_group_id(0);");
    for (int a = 0; a < rank; ++a) {
      const bool is_last = a + 1 == rank;
      text_.add("  const Size side", a, " = ");
      a < 2 ? text_.line("get_local_size(", a, "), own", a, " = get_local_id(", a, ");")
            : text_.line("1, own", a, " = 0;");
      text_.line("  const Size groups", a, " = (", Name{"grid", 0, a}, " - 1) / side", a, " + 1;");
      text_.add("  const Size t", a, " = own", a, " + side", a, " * (group");
      is_last ? text_.line(");") : text_.line(" % groups", a, ");\n  group /= groups", a, ";");
    }
    text_.line("  if (t0 >= grid0_0", rank > 1 ? " || t1 >= grid0_1" : "", ") return;");
    text_.add("  const Size thread = t0");
    for (int a = 1; a < rank; ++a) text_.add(" + ", Name{"grid", 0, a - 1}, " * (t", a);
    text_.line(std::string(rank - 1, ')'), ";");
  }

  /// The name of the function for an operation, which is defined on first use.
  std::string function(Op op, Type code, Type result) {
    std::string name = std::string(info(op).name) + '_' + name_of(code) + '_' + name_of(result);
    if (defined_.insert(name).second) define(head_, name, op, code, result);
    return name;
  }

  /// The offset of a source's element, from `flat` and i0 to i3.
  std::string offset(int s) const {
    const Access access = source_at(pattern_, s).second;
    Text sum;
    sum.add(Name{"offset", s}, " + (", access == kDense ? "flat" : "0");
    for (int a = 0; a < kRank; ++a) {
      const Name start{"start", s, a}, period{"period", s, a}, step{"step", s, a}, table{"table", s, a};
      const std::string i = "i" + std::to_string(a);
      switch (step_of(access, a)) {
        case Step::none:
          continue;
        case Step::unit:
          sum.add(" + ", i);
          continue;
        case Step::strided:
          sum.add(" + ", i);
          break;
        case Step::shifted:
          sum.add(" + (", i, " < ", period, " - ", start, " ? ", i, " + ", start, " : ", i, " - (", period, " - ",
                  start, "))");
          break;
        case Step::tiled:
          sum.add(" + (Size)(((long)", start, " + ", i, ") % ", period, ")");
          break;
        case Step::listed:
          sum.add(" + (Size)", table, "[", start, " + ", step, " * ", i, "]");
          break;
        case Step::any:
          sum.add(" + position(", start, " + ", step, " * ", i, ", ", period, ", ", table, ")");
      }
      sum.add(" * ", Name{"stride", s, a});
    }
    return sum.str() + ')';
  }

  void fetch(int s) {
    const Source& source = program_.sources[s];
    const Name low{"low", s};
    if (source.kind == Kind::load) return text_.add(Name{"data", s}, "[", offset(s), "]");
    if (source.kind == Kind::index) return text_.add(offset(s));
    if (source.kind == Kind::constant) {
      if (source.type == c64) return text_.add("as_double2((long2)(", low, ", ", Name{"high", s}, "))");
      return text_.add("as_", c_name(source.type), "((", c_name(unsigned_of_width(width_of(source.type))), ")", low,
                       ")");
    }
    const std::string draw = "draw_" + std::to_string(static_cast<int>(source.generator));
    if (defined_.insert(draw).second) define(head_, source.generator);
    if (source.type == u32) return text_.add(draw, "(", low, ", ", offset(s), ")");
    text_.add(draw, "(", low, ", 2 * (", offset(s), ")) | (ulong)", draw, "(", low, ", 2 * (", offset(s),
              ") + 1) << 32");
  }

  /// Computes one element. Register r then holds v<values_[r]>.
  void compute() {
    for (int s = 0; s < program_.source_count; ++s) {
      text_.add("  const ", c_name(program_.sources[s].type), " v", values_[s] = s, " = ");
      fetch(s);
      text_.line(";");
    }
    for (int i = 0; i < program_.instruction_count; ++i) {
      const Instruction& it = program_.instructions[i];
      text_.line("  const ", c_name(Type(it.result)), " v", program_.source_count + i, " = ",
                 function(it.op, Type(it.type), Type(it.result)), "(v", values_[it.in[0]], ", v", values_[it.in[1]],
                 ", v", values_[it.in[2]], ");");
      values_[it.out] = program_.source_count + i;
    }
  }

  void store() {
    place(form_.rank);
    text_.line("  const Size flat = thread;");
    for (int a = 0; a < form_.rank; ++a) text_.line("  const Size i", a, " = t", a, ";");
    compute();
    for (int o = 0; o < program_.output_count; ++o) {
      const int s = program_.source_count + o;
      for (int a = 0; a < kRank; ++a) {
        if (step_of(pattern_.outputs[o], a) != Step::listed) continue;
        text_.line("  if (", Name{"table", s, a}, "[i", a, "] < 0) return;");
      }
      text_.line("  ", Name{"data", s}, "[", offset(s), "] = v", values_[program_.results[o]], ";");
    }
    text_.line("}");
  }

  void reduce() {
    const auto total = Type(form_.accumulator);
    const std::string fold = function(form_.op, code_type(form_.op, total), total);
    const bool is_short = program_.source_count + program_.instruction_count <= 8;
    place(2);
    text_.line("  ", c_name(total), " total = 0;\n", is_short ? "#pragma unroll" : "");
    text_.line("  for (int term = 0; term < ", kTerms, "; ++term) {");
    text_.line("  if (term > 0 && (long)term * grid0_0 >= length0_0 - t0) continue;");
    text_.line("  const Size flat = t0 + term * grid0_0 + t1 * length0_0;\n  Size rest = flat;");
    for (int a = 0; a + 1 < form_.rank; ++a) {
      text_.line("  const Size i", a, " = rest % ", Name{"extent", 0, a}, ";\n  rest /= ", Name{"extent", 0, a}, ";");
    }
    text_.line("  const Size i", form_.rank - 1, " = rest;");
    compute();
    const auto cast = [&](Type from, Type to, const std::string& value) {
      return function(Op::cast, from, to) + '(' + value + ", 0, 0)";
    };
    text_.line("  const ", c_name(total),
               " value = ", cast(program_.type(), total, 'v' + std::to_string(values_[program_.results[0]])), ";");
    // A sum begins with 0, as the host's does, so that one of negative zeros is positive.
    text_.line("  total = ", form_.op == Op::add ? "" : "term == 0 ? value : ", fold, "(total, value, value);\n  }");
    text_.line("  out0_0[thread] = ", cast(total, Type(form_.result), "total"), ";\n}");
  }

  const Pattern& pattern_;
  const Program& program_;
  const Form& form_;
  Text head_, text_;
  std::set<std::string> defined_;
  int values_[kMaxNodes];
};

}  // namespace

Arguments::Arguments(const Pattern& pattern, const Form& form, const Job& job) {
  numbers.reserve(kMost);
  each_argument(
      pattern, form, job, [&](const Name&, Type, const void* address) { buffers.push_back(address); },
      [&](const Name&, bool, Index value) { numbers.push_back(value); });
}

std::string source_of(const Pattern& pattern, const Form& form, const Job& job) {
  return Writer(pattern, form).source(job);
}

}  // namespace jfire::opencl
