#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

namespace twinrack {

/// Reads a short text from left to right. A call that does not find what it asks for consumes nothing.
class Scanner {
public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  static constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

  bool done() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  /// '\0' past the end.
  char peek(std::size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  /// `word` in either letter case.
  bool take(std::string_view word) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    if (!std::ranges::equal(rest_.substr(0, word.size()), word, {}, lower, lower)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }
  /// One of `characters`.
  bool take_any(std::string_view characters) {
    if (done() || std::ranges::find(characters, rest_.front()) == characters.end()) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void skip_any(std::string_view characters) {
    while (take_any(characters)) {
    }
  }
  /// A number of `fewest` to `most` digits; `most` is 9 or less.
  std::optional<int> digits(std::size_t fewest, std::size_t most) {
    int number = 0;
    std::size_t count = 0;
    for (; count < most && is_digit(peek(count)); ++count) number = number * 10 + (rest_[count] - '0');
    if (count < fewest) return std::nullopt;
    rest_.remove_prefix(count);
    return number;
  }

private:
  std::string_view rest_;
};

}  // namespace twinrack
