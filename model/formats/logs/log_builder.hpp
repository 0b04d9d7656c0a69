#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "model/formats/job_log.hpp"
#include "model/formats/logs/log_lines.hpp"

namespace twinrack {

/// Bounds on a log's values, far above any real site's, that keep later arithmetic from overflowing.
inline constexpr double max_log_seconds = 1e10;
inline constexpr int max_log_cpus = 100'000'000;
inline constexpr std::size_t max_log_jobs = 20'000'000;

/// Why a row cannot be read. Rows are counted by `cause`, so it does not quote the value.
struct RowFault {
  std::string cause;
  std::string detail;  ///< The value found, and what to write instead.
};

/// A last row that has no line end, and lacks something.
inline RowFault cut_short_fault() { return {"the last line is cut short", "copy or export the log again"}; }

/// "'text'", shortened and without control characters, for a message.
std::string quoted_value(std::string_view text);

/// Fills a JobLog and keeps its books: every row ends up as a job or is counted as left out.
class LogBuilder {
public:
  /// `lines` tell how far the reading has come, and so how many jobs to make room for.
  LogBuilder(const TextFile& file, const LogLines& lines, std::string format);

  JobLog& log() { return log_; }
  Location at(int line = 0) const { return {file_, line}; }

  /// Throws InputError past max_log_jobs.
  Job& add_job();
  void leave_out(std::string_view cause, int line, std::int64_t jobs = 1);
  /// Counts a record, and leaves it out.
  void add_unreadable(const RowFault& fault, int line);
  /// Notes a line that is no job's record, such as a total or a stray piece of a row.
  void skip_line(std::string_view text, int line);
  /// "FILE: 12 jobs: TEXT", unless there are none.
  void note_jobs(std::int64_t count, std::string_view text);
  void note(std::string_view text, int line = 0);

  /// Throws InputError if there are records and none was readable.
  JobLog finish() &&;

private:
  void make_room();

  JobLog log_;
  const LogLines& lines_;
  Symbol file_;
  std::int64_t unreadable_ = 0, skipped_ = 0;
  std::pair<int, std::string> first_unreadable_;
};

}  // namespace twinrack
