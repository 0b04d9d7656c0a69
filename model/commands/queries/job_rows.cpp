#include "model/commands/queries/job_rows.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/commands/queries/node_rows.hpp"
#include "model/workload/dependency.hpp"
#include "model/workload/job_list.hpp"

namespace twinrack {

std::string JobRow::task_list() const {
  if (tasks.empty()) return std::to_string(job->id.task);
  std::string list;
  for (std::size_t first = 0, last = 0; first < tasks.size(); first = ++last) {
    while (last + 1 < tasks.size() && tasks[last + 1] == tasks[last] + 1) ++last;
    list += fmt::format("{}{}", first > 0 ? "," : "", tasks[first]);
    if (last > first) list += fmt::format("-{}", tasks[last]);
  }
  return job->array_throttle > 0 ? fmt::format("{}%{}", list, job->array_throttle) : list;
}

std::string JobRow::id() const {
  return tasks.empty() ? to_string(job->id) : fmt::format("{}_[{}]", job->id.number, task_list());
}

bool JobRow::is_among(const std::vector<JobId>& ids) const {
  const auto has = [&](int task) {
    return std::ranges::binary_search(ids, std::pair(job->id.number, task), {},
                                      [](JobId id) { return std::pair(id.number, id.task); });
  };
  return has(-1) || has(job->id.task) || std::ranges::any_of(tasks, has);
}

std::vector<JobRow> job_rows(const ClusterState& state, RowChoice choice) {
  std::vector<JobRow> rows;
  std::map<std::pair<std::int64_t, bool>, std::size_t> folded;
  for (const JobRecord& job : state.jobs) {
    if (job.on_login_node() || job.state == JobState::Rejected || (job.is_over() && job.end < choice.ended_since))
      continue;
    if (!choice.earlier_attempts && job.is_over() && job.number < state.find(job.id)->number) continue;
    if (!choice.folds_arrays || !job.id.is_array_task() || job.state != JobState::Pending || job.number > 1) {
      rows.push_back({&job});
      continue;
    }
    const auto [row, is_new] =
        folded.try_emplace({job.id.number, job.reason.str().starts_with("JobHeld")}, rows.size());
    if (is_new) rows.push_back({&job});
    rows[row->second].tasks.push_back(job.id.task);
  }
  std::ranges::stable_partition(rows, [](const JobRow& row) { return row.tasks.empty(); });
  return rows;
}

bool passes_filters(const JobRecord& job, const QueryOptions& options) {
  return options.allows("user", job.user.str()) && options.allows("partition", job.partition.str()) &&
         options.allows("account", job.account.str()) && options.allows("qos", job.qos.str()) &&
         options.allows("name", job.name.str());
}

std::vector<JobId> job_ids_in(const QueryOptions& options, const std::string& list) {
  if (list.empty()) return {};
  auto ids = parse_job_list(list);
  if (!ids) options.refuse("Invalid job id: " + list);
  std::ranges::sort(*ids);
  return std::move(*ids);
}

std::string_view short_state(JobState state) {
  static constexpr std::array<std::string_view, job_state_count> names{"PD",  "R",  "S",  "CD", "F",  "TO", "CA",
                                                                       "OOM", "NF", "PR", "RQ", "DL", "BF", ""};
  return names.at(static_cast<std::size_t>(state));
}

std::vector<JobState> job_states_in(const QueryOptions& options, std::string_view list) {
  std::vector<JobState> states;
  for (const std::string_view word : split(list, ",")) {
    bool is_known = false;
    for (int number = 0; number < static_cast<int>(JobState::Rejected); ++number) {
      const auto state = static_cast<JobState>(number);
      if (!is_one_of(word, fmt::format("all {} {}", short_state(state), to_string(state)))) continue;
      is_known = true;
      if (std::ranges::count(states, state) == 0) states.push_back(state);
    }
    if (!is_known && !is_one_of(word, "CG COMPLETING CF CONFIGURING"))
      options.refuse(fmt::format("Invalid job state specified: {}", word));
  }
  return states;
}

std::string reason_of(const JobRecord& job) {
  switch (job.state) {
    case JobState::Pending: return job.reason.empty() ? "None" : job.reason.str();
    case JobState::Failed: return "NonZeroExitCode";
    case JobState::Timeout: return "TimeLimit";
    case JobState::OutOfMemory: return "OutOfMemory";
    case JobState::NodeFail: return "NodeDown";
    default: return "None";
  }
}

std::string described_reason(const JobRecord& job, const Query& query) {
  std::string reason = reason_of(job);
  if (reason != "ReqNodeNotAvail") return reason;
  const Interval wanted{query.state.now, query.state.now + job.time_limit};
  if (std::ranges::any_of(query.state.reservations,
                          [&](const Reservation& one) { return one.maintenance && one.when.overlaps(wanted); }))
    return reason + ", Reserved for maintenance";
  std::vector<NodeId> out;
  out.reserve(query.state.outages.size());
  for (const Outage& outage : query.state.outages) out.push_back(outage.node);
  std::ranges::sort(out);
  return reason +
         (out.empty() ? ", May be reserved for other job" : ", UnavailableNodes:" + host_list(query.cluster, out));
}

std::string dependency_of(const JobRecord& job, const ClusterState& state) {
  const std::optional<Dependency> dependency = parse_dependency(job.dependency.str());
  if (!dependency || job.state != JobState::Pending || !job.reason.str().starts_with("Dependency")) return "(null)";
  static constexpr std::array names{"after", "afterany", "afterok", "afternotok", "aftercorr", "singleton"};
  std::vector<std::string> open;
  for (const auto& [kind, id, delay] : dependency->conditions) {
    const JobRecord* const other = state.find(id);
    const bool is_over = other != nullptr && other->is_over();
    const bool failed = is_over && kind > Dependency::Kind::AfterAny &&
                        (other->state == JobState::Completed) == (kind == Dependency::Kind::AfterNotOk);
    if (is_over && !failed) continue;
    const bool is_array = other != nullptr && other->id.is_array_task() && id.task < 0;
    open.push_back(fmt::format("{}{}({})", names.at(static_cast<std::size_t>(kind)),
                               kind == Dependency::Kind::Singleton ? "" : ':' + to_string(id) + (is_array ? "_*" : ""),
                               failed ? "failed" : "unfulfilled"));
  }
  return or_null(fmt::to_string(fmt::join(open, dependency->any_suffices ? "?" : ",")));
}

Seconds expected_end(const JobRecord& job, Seconds now) {
  if (job.is_over()) return job.end;
  if (job.started()) return now - job.elapsed + job.time_limit;
  return job.expected_start + job.time_limit;
}

std::pair<Mebibytes, MemoryPer> least_memory(const JobRecord& job, const Cluster& cluster) {
  if (job.asked.memory_per == MemoryPer::Node || job.asked.memory_per == MemoryPer::Cpu)
    return {job.asked.memory, job.asked.memory_per};
  const Partition* const partition = cluster.find_partition(job.partition);
  if (job.asked.memory_per == MemoryPer::Default && partition != nullptr && partition->memory.default_per_cpu.value > 0)
    return {partition->memory.default_per_cpu, MemoryPer::Cpu};
  return {job.tres.memory / std::max<std::int64_t>(1, job.tres.nodes), MemoryPer::Node};
}

Tres requested_tres(const JobRecord& job, const Cluster& cluster) {
  const ResourceRequest& asked = job.asked;
  Tres wanted = job.tres;

  wanted.cpus =
      std::min(wanted.cpus, std::max({tasks_of(job) * std::max(1, asked.cpus_per_task),
                                      wanted.nodes * asked.min_cpus_per_node, wanted.gpus * asked.cpus_per_gpu}));
  if (const auto [memory, per] = least_memory(job, cluster); per == MemoryPer::Cpu)
    wanted.memory = memory * wanted.cpus;
  return wanted;
}

Tres shown_tres(const JobRecord& job, const Cluster& cluster) {
  return job.started() ? job.tres : requested_tres(job, cluster);
}

std::string_view sharing_word(const JobRecord& job) {
  return job.asked.exclusive == Exclusive::No ? "OK" : job.asked.exclusive == Exclusive::User ? "USER" : "NO";
}

std::int64_t tasks_of(const JobRecord& job) { return job.asked.tasks > 0 ? job.asked.tasks : job.tres.nodes; }

int least_cpus_on_a_node(const JobRecord& job) {
  return std::max(job.asked.min_cpus_per_node,
                  std::max(1, job.asked.cpus_per_task) * std::max(1, job.asked.tasks_per_node));
}

std::string gpus_on_a_node(const JobRecord& job) {
  if (job.asked.gpus_per_node == 0) return "";
  return fmt::format("gres:gpu:{}{}{}", job.asked.gpu_type.str(), job.asked.gpu_type.empty() ? "" : ":",
                     job.asked.gpus_per_node);
}

std::string path_in_home(const JobRecord& job, Symbol file) {
  if (file.empty() || file.str().starts_with('/')) return or_null(file.str());
  return fmt::format("/home/{}/{}", job.user.str(), file.str());
}

int uid_of(Symbol user, const Query& query) {
  if (user.str() == "root") return 0;
  int uid = 2001;
  for (const ShareRecord& share : query.state.shares) {
    if (share.user == user) break;
    uid += share.user.empty() ? 0 : 1;
  }
  return uid;
}

std::string short_duration(Seconds duration) {
  std::string text = format_slurm_duration(duration);
  if (duration < hour && text.starts_with("00:")) text.erase(0, 3);
  return text.starts_with('0') ? text.substr(1) : text;
}

std::string slurm_memory(Mebibytes memory) {
  auto amount = static_cast<double>(memory.value);
  std::size_t unit = 0;
  // Slurm goes to the next unit while that loses less than half of one.
  for (; amount >= 1024 && std::fmod(amount, 512) == 0 && unit < 3; ++unit) amount /= 1024;
  return fmt::format("{:.{}f}{}", amount, amount == std::floor(amount) ? 0 : 2, "MGTP"[unit]);
}

std::string controller_tres(const Tres& tres) {
  return fmt::format("cpu={0},mem={1}{2},billing={0}{3}", tres.cpus, slurm_memory(tres.memory),
                     tres.nodes > 0 ? fmt::format(",node={}", tres.nodes) : "",
                     tres.gpus > 0 ? fmt::format(",gres/gpu={}", tres.gpus) : "");
}

std::string accounting_tres(const Tres& tres, bool with_billing) {
  return fmt::format("{}cpu={},{}mem={},node={}", with_billing ? fmt::format("billing={},", tres.cpus) : "", tres.cpus,
                     tres.gpus > 0 ? fmt::format("gres/gpu={},", tres.gpus) : "", slurm_memory(tres.memory),
                     tres.nodes);
}

std::string or_null(std::string_view text) { return text.empty() ? "(null)" : std::string(text); }

}  // namespace twinrack
