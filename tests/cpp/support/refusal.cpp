#include "refusal.hpp"

namespace jfire::test {

std::vector<std::vector<char>> Refusal::inputs() const {
  return {read<char>(matrix), read<char>(taller), read<char>(keys), read<char>(complex), read<char>(mask)};
}

testing::AssertionResult Refusal::is_refused(af_err code, const std::string& source,
                                             const std::function<af_err()>& attempt, std::vector<std::string> words) {
  out = second_out = this;
  number = kUnwritten;
  const auto before = inputs();
  const size_t locked = pool().locked_buffers;

  const af_err actual = attempt();
  const std::string message = last_error();

  auto failure = testing::AssertionFailure() << source << " gave " << actual << " \"" << message << "\": ";
  if (actual != code) return failure << "the code should be " << code;
  words.push_back(source.substr(0, source.find('(')));
  for (const std::string& word : words) {
    if (message.find(word) == std::string::npos) return failure << "the message lacks \"" << word << '"';
  }
  if (out != this || second_out != this || number != kUnwritten) return failure << "an output was written";
  if (pool().locked_buffers != locked) return failure << "a buffer leaked";
  if (inputs() != before) return failure << "an input changed";
  return testing::AssertionSuccess();
}

}  // namespace jfire::test
