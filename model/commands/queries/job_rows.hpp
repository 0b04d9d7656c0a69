#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/commands/queries/queries.hpp"
#include "model/commands/queries/tables.hpp"

/// Jobs as Slurm lists them, and its spellings of what they have.
namespace twinrack {

/// A job, or all the tasks of an array that wait together.
struct JobRow {
  const JobRecord* job = nullptr;
  std::vector<int> tasks;

  const JobRecord* operator->() const { return job; }
  /// "12", "12_3" or "12_[4-9%2]"
  std::string id() const;
  /// "3" or "4-9%2"
  std::string task_list() const;
  /// `ids` are in order.
  bool is_among(const std::vector<JobId>& ids) const;
};

struct RowChoice {
  Seconds ended_since = never;  ///< For jobs that are over.
  bool earlier_attempts = false, folds_arrays = true;
};

/// The jobs that Slurm accepted.
std::vector<JobRow> job_rows(const ClusterState& state, RowChoice choice);
/// With the options --user, --partition, --account, --qos and --name.
bool passes_filters(const JobRecord& job, const QueryOptions& options);
/// In order. Throws CommandError.
std::vector<JobId> job_ids_in(const QueryOptions& options, const std::string& list);
/// From names such as "PD" or "running". Throws CommandError.
std::vector<JobState> job_states_in(const QueryOptions& options, std::string_view list);

/// How long the controller remembers a job that is over: MinJobAge.
inline constexpr Seconds remembered_for{300};

std::string_view short_state(JobState state);
std::string reason_of(const JobRecord& job);
/// With the words that the controller adds to it.
std::string described_reason(const JobRecord& job, const Query& query);
/// "afterok:13(unfulfilled)", or "(null)"
std::string dependency_of(const JobRecord& job, const ClusterState& state);
Seconds expected_end(const JobRecord& job, Seconds now);
/// What it asked for, before that was rounded up to whole cores or nodes; and that, or what it holds once it has
/// started.
Tres requested_tres(const JobRecord& job, const Cluster& cluster);
Tres shown_tres(const JobRecord& job, const Cluster& cluster);
/// For each CPU or each node, with the site's default filled in.
std::pair<Mebibytes, MemoryPer> least_memory(const JobRecord& job, const Cluster& cluster);
/// The value of OverSubscribe.
std::string_view sharing_word(const JobRecord& job);
std::int64_t tasks_of(const JobRecord& job);
int least_cpus_on_a_node(const JobRecord& job);
/// "gres:gpu:a100:8", or nothing.
std::string gpus_on_a_node(const JobRecord& job);
/// "/home/alice/job.sh"
std::string path_in_home(const JobRecord& job, Symbol file);
/// Made up: from 2001, in the order in which the accounts list them.
int uid_of(Symbol user, const Query& query);

/// "5:19", "4:00:00" or "2-00:00:00"
std::string short_duration(Seconds duration);
/// "500G" or "16000M"
std::string slurm_memory(Mebibytes memory);
/// As scontrol has it, "cpu=4,mem=8G,node=1,billing=4"; as sacct has it, in the order of the alphabet.
std::string controller_tres(const Tres& tres);
std::string accounting_tres(const Tres& tres, bool with_billing);
std::string or_null(std::string_view text);

}  // namespace twinrack
