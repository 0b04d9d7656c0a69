#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "model/formats/text_file.hpp"

namespace twinrack {

/// A place in a text, from which lines are taken.
struct Lines {
  std::string_view rest;
  int number = 0;  ///< Of the line taken last.

  bool done() const { return rest.empty(); }
  std::string_view take() {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    ++number;
    return line;
  }
};

/// Goes through a log of any size, and holds only the part that it has come to.
class LogLines {
public:
  /// `start` lies in the file's text, and runs to its end.
  LogLines(const TextFile& file, Lines start);

  /// Reads on if need be, which ends the life of all lines taken before.
  bool done() {
    if (!is_last_part_ && at_hand.rest.size() < lookahead) read_on();
    return at_hand.done();
  }
  /// As it comes, whatever its lines. Empty at the end. A log is read either with this or by lines.
  std::string_view take_part();
  /// Whether the line taken last ended the file with no line end.
  bool ends_mid_line() const { return is_last_part_ && at_hand.done() && !unread_.empty() && unread_.back() != '\n'; }
  /// From 0 to 1, or 1 if it is not known.
  double share_read() const;

  /// Whole lines: `lookahead` bytes or more, unless the file ends first.
  Lines at_hand;

private:
  static constexpr std::size_t lookahead = 256U << 10U;

  void read_on();

  const TextFile& file_;
  std::string buffer_;
  std::string_view unread_;  ///< From the last reading on: what was at hand then, and the start of the next line.
  std::uint64_t bytes_read_;
  bool is_last_part_;
};

}  // namespace twinrack
