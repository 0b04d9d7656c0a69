#include "model/base/hostlist.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/core.h>

#include "model/base/text.hpp"

namespace twinrack {
namespace {

constexpr std::size_t longest_name = 255;
/// More would not fit 64 bits.
constexpr std::size_t most_digits = 18;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_separator(char c) { return c == ',' || c == ' ' || c == '\t' || c == '\n'; }

int digits_in(std::uint64_t number) {
  int digits = 1;
  for (; number >= 10; number /= 10) ++digits;
  return digits;
}

void append_number(std::string& out, std::uint64_t number, int width) {
  std::array<char, 20> digits{};
  const std::size_t length = std::to_chars(digits.begin(), digits.end(), number).ptr - digits.begin();
  if (static_cast<int>(length) < width) out.append(width - length, '0');
  out.append(digits.data(), length);
}

void append_numbers(std::string& out, std::uint64_t low, std::uint64_t high, int width) {
  append_number(out, low, width);
  if (high == low) return;
  out += '-';
  append_number(out, high, width);
}

/// Reads the whole list before it makes any name, so that one too long is refused at once.
class Expansion {
public:
  Expansion(std::string_view list, Location where) : list_(list), where_(where) {
    while (!list.empty()) {
      if (is_separator(list.front())) {
        list.remove_prefix(1);
      } else {
        read_pattern(list);
      }
    }
  }

  std::vector<std::string> names() const {
    std::vector<std::string> result;
    result.reserve(count_);
    std::string name;
    for (const Pattern& pattern : patterns_) expand(pattern, name, result);
    return result;
  }

private:
  struct Range {
    std::uint64_t low, high;
    int width;
  };
  /// Text, and the numbers in the brackets that follow it, if any do.
  struct Piece {
    std::string_view text;
    std::vector<Range> ranges;
  };
  using Pattern = std::vector<Piece>;

  [[noreturn]] void fail(std::string_view cause) const {
    constexpr std::size_t most_shown = 60;
    throw InputError(where_, fmt::format("the host list '{}{}' {}", list_.substr(0, most_shown),
                                         list_.size() > most_shown ? "..." : "", cause));
  }

  void check_count(std::uint64_t count) const {
    if (count > max_nodes) fail(fmt::format("names more than {}, which is the limit", counted(max_nodes, "node")));
  }

  Range read_range(std::string_view text) const {
    const std::size_t dash = text.find('-');
    const std::string_view first = text.substr(0, dash);
    const auto low = to_number<std::uint64_t>(first);
    const auto high = dash == std::string_view::npos ? low : to_number<std::uint64_t>(text.substr(dash + 1));
    if (!low || !high || std::max<std::size_t>(first.size(), digits_in(*high)) > most_digits) {
      fail("has something other than numbers in its brackets; write it like n[1-4,7]");
    }
    if (*high < *low) fail("has a range that runs backwards; put the smaller number first");
    return {*low, *high, static_cast<int>(first.size())};
  }

  /// Takes "[1-3,7]" from the front of `rest`, and tells how many numbers it holds.
  std::uint64_t read_brackets(std::string_view& rest, std::vector<Range>& ranges) const {
    const std::size_t close = rest.find_first_of("[]", 1);
    if (rest.front() != '[' || close == std::string_view::npos || rest[close] != ']') {
      fail("has brackets that do not pair up; write it like n[1-4,7]");
    }
    std::uint64_t count = 0;
    for (const std::string_view text : split(rest.substr(1, close - 1), ",")) {
      const Range& range = ranges.emplace_back(read_range(text));
      check_count(count += range.high - range.low + 1);
    }
    if (count == 0) fail("has empty brackets; write it like n[1-4,7]");
    rest.remove_prefix(close + 1);
    return count;
  }

  void read_pattern(std::string_view& rest) {
    Pattern& pattern = patterns_.emplace_back();
    std::uint64_t count = 1;
    std::size_t length = 0;
    while (!rest.empty() && !is_separator(rest.front())) {
      Piece& piece = pattern.emplace_back();
      piece.text = rest.substr(0, rest.find_first_of("[], \t\n"));
      rest.remove_prefix(piece.text.size());
      if (!rest.empty() && !is_separator(rest.front())) check_count(count *= read_brackets(rest, piece.ranges));
      length += piece.text.size() + (piece.ranges.empty() ? 0 : piece.ranges.back().width);
      if (length > longest_name) fail(fmt::format("has a name longer than {} characters", longest_name));
    }
    check_count(count_ += count);
  }

  static void expand(std::span<const Piece> pieces, std::string& name, std::vector<std::string>& names) {
    if (pieces.empty()) {
      names.push_back(name);
      return;
    }
    const std::size_t start = name.size();
    name += pieces.front().text;
    const std::size_t stem = name.size();
    if (pieces.front().ranges.empty()) names.push_back(name);
    for (const Range& range : pieces.front().ranges) {
      for (std::uint64_t number = range.low; number <= range.high; ++number) {
        append_number(name, number, range.width);
        expand(pieces.subspan(1), name, names);
        name.resize(stem);
      }
    }
    name.resize(start);
  }

  std::string_view list_;
  Location where_;
  std::vector<Pattern> patterns_;
  std::uint64_t count_ = 0;
};

/// Takes the digits from the front of `text`, and gives them without their leading zeros.
std::string_view take_digits(std::string_view& text) {
  std::string_view digits = text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(digits.size());
  while (digits.starts_with('0')) digits.remove_prefix(1);
  return digits;
}

}  // namespace

std::vector<std::string> expand_hostlist(std::string_view list, Location where) {
  return Expansion(list, where).names();
}

std::vector<std::string_view> split_hostlist(std::string_view list) {
  std::vector<std::string_view> patterns;
  bool in_brackets = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= list.size(); ++at) {
    if (at == list.size() || (!in_brackets && is_separator(list[at]))) {
      if (at > start) patterns.push_back(list.substr(start, at - start));
      start = at + 1;
    } else if (list[at] == '[' || list[at] == ']') {
      in_brackets = list[at] == '[';
    }
  }
  return patterns;
}

std::string compress_hostlist(std::span<const std::string> names) {
  struct Range {
    int first_node, node_count;
  };
  HostlistPrinter printer;
  for (const std::string& name : names) printer.add(name);
  std::string list;
  printer.append(list, std::array{Range{0, static_cast<int>(names.size())}});
  return list;
}

bool node_name_less(std::string_view a, std::string_view b) {
  std::string_view x = a;
  std::string_view y = b;
  while (!x.empty() && !y.empty()) {
    if (is_digit(x.front()) && is_digit(y.front())) {
      const std::string_view m = take_digits(x);
      const std::string_view n = take_digits(y);
      if (m.size() != n.size()) return m.size() < n.size();
      if (const int order = m.compare(n); order != 0) return order < 0;
    } else if (x.front() != y.front()) {
      return x.front() < y.front();
    } else {
      x.remove_prefix(1);
      y.remove_prefix(1);
    }
  }
  return x.empty() && y.empty() ? a < b : x.empty();
}

void HostlistPrinter::add(std::string_view name) {
  std::size_t digits = 0;
  while (digits < name.size() && is_digit(name[name.size() - 1 - digits])) ++digits;
  if (digits > most_digits) digits = 0;
  const std::string_view prefix = name.substr(0, name.size() - digits);
  const std::uint64_t number = to_number<std::uint64_t>(name.substr(prefix.size())).value_or(0);
  const int width = static_cast<int>(digits);

  int node = 0;
  if (!series_.empty()) {
    Series& last = series_.back();
    node = last.first_node + last.node_count;
    if (last.width > 0 && last.prefix == prefix && last.first_number + last.node_count == number &&
        std::max(last.width, digits_in(number)) == width) {
      ++last.node_count;
      return;
    }
  }
  series_.push_back({std::string(prefix), number, width, node, 1});
}

void HostlistPrinter::extend(std::string& out, Pending& pending, int first_node, int node_count) const {
  if (node_count <= 0) return;
  auto series = std::prev(std::ranges::upper_bound(series_, first_node, {}, &Series::first_node));
  for (; node_count > 0 && series != series_.end(); ++series) {
    const int offset = first_node - series->first_node;
    const int count = std::min(node_count, series->node_count - offset);
    const std::uint64_t low = series->first_number + offset;
    take(out, pending, {&*series, low, low + count - 1});
    first_node += count;
    node_count -= count;
  }
}

void HostlistPrinter::take(std::string& out, Pending& pending, const Pending& next) {
  const Series* const last = pending.series;
  const bool same_prefix = last != nullptr && last->width > 0 && next.series->width > 0 &&
                           (last == next.series || last->prefix == next.series->prefix);
  if (!same_prefix) {
    finish(out, pending);
    if (last != nullptr) out += ',';
    pending = next;
    return;
  }
  if (pending.high + 1 == next.low &&
      (last->width == next.series->width || std::max(last->width, next.series->width) <= digits_in(next.low))) {
    pending.high = next.high;
    return;
  }
  if (!pending.in_brackets) out.append(last->prefix) += '[';
  append_numbers(out, pending.low, pending.high, last->width);
  out += ',';
  pending = next;
  pending.in_brackets = true;
}

void HostlistPrinter::finish(std::string& out, const Pending& pending) {
  if (pending.series == nullptr) return;
  const bool brackets = pending.in_brackets || pending.low != pending.high;
  if (!pending.in_brackets) out += pending.series->prefix;
  if (!pending.in_brackets && brackets) out += '[';
  if (pending.series->width > 0) append_numbers(out, pending.low, pending.high, pending.series->width);
  if (brackets) out += ']';
}

}  // namespace twinrack
