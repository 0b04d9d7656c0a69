#include "model/formats/logs/log_builder.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "model/base/large_list.hpp"
#include "model/base/text.hpp"

namespace twinrack {
namespace {

constexpr std::int64_t most_rows_noted = 5;

bool continues_a_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

}  // namespace

std::string quoted_value(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 40);
  while (length < text.size() && continues_a_character(text[length])) ++length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

LogBuilder::LogBuilder(const TextFile& file, const LogLines& lines, std::string format)
    : log_{std::move(format)}, lines_(lines), file_(file.at().file) {}

/// A list needs twice its memory while it grows, so the last growth should come early. It comes at a sixteenth of the
/// jobs that the file promises; before that, the promise is not trusted with much memory.
void LogBuilder::make_room() {
  constexpr double step = 16;
  std::vector<Job>& jobs = log_.workload.jobs;
  if (jobs.size() >= max_log_jobs)
    throw InputError(at(), fmt::format("holds over the limit of {}; split it", counted(max_log_jobs, "job")));
  const auto count = static_cast<double>(jobs.size());
  double room = 1.25 * count / lines_.share_read();
  while (room > 2 * step * count) room /= step;
  reserve_large(jobs, std::min(static_cast<std::size_t>(std::max({room, 1.5 * count, 256.0})), max_log_jobs));
}

Job& LogBuilder::add_job() {
  std::vector<Job>& jobs = log_.workload.jobs;
  if (jobs.size() == jobs.capacity()) make_room();
  return jobs.emplace_back();
}

void LogBuilder::leave_out(std::string_view cause, int line, std::int64_t jobs) {
  std::vector<LeftOut>& all = log_.workload.left_out;
  if (const auto known = std::ranges::find(all, cause, &LeftOut::cause); known != all.end()) {
    known->count += jobs;
  } else {
    all.push_back({std::string(cause), jobs, line == 0 ? file_.str() : fmt::format("{}:{}", file_.str(), line)});
  }
}

void LogBuilder::add_unreadable(const RowFault& fault, int line) {
  ++log_.records;
  leave_out("unreadable row: " + fault.cause, line);
  if (++unreadable_ > most_rows_noted) return;
  const std::string message = fmt::format("{}: {}", fault.cause, fault.detail);
  if (unreadable_ == 1) first_unreadable_ = {line, message};
  note("row left out: " + message, line);
}

void LogBuilder::skip_line(std::string_view text, int line) {
  if (++skipped_ > most_rows_noted) return;
  note(fmt::format("line skipped: {} is not a job's record, for it has no job id or submit time in their columns; "
                   "mend or delete it",
                   quoted_value(text)),
       line);
}

void LogBuilder::note_jobs(std::int64_t count, std::string_view text) {
  if (count > 0) note(fmt::format("{} {}", counted(count, "job"), text));
}

void LogBuilder::note(std::string_view text, int line) { log_.notes.push_back(located(at(line), text)); }

JobLog LogBuilder::finish() && {
  if (unreadable_ > 0 && unreadable_ == log_.records) {
    throw InputError(at(first_unreadable_.first),
                     fmt::format("no row can be read as {}; in the first, {}", log_.format, first_unreadable_.second));
  }
  if (unreadable_ > most_rows_noted) {
    note(fmt::format("{} left out", counted(unreadable_ - most_rows_noted, "more unreadable row")));
  }
  if (skipped_ > most_rows_noted) note(fmt::format("{} skipped", counted(skipped_ - most_rows_noted, "more line")));
  if (log_.records == 0 && log_.steps == 0 && skipped_ > 0) {
    throw InputError(at(),
                     fmt::format("no line can be read as {}; check that the columns are named in order", log_.format));
  }
  return std::move(log_);
}

}  // namespace twinrack
