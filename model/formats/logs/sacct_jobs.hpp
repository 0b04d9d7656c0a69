#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/formats/logs/log_builder.hpp"
#include "model/formats/logs/sacct_record.hpp"

namespace twinrack::sacct {

/// Turns sacct's rows, from whichever layout, into the jobs of a replay.
class JobCollector {
public:
  JobCollector(const TextFile& file, std::string format, const ColumnSet& present, bool day_first = false);

  LogBuilder& builder() { return builder_; }
  const DateOrder& dates() const { return dates_; }

  void add(const Row& row);
  /// The header came again: the file is several dumps, one after another.
  void begin_another_dump();
  /// The log can be counted but not replayed. `problem` follows the file's name in a sentence.
  void forbid_replay(std::string_view problem);

  JobLog finish() &&;

private:
  /// Where each job came from.
  struct Origin {
    int line = 0;
    int dump = 0;
  };

  bool is_step(const Row& row) const;
  void add_jobs(const Row& row, const Record& record);
  Job job_from(const Row& row, const Record& record);
  void describe_run(const Record& record, Job& job);
  Symbol symbol(const Row& row, Column column);
  void run_until_dump();
  void sort_and_drop_repeats();
  void add_notes();

  LogBuilder builder_;
  ColumnSet present_;
  DateOrder dates_;
  bool replayable_ = true;
  std::array<Symbol, column_count> last_symbols_;
  std::string last_job_id_;
  std::vector<Origin> origins_;
  int dump_ = 0;
  Seconds latest_moment_;
  std::vector<std::size_t> running_without_elapsed_;
  std::set<std::string> clusters_;
  std::int64_t from_ranges_ = 0, running_ = 0, in_reservations_ = 0, with_unmodelled_ = 0, across_clock_change_ = 0,
               repeated_ = 0;
  std::int64_t heterogeneous_ = 0;
};

}  // namespace twinrack::sacct
