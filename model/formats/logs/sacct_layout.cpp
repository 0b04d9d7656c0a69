#include "model/formats/logs/sacct_layout.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <boost/endian/conversion.hpp>

#include "model/base/calendar.hpp"
#include "model/base/scanner.hpp"
#include "model/base/text.hpp"
#include "model/formats/logs/log_builder.hpp"
#include "model/formats/logs/sacct_dates.hpp"
#include "model/formats/logs/sacct_values.hpp"

namespace twinrack::sacct {
namespace {

using namespace std::string_view_literals;

constexpr int lines_searched = 50;
constexpr std::size_t longest_line_searched = 1U << 16U;

/// Calls `visit(line, what_follows)` for the first lines that are not blank.
template <class Visit>
void for_first_lines(std::string_view text, Visit visit) {
  int seen = 0;
  for (Lines lines{text}; !lines.done() && seen < lines_searched;) {
    const std::string_view line = lines.take();
    if (trimmed(line).empty()) continue;
    ++seen;
    if (line.size() <= longest_line_searched) visit(line, lines);
  }
}

/// How often each run of punctuation stands between two words.
void count_gaps(std::string_view line, std::map<std::string, int>& counts) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const auto* at = std::ranges::find_if(line, in_word);
  while ((at = std::find_if_not(at, line.end(), in_word)) != line.end()) {
    const auto* const next_word = std::find_if(at, line.end(), in_word);
    std::string gap(at, next_word);
    std::erase_if(gap, [](char c) { return c == ' ' || c == '"'; });
    if (!gap.empty() && next_word != line.end()) ++counts[gap];
    at = next_word;
  }
}

std::string delimiter_of_header(std::string_view line) {
  std::map<std::string, int> counts;
  count_gaps(line, counts);
  const auto rank = [](const auto& gap) { return std::pair(gap.second, -static_cast<int>(gap.first.size())); };
  return counts.empty() ? " " : std::ranges::max_element(counts, {}, rank)->first;
}

/// Every delimiter that the first rows suggest, the usual ones first.
std::vector<std::string> possible_delimiters(std::string_view text) {
  std::map<std::string, int> counts;
  for_first_lines(text, [&](std::string_view line, Lines) { count_gaps(line, counts); });
  std::vector<std::string> delimiters{"|", "\t", ";", ",", " "};
  constexpr std::size_t most_tried = 40;
  for (const auto& [gap, count] : counts) {
    if (gap.size() <= 4 && gap != "-" && gap != ":" && delimiters.size() < most_tried) delimiters.push_back(gap);
  }
  return delimiters;
}

/// Takes the widths from the row of dashes that sacct prints below a fixed-width header.
void read_ruler(Layout& layout) {
  Lines lines = layout.body;
  std::string_view ruler;
  while (!lines.done() && trimmed(ruler).empty()) ruler = lines.take();
  if (!trimmed(ruler).starts_with('-') || ruler.find_first_not_of("- ") != npos) return;
  for (const std::string_view dashes : twinrack::split(ruler, " ")) {
    layout.cell_ends.push_back(dashes.data() + dashes.size() - ruler.data());
  }
  layout.body = lines;
}

Layout layout_if_header(std::string_view line, Lines following) {
  Layout layout{.delimiter = delimiter_of_header(line), .header = line, .body = following};
  read_ruler(layout);
  if (!layout.cell_ends.empty()) layout.delimiter = " ";
  Cells names;
  layout.split(line, names);
  for (std::string_view name : names) {
    if (!name.empty() && Scanner::is_digit(name.front())) return {};
    layout.columns.push_back(column_named(name));
  }
  return layout;
}

/// 0 unless some column is particular to jobs: sacctmgr's tables have User, Account and Partition too.
std::ptrdiff_t known_columns(const Layout& layout) {
  using enum Column;
  const ColumnSet present = layout.present();
  if (!present.has_any(JobId, JobIdRaw, JobName, Submit, Elapsed, ElapsedRaw, NCpus, ReqCpus)) return 0;
  const auto known = std::ranges::count_if(layout.columns, is_used);
  return known > 1 || present.has_any(JobId, JobIdRaw) ? known : 0;
}

/// How well the first rows suit a layout: ids, dates and states where they belong, and the right number of cells.
int suitability(const Layout& layout) {
  int score = 0, exact_rows = 0;
  Cells cells;
  std::deque<std::string> storage;
  for_first_lines(layout.body.rest, [&](std::string_view line, Lines) {
    layout.split_quoted(line, cells, storage);
    if (cells.size() < layout.columns.size()) return;
    exact_rows += cells.size() == layout.columns.size() ? 1 : 0;
    for (std::size_t i = 0; i < layout.columns.size(); ++i) {
      const Column column = layout.columns[i];
      if (column == Column::Unnamed) score += cells.size() == i + 1 && cells[i].empty() ? 0 : -2;
      if (column == Column::JobId && parse_record_id(trimmed(cells[i]))) score += 4;
      if (column == Column::Submit && parse_date(trimmed(cells[i])).readable()) score += 4;
      if (column == Column::State && parse_state(trimmed(cells[i]))) score += 4;
    }
  });
  const bool checked = layout.present().has_any(Column::JobId, Column::Submit, Column::State);
  // Only commas and spaces occur inside the values of every row.
  if (exact_rows == 0 && layout.delimiter != "," && layout.delimiter != " ") return 0;
  return score == 0 && checked ? 0 : score + exact_rows;
}

/// Where the quote that closes a cell opened at `open` stands, if the cell ends there too.
std::size_t closing_quote(std::string_view line, std::size_t open, std::string_view delimiter) {
  std::size_t at = line.find('"', open + 1);
  while (at != npos && line.substr(at).starts_with("\"\"")) at = line.find('"', at + 2);
  if (at == npos) return npos;
  const std::string_view after = line.substr(std::min(line.find_first_not_of(' ', at + 1), line.size()));
  return after.empty() || after.starts_with(delimiter) ? at : npos;
}

/// Cells are too short for memchr to pay, so this looks at eight bytes at a time.
void split_short_line(std::string_view line, char delimiter, Cells& cells) {
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101U;
  constexpr std::uint64_t low_bits = ones * 0x7F;
  const char* begin = line.data();
  const char* const end = begin + line.size();
  const auto cut_at = [&](const char* at) {
    cells.emplace_back(begin, at - begin);
    begin = at + 1;
  };
  const char* at = begin;
  for (; end - at >= 8; at += 8) {
    const std::uint64_t word = boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(at)) ^
                               (ones * static_cast<unsigned char>(delimiter));
    // The top bit of each byte that is zero.
    for (std::uint64_t found = ~(((word & low_bits) + low_bits) | word | low_bits); found != 0; found &= found - 1)
      cut_at(at + std::countr_zero(found) / 8);
  }
  for (; at != end; ++at) {
    if (*at == delimiter) cut_at(at);
  }
  cells.emplace_back(begin, end - begin);
}

}  // namespace

ColumnSet Layout::present() const {
  ColumnSet set;
  for (const Column column : columns) set.add(column);
  return set;
}

std::string Layout::description() const {
  if (!cell_ends.empty()) return "sacct, fixed width";
  if (delimiter == "|") return columns.back() == Column::Unnamed ? "sacct -p" : "sacct -P";
  return "sacct, separated by " + (delimiter == "\t" ? "tabs" : delimiter == " " ? "spaces" : quoted_value(delimiter));
}

bool Layout::may_be_resaved() const {
  return delimiter == "," || delimiter == ";" || delimiter == "\t" || header.find('"') != npos;
}

void Layout::split(std::string_view line, Cells& cells) const {
  cells.clear();
  if (!cell_ends.empty()) {
    // A value that is wider than its column pushes the rest of the line along.
    std::size_t begin = 0, shift = 0;
    for (const std::size_t end : cell_ends) {
      while (end + shift < line.size() && line[end + shift] != ' ') ++shift;
      cells.push_back(trimmed(line.substr(std::min(begin, line.size()), end + shift - begin)));
      begin = end + shift;
    }
  } else if (delimiter == " "sv) {
    cells = twinrack::split(line.substr(0, longest_line_searched), " ");
  } else if (delimiter.size() == 1 && line.size() < max_cells) {
    split_short_line(line, delimiter.front(), cells);
  } else {
    for (std::size_t end = 0; end != npos && cells.size() < max_cells;) {
      end = line.find(delimiter);
      cells.push_back(line.substr(0, end));
      if (end != npos) line.remove_prefix(end + delimiter.size());
    }
  }
}

void Layout::split_quoted(std::string_view line, Cells& cells, std::deque<std::string>& storage) const {
  if (delimiter == " ") return split(line, cells);
  cells.clear();
  storage.clear();
  for (std::size_t end = 0; end != npos && cells.size() < max_cells;) {
    const std::size_t open = line.find_first_not_of(' ');
    const std::size_t close = open != npos && line[open] == '"' ? closing_quote(line, open, delimiter) : npos;
    end = line.find(delimiter, close == npos ? 0 : close);
    std::string_view cell = close == npos ? line.substr(0, end) : line.substr(open + 1, close - open - 1);
    if (close != npos && cell.find('"') != npos) {
      cell = storage.emplace_back(boost::replace_all_copy(std::string(cell), "\"\"", "\""));
    }
    cells.push_back(cell);
    if (end != npos) line.remove_prefix(end + delimiter.size());
  }
}

std::optional<Layout> layout_from_header(std::string_view text) {
  std::optional<Layout> best;
  std::ptrdiff_t most_known = 0;
  for_first_lines(text, [&](std::string_view line, Lines following) {
    Layout layout = layout_if_header(line, following);
    if (const auto known = known_columns(layout); known > most_known) {
      most_known = known;
      best = std::move(layout);
    }
  });
  return best;
}

std::optional<Layout> layout_from_names(std::string_view text, const std::vector<std::string>& names) {
  Layout layout{.body = {text}};
  for (const std::string& name : names) layout.columns.push_back(column_named(name));
  std::optional<Layout> best;
  int best_score = 0;
  for (const std::string& delimiter : possible_delimiters(text)) {
    layout.delimiter = delimiter;
    Layout with_last_delimiter = layout;
    with_last_delimiter.columns.push_back(Column::Unnamed);
    for (const Layout* candidate : {&layout, &with_last_delimiter}) {
      if (const int score = suitability(*candidate); score > best_score) {
        best_score = score;
        best = *candidate;
      }
    }
  }
  return best;
}

std::optional<std::size_t> cells_in_headerless_row(std::string_view text) {
  std::optional<std::size_t> count;
  Cells cells;
  for (const std::string& delimiter : possible_delimiters(text)) {
    std::size_t cells_above = 0;
    for_first_lines(text, [&, layout = Layout{.delimiter = delimiter}](std::string_view line, Lines) {
      layout.split(line, cells);
      // Below a line of the same shape that is no record, the table has a header of some other program's.
      if (count || std::exchange(cells_above, cells.size()) == cells.size()) return;
      const auto is_id = [](std::string_view cell) { return parse_record_id(cell) || is_step_id(cell); };
      const auto is_state_or_date = [](std::string_view cell) {
        return (cell.size() > 3 && parse_state(cell) && cell[1] <= 'Z') || (cell.size() == 19 && parse_iso_date(cell));
      };
      if (cells.size() > 2 && std::ranges::any_of(cells, is_id) && std::ranges::any_of(cells, is_state_or_date)) {
        count = cells.size();
      }
    });
  }
  return count;
}

}  // namespace twinrack::sacct
