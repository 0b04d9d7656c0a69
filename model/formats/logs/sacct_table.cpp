#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/core.h>

#include "model/base/scanner.hpp"
#include "model/base/text.hpp"
#include "model/formats/logs/sacct.hpp"
#include "model/formats/logs/sacct_alignment.hpp"
#include "model/formats/logs/sacct_dates.hpp"
#include "model/formats/logs/sacct_jobs.hpp"

namespace twinrack::sacct {
namespace {

using enum Column;
constexpr int most_lines_in_a_row = 1'000;

bool starts_with_digit(std::string_view text) { return Scanner::is_digit(Scanner(text).peek()); }

bool takes_any_text(Column column) { return column == JobName || column == Prose; }

/// Cuts the body of a table into rows, mending those that a delimiter or a line break inside a value has upset.
class TableReader {
public:
  TableReader(const TextFile& file, const Layout& layout, bool day_first)
      : layout_(layout),
        present_(layout.present()),
        may_be_resaved_(layout.may_be_resaved()),
        text_(file, layout.body),
        jobs_(file, text_, layout.description(), present_, day_first),
        aligner_(layout),
        width_(layout.columns.size()) {
    while (width_ > 1 && layout.columns[width_ - 1] == Unnamed) --width_;
    for (std::size_t i = 0; i < width_; ++i) {
      if (is_used(layout.columns[i])) used_.push_back(i);
    }
    while (!text_.done()) read_line(lines_.take());
  }

  const DateReading& dates() const { return jobs_.dates(); }

  JobLog finish() && {
    for (const Column column : {AllocTres, ReqTres, Constraints}) {
      if (!cut_off_.has_any(column)) continue;
      jobs_.builder().note(fmt::format("{} is ignored where it is cut off with '+'; use sacct -P", name_of(column)));
    }
    if (cut_off_.has_any(Partition)) jobs_.forbid_replay("its fixed width cuts the names in Partition off with '+'");
    return std::move(jobs_).finish();
  }

private:
  void read_line(std::string_view line) {
    row_.line = lines_.number;
    if (is_plain_step(line)) return jobs_.count_step();
    if (std::ranges::none_of(line, [](unsigned char c) { return std::isalnum(c) != 0; })) return;
    if (trimmed(line) == trimmed(layout_.header)) return jobs_.begin_another_dump();
    line = unwrapped(line);
    const bool whole =
        (join_quoted_lines(line) || cut_into_columns(line) || join_following_lines(line) || may_be_short()) &&
        !lacks_last_width(line);
    fill_row();
    if (!whole || !is_record()) return report_broken(line);
    jobs_.add(row_);
    if (mended_) learned_ = jobs_.builder().log().workload.jobs.size();
    if (text_.ends_mid_line()) note_last_value();
  }

  /// Most rows of a full listing are steps, and are only counted.
  bool is_plain_step(std::string_view line) const {
    constexpr std::size_t longest_id = 32;
    if (layout_.columns.front() != JobId || layout_.delimiter.size() > 1) return false;
    const char delimiter = layout_.delimiter.front();
    return is_step_id(line.substr(0, longest_id).substr(0, line.find(delimiter))) &&
           std::ranges::count(line, delimiter) + 1 == std::ssize(layout_.columns);
  }

  /// Fixed width gives every line all its cells, even one that stops early.
  bool lacks_last_width(std::string_view line) const {
    const std::vector<std::size_t>& ends = layout_.cell_ends;
    return text_.ends_mid_line() && ends.size() > 1 && line.size() < ends[ends.size() - 2];
  }

  /// An editor may drop the last line end too, so the row is kept. A state or a full date shows that it is whole.
  void note_last_value() {
    const Column column = layout_.columns.back();
    const std::string_view value = row_[column];
    const bool is_full_date = value.size() >= 19 && parse_date(value).readable();
    if (!is_used(column) || column == JobName || column == State || is_full_date) return;
    jobs_.builder().note(fmt::format("the last line has no line end, so its {} of {} may be cut short; check that the "
                                     "log is whole",
                                     name_of(column), quoted_value(value)),
                         row_.line);
  }

  /// A spreadsheet that does not know the delimiter pads every line with its own, or quotes the line whole.
  std::string_view unwrapped(std::string_view line) const {
    if (may_be_resaved_ || layout_.header.empty()) return line;
    if (const char padding = layout_.header.back(); padding == ',' || padding == ';') {
      line = line.substr(0, line.find_last_not_of(padding) + 1);
    }
    const bool one_cell = line.size() > 1 && line.front() == '"' && line.find('"', 1) == line.size() - 1;
    return one_cell ? line.substr(1, line.size() - 2) : line;
  }

  bool has_all_cells() const {
    return cells_.size() >= width_ && std::all_of(cells_.begin() + static_cast<std::ptrdiff_t>(width_), cells_.end(),
                                                  [](std::string_view cell) { return trimmed(cell).empty(); });
  }
  bool fits_exactly() const { return has_all_cells() && cells_.size() <= layout_.columns.size(); }

  bool cut_into_columns(std::string_view text) {
    mended_ = false;
    layout_.split(text, cells_);
    if (text.find('"') != npos && (may_be_resaved_ || !fits_exactly())) {
      layout_.split_quoted(text, cells_, storage_);
      if (fits_exactly() || (cells_.size() < width_ && may_be_resaved_)) return fits_exactly();
      layout_.split(text, cells_);
    }
    if (fits_exactly()) return true;
    if (cells_.size() < layout_.columns.size()) return false;
    mended_ = true;
    const std::span<const Job> jobs = jobs_.builder().log().workload.jobs;
    aligner_.learn(jobs.subspan(std::exchange(learned_, jobs.size())));
    return aligner_.align(cells_);
  }

  /// A spreadsheet quotes a value that holds a line break.
  bool join_quoted_lines(std::string_view first) {
    const auto has_odd_quotes = [](std::string_view line) { return std::ranges::count(line, '"') % 2 == 1; };
    if (!may_be_resaved_ || lines_.number < no_quote_before_ || !has_odd_quotes(first)) return false;
    Lines ahead = lines_;
    while (!ahead.done() && ahead.number - lines_.number < most_lines_in_a_row) {
      const std::string_view last = ahead.take();
      if (!has_odd_quotes(last)) continue;
      layout_.split_quoted({first.begin(), last.end()}, cells_, storage_);
      if (!fits_exactly() || !breaks_are_in_text()) break;
      lines_ = ahead;
      mended_ = false;
      return true;
    }
    no_quote_before_ = ahead.number;
    return false;
  }

  /// A line break inside a value leaves lines that are each too short.
  bool join_following_lines(std::string_view first) {
    if (cells_.size() >= width_ || lines_.number < no_join_before_) return false;
    if (std::none_of(layout_.columns.begin(), layout_.columns.begin() + std::ssize(cells_), takes_any_text))
      return false;
    Lines ahead = lines_;
    std::string_view last = first;
    layout_.split(first, cells_);
    std::size_t count = cells_.size();
    while (count < width_ && !ahead.done() && ahead.number - lines_.number < most_lines_in_a_row) {
      layout_.split(last = ahead.take(), cells_);
      if (is_a_row_itself()) break;
      count += std::max<std::size_t>(cells_.size(), 1) - 1;
    }
    if (count < width_) {
      no_join_before_ = ahead.number;
    } else if (cut_into_columns({first.begin(), last.end()}) && breaks_are_in_text()) {
      lines_ = ahead;
      return true;
    }
    cut_into_columns(first);
    return false;
  }

  bool is_a_row_itself() const {
    if (cells_.size() < width_) return false;
    const auto id = std::ranges::find_if(layout_.columns, [](Column one) { return one == JobId || one == JobIdRaw; });
    return id == layout_.columns.end() || starts_with_digit(trimmed(cells_[id - layout_.columns.begin()]));
  }

  bool breaks_are_in_text() const {
    for (std::size_t i = 0; i < width_; ++i) {
      if (!takes_any_text(layout_.columns[i]) && cells_[i].find('\n') != npos) return false;
    }
    return true;
  }

  /// Some spreadsheets drop the empty cells that end a row. The last line of a file that was cut short looks the same.
  bool may_be_short() const {
    if (cells_.size() >= width_ || !may_be_resaved_ || text_.ends_mid_line()) return false;
    return std::all_of(layout_.columns.begin() + std::ssize(cells_), layout_.columns.end(), [](Column column) {
      return !is_used(column) || column == JobName || column == Reservation || column >= Gpus;
    });
  }

  void fill_row() {
    for (const std::size_t i : used_) row_[layout_.columns[i]] = {};
    for (const std::size_t i : used_) {
      const Column column = layout_.columns[i];
      if (i >= cells_.size() || !row_[column].empty()) continue;
      const std::string_view cell = cells_[i];
      row_[column] = cell.empty() || (cell.front() > ' ' && cell.back() > ' ') ? cell : trimmed(cell);
      if (!layout_.cell_ends.empty() && row_[column].ends_with('+')) mend_cut_off(column);
    }
  }

  /// Fixed width ends a value that is too long with "+".
  void mend_cut_off(Column column) {
    std::string_view& cell = row_[column];
    cut_off_.add(column);
    if (column == Timelimit || (column == Elapsed && !(present_.has_any(Start) && present_.has_any(End)))) {
      if (cell.find(':') != npos) cell = cell.substr(0, cell.rfind(':'));
      if (cell.starts_with("UNLIM")) cell = "UNLIMITED";
    } else if (column == Elapsed || column >= AllocTres) {
      cell = {};
    }
  }

  /// Titles, totals and stray pieces of rows have neither an id nor a time of submission where those belong.
  bool is_record() const {
    if (!present_.has_any(JobId, JobIdRaw, Submit)) return true;
    return starts_with_digit(row_.id()) || parse_date(row_[Submit]).readable();
  }

  void report_broken(std::string_view line) {
    LogBuilder& builder = jobs_.builder();
    if (is_step_id(row_.id())) return jobs_.count_step();
    if (!is_record()) return skip(line);
    if (text_.ends_mid_line() && cells_.size() <= width_) return builder.add_unreadable(cut_short_fault(), row_.line);
    builder.add_unreadable(
        {cells_.size() < width_ ? "too few fields" : "too many fields",
         fmt::format("found {} for {}; {}", cells_.size(), counted(static_cast<long long>(width_), "column"),
                     layout_.header.empty() ? "check --columns against the sacct command that wrote the file"
                                            : "mend the row or export the log again")},
        row_.line);
  }

  /// Rows below the header of another dump would be read into the wrong columns.
  void skip(std::string_view line) {
    constexpr int most_examined = 1'000;
    const auto other = ++skipped_ <= most_examined ? layout_from_header(line) : std::nullopt;
    if (!other || other->delimiter != layout_.delimiter || !missing_for_replay(other->present()).empty())
      return jobs_.builder().skip_line(line, row_.line);
    if (other->columns == layout_.columns) return jobs_.begin_another_dump();
    throw InputError(jobs_.builder().at(row_.line),
                     "a second header starts here, with other columns; make every dump with the same --format");
  }

  const Layout& layout_;
  ColumnSet present_, cut_off_;
  bool may_be_resaved_;
  LogLines text_;
  Lines& lines_ = text_.at_hand;
  JobCollector jobs_;
  Aligner aligner_;
  std::size_t learned_ = 0;        ///< How many of the jobs the aligner has seen.
  std::size_t width_;              ///< Without the unnamed columns at the end.
  std::vector<std::size_t> used_;  ///< The places of the columns that matter.
  int skipped_ = 0;
  int no_join_before_ = 0, no_quote_before_ = 0;
  Cells cells_;
  std::deque<std::string> storage_;
  bool mended_ = false;
  Row row_;
};

}  // namespace

JobLog read_table(const TextFile& file, const Layout& layout) {
  constexpr std::string_view remedy = "; write dates like 2027-01-20 12:34:56";
  TableReader month_first(file, layout, false);
  const DateReading& dates = month_first.dates();
  if (dates.short_years.count() > dates.before_short_years.count())
    throw InputError(file.at(), fmt::format("its dates seem to begin with a year of two digits{}", remedy));
  if (!dates.has_order) return std::move(month_first).finish();

  const std::string doubt = fmt::format("{} could have the month or the day first", quoted_value(dates.first_doubtful));
  const Location where = file.at(dates.first_doubtful_line);
  TextFile again{file.path, file.text};
  if (file.rest) {
    if (!is_regular_file(file.path))
      throw InputError(where,
                       fmt::format("dates that may have the day first cannot come from so long a pipe{}", remedy));
    again = open_text_file(file.path);
  }
  Layout same_layout = layout;
  same_layout.body.rest =
      std::string_view(again.text)
          .substr(std::min<std::size_t>(layout.body.rest.data() - file.text.data(), again.text.size()));
  TableReader day_first(again, same_layout, true);
  if (day_first.dates().contradictions < dates.contradictions) return std::move(day_first).finish();
  if (day_first.dates().contradictions > dates.contradictions || dates.first_doubtful_line == 0) {
    return std::move(month_first).finish();
  }
  if (dates.changes_intervals) throw InputError(where, doubt + std::string(remedy));
  JobLog log = std::move(month_first).finish();
  log.notes.push_back(located(where, doubt + "; the month is assumed, which changes no wait or runtime"));
  return log;
}

}  // namespace twinrack::sacct
