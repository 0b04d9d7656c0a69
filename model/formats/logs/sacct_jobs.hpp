#pragma once

#include <deque>
#include <string>
#include <unordered_set>
#include <vector>

#include "model/formats/logs/log_builder.hpp"
#include "model/formats/logs/sacct_record.hpp"

namespace twinrack::sacct {

/// Turns sacct's rows, from whichever layout, into the jobs of a replay.
class JobCollector {
public:
  JobCollector(const TextFile& file, const LogLines& lines, std::string format, const ColumnSet& present,
               bool day_first = false);

  LogBuilder& builder() { return builder_; }
  const DateReading& dates() const { return dates_; }

  void add(const Row& row);
  void count_step() { ++builder_.log().steps; }
  /// The header came again: the file is several dumps, one after another.
  void begin_another_dump();
  /// The log can be counted but not replayed. `problem` follows the file's name in a sentence.
  void forbid_replay(std::string_view problem);

  JobLog finish() &&;

private:
  /// What a job's row said that the job does not hold.
  struct Origin {
    int line = 0;
    int dump = 0;
    int suspended_s = 0;
  };

  bool is_step(const Row& row) const;
  void add_jobs(const Row& row, const Record& record);
  void describe(const Row& row, const Record& record, Job& job);
  Symbol symbol(const Row& row, Column column);
  void settle_times();
  void sort_and_drop_repeats();
  void add_notes();

  LogBuilder builder_;
  ColumnSet present_;
  DateReading dates_;
  bool replayable_ = true;
  std::array<Symbol, column_count> last_symbols_;
  std::string last_job_id_;
  std::deque<Origin> origins_;
  int dump_ = 0;
  Seconds latest_left_out_;  ///< The last submission in a row that gave no job.
  std::unordered_set<Symbol> clusters_;
  std::int64_t from_ranges_ = 0, running_ = 0, in_reservations_ = 0, with_unmodelled_ = 0, an_hour_out_ = 0,
               repeated_ = 0;
  std::int64_t heterogeneous_ = 0;
};

}  // namespace twinrack::sacct
