#include "model/formats/logs/swf.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "model/base/text.hpp"
#include "model/formats/logs/log_builder.hpp"
#include "model/formats/logs/swf_header.hpp"

namespace twinrack {
namespace {

/// Positions in a row. In every field, -1 means "not known".
enum Field : std::uint8_t {
  Number,
  Submit,
  Wait,
  Runtime,
  Processors,
  RequestedProcessors = 7,
  RequestedTime,
  RequestedMemory,  ///< Kilobytes per processor.
  Status,
  User,
  Group,
};
constexpr std::size_t field_count = 18;
constexpr double max_kilobytes_per_processor = 64.0 * 1024 * 1024;

struct Bounds {
  Field field;
  std::string_view name;
  double least, most;
  bool whole;
};
constexpr double unbounded = std::numeric_limits<double>::max();
constexpr std::array<Bounds, 9> all_bounds{{
    {Number, "job number", 0, 1e15, true},
    {Submit, "submit time", 0, max_log_seconds, false},
    {Wait, "wait time", -max_log_seconds, max_log_seconds, false},
    {Runtime, "run time", -max_log_seconds, max_log_seconds, false},
    {Processors, "processor count", -1, max_log_cpus, true},
    {RequestedProcessors, "requested processor count", -1, max_log_cpus, true},
    {RequestedTime, "requested time", -1, max_log_seconds, false},
    {RequestedMemory, "requested memory", -1, unbounded, false},
    {Status, "status", -1, 99, true},
}};

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// The first 18 fields of a line. Some dialects add more.
struct Row {
  std::array<double, field_count> values;  ///< NaN where the text is not a number.
  std::array<std::string_view, field_count> texts;
  std::size_t size = 0;

  /// Nearly all fields are small integers, so those are converted in the same pass that finds their end.
  void read(std::string_view line) {
    const char* at = line.data();
    const char* const end = at + line.size();
    for (size = 0; size < field_count; ++size) {
      while (at != end && is_blank(*at)) ++at;
      if (at == end) return;
      const char* const first = at;
      const bool negative = *at == '-';
      const char* const first_digit = at += negative ? 1 : 0;
      std::uint64_t number = 0;
      for (; at != end && *at >= '0' && *at <= '9'; ++at) number = number * 10 + (*at - '0');
      const bool plain = at != first_digit && at - first_digit < 16 && (at == end || is_blank(*at));
      if (!plain) at = std::find_if(at, end, is_blank);
      texts[size] = {first, at};
      const auto magnitude = static_cast<std::int64_t>(number);
      values[size] = plain ? static_cast<double>(negative ? -magnitude : magnitude)
                           : to_number<double>(texts[size]).value_or(std::numeric_limits<double>::quiet_NaN());
    }
  }

  bool within(const Bounds& bounds) const {
    const double value = values[bounds.field];
    return value >= bounds.least && value <= bounds.most &&
           (!bounds.whole || value == static_cast<double>(static_cast<std::int64_t>(value)));
  }

  bool is_whole() const {
    return size == field_count && std::ranges::all_of(all_bounds, [&](const Bounds& bounds) { return within(bounds); });
  }

  /// A title, a total or a row of column names is not: most of it is words.
  bool is_record() const {
    return 2 * std::count_if(values.begin(), values.begin() + size, [](double value) { return std::isnan(value); }) <
           static_cast<std::ptrdiff_t>(size);
  }

  /// For a row that is not whole.
  RowFault fault() const {
    if (size < field_count) {
      return {"too few fields", fmt::format("found {} of SWF's 18; separate them with spaces, write -1 for "
                                            "what is not known, and start a comment with ';'",
                                            size)};
    }
    const Bounds& bounds = *std::ranges::find_if(all_bounds, [&](const Bounds& one) { return !within(one); });
    return {fmt::format("bad {}", bounds.name),
            fmt::format("field {} is {}; write a {}number from {:g} to {:g}", bounds.field + 1,
                        quoted_value(texts[bounds.field]), bounds.whole ? "whole " : "", bounds.least, bounds.most)};
  }
};

/// What follows the ";" of a comment, without the quotes and the empty cells that a spreadsheet puts round it.
std::optional<std::string_view> comment_in(std::string_view line) {
  const std::size_t mark = line.find_first_not_of(" \t\"");
  if (mark == std::string_view::npos || (line[mark] != ';' && line[mark] != '#')) return std::nullopt;
  line.remove_prefix(std::min(line.find_first_not_of(";#\"", mark), line.size()));
  return line.substr(0, line.find_last_not_of(";,\" \t") + 1);
}

/// A row as a spreadsheet saves it: with semicolons or commas, and perhaps quotes.
std::string with_blanks_between_fields(std::string_view line) {
  constexpr std::size_t longest_row = 4'096;
  std::string row(line.substr(0, longest_row));
  const char separator = row.find(';') != std::string::npos ? ';' : ',';
  const bool separates = std::ranges::count(row, separator) + 1 >= static_cast<std::ptrdiff_t>(field_count) ||
                         row.find_first_of(" \t") == std::string::npos;
  std::ranges::replace_if(
      row, [&](char c) { return c == '"' || (separates && c == separator); }, ' ');
  return row;
}

JobState outcome_of(double status) {
  switch (static_cast<int>(status)) {
    case 0:
    case 4: return JobState::Failed;
    case 5: return JobState::Cancelled;
    default: return JobState::Completed;
  }
}

class SwfReader {
public:
  explicit SwfReader(const TextFile& file) : text_(file, {file.text}), builder_(file, text_, "SWF") {
    while (!text_.done()) read_line(text_.at_hand.take());
  }

  JobLog finish() && {
    JobLog& log = builder_.log();
    if (log.records == 0) throw InputError(builder_.at(), "has an SWF header but no jobs; check that it is whole");
    log.machine = header_.machine();
    log.workload.calendar.epoch = header_.start().value_or(log.workload.calendar.epoch);
    if (!log.workload.jobs.empty()) place_in_time(log.workload);
    drop_implausible_memory();
    builder_.note_jobs(without_limit_,
                       "without a requested time: the runtime stands in for it, which flatters backfill");
    builder_.note_jobs(past_limit_, "ran past the requested time, and will be ended there as TIMEOUT");
    return std::move(builder_).finish();
  }

private:
  void read_line(std::string_view line) {
    const int number = text_.at_hand.number;
    row_.read(line);
    if (!row_.is_whole()) {
      if (const auto comment = comment_in(line)) return header_.read(*comment, number, builder_);
      row_.read(resaved_ = with_blanks_between_fields(line));
      if (row_.size == 0) return;
      if (!row_.is_record()) return builder_.skip_line(line, number);
      const bool is_cut_short = row_.size < field_count && text_.ends_mid_line();
      if (!row_.is_whole()) return builder_.add_unreadable(is_cut_short ? cut_short_fault() : row_.fault(), number);
    }
    ++builder_.log().records;
    const auto& values = row_.values;
    const double processors = values[values[Processors] > 0 ? Processors : RequestedProcessors];
    if (values[Runtime] <= 0 || processors <= 0) {
      builder_.leave_out("never ran (no runtime or no processors)", number);
    } else if (header_.lists_parts_twice() && values[Status] >= 2 && values[Status] <= 4) {
      builder_.leave_out("part of a job that is also listed whole", number);
    } else {
      add_job(static_cast<int>(processors));
    }
  }

  void add_job(int processors) {
    const auto& values = row_.values;
    Job& job = builder_.add_job();
    job.id.number = static_cast<std::int64_t>(values[Number]);
    job.user = name_in(User);
    job.account = name_in(Group);
    job.recorded.is_logged = true;
    job.resources.tasks = processors;
    job.submit = {values[Submit]};
    job.runtime = {values[Runtime]};
    job.time_limit = {values[values[RequestedTime] > 0 ? RequestedTime : Runtime]};
    job.outcome = outcome_of(values[Status]);
    if (values[Wait] >= 0) {
      job.recorded.start = job.submit + Seconds{values[Wait]};
      job.recorded.end = job.recorded.start + job.runtime;
    }
    if (values[RequestedMemory] > max_kilobytes_per_processor) {
      ++implausible_memory_;
    } else if (values[RequestedMemory] > 0) {
      ++plausible_memory_;
      job.resources.memory_per = MemoryPer::Cpu;
      job.resources.memory = {static_cast<std::int64_t>(std::ceil(values[RequestedMemory] / 1024))};
    }
    without_limit_ += values[RequestedTime] > 0 ? 0 : 1;
    past_limit_ += job.runtime > job.time_limit ? 1 : 0;
    in_order_ = in_order_ && job.submit >= latest_submit_;
    latest_submit_ = job.submit;
  }

  Symbol name_in(Field field) {
    const double number = row_.values[field];
    if (number < 0) return {};
    if (!(number < static_cast<double>(names_.size())) || row_.texts[field].size() > 4)
      return Symbol(row_.texts[field]);
    Symbol& name = names_[static_cast<std::size_t>(number)];
    if (name.empty()) name = Symbol(row_.texts[field]);
    return name;
  }

  void place_in_time(Workload& workload) const {
    if (!in_order_) std::ranges::stable_sort(workload.jobs, {}, &Job::submit);
    const Interval submissions{workload.jobs.front().submit, workload.jobs.back().submit};
    if (submissions.from < submissions.to) workload.steady_period = submissions;
    constexpr Seconds too_late_for_an_offset{5e8};  // 1985 as a Unix time, or 16 years into a log.
    if (submissions.from > too_late_for_an_offset) workload.calendar.epoch = 0;
  }

  /// Some logs give bytes per job. Then their small values are in that unit too.
  void drop_implausible_memory() {
    if (implausible_memory_ * 10 > plausible_memory_) {
      for (Job& job : builder_.log().workload.jobs) job.resources = {.tasks = job.resources.tasks};
      builder_.note("requested memory (field 10) is ignored: it is too large to be kilobytes per processor");
    } else {
      builder_.note_jobs(implausible_memory_, "asked for over 64 GB per processor: that memory request is ignored");
    }
  }

  LogLines text_;
  LogBuilder builder_;
  SwfHeader header_;
  Row row_{};
  std::string resaved_;                                     ///< What `row_` points into, unless the line was plain SWF.
  std::vector<Symbol> names_ = std::vector<Symbol>(4'096);  ///< Users and groups, by number.
  Seconds latest_submit_;
  bool in_order_ = true;
  std::int64_t without_limit_ = 0, past_limit_ = 0, plausible_memory_ = 0, implausible_memory_ = 0;
};

}  // namespace

bool looks_like_swf(std::string_view text) {
  Row row{};
  const auto is_number = [&](const Bounds& bounds) { return !std::isnan(row.values[bounds.field]); };
  for (Lines lines{text.substr(0, 1U << 16U)}; !lines.done();) {
    const std::string_view line = lines.take();
    if (const auto comment = comment_in(line)) {
      if (!trimmed(line).starts_with('#') && SwfHeader::is_labelled(*comment)) return true;
      continue;
    }
    const std::string fields = with_blanks_between_fields(line);
    row.read(fields);
    if (row.size == field_count && std::ranges::all_of(all_bounds, is_number)) return true;
  }
  return false;
}

JobLog read_swf(const TextFile& file) { return SwfReader(file).finish(); }

}  // namespace twinrack
