#include <algorithm>
#include <array>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/commands/command_values.hpp"
#include "model/commands/queries/job_rows.hpp"
#include "model/commands/queries/node_rows.hpp"

namespace twinrack {
namespace {

constexpr auto show_options = std::to_array<OptionSpec>(
    {{"all", 'a', Takes::Nothing}, {"details", 'd', Takes::Nothing}, {"oneliner", 'o', Takes::Nothing}});

/// One record, a line at a time.
struct Listing {
  std::string text;

  template <class... Values>
  void operator()(fmt::format_string<Values...> line, Values&&... values) {
    text += (text.empty() ? "" : "\n   ") + fmt::format(line, std::forward<Values>(values)...);
  }
};

std::string or_unlimited(int limit) { return limit == no_limit ? "UNLIMITED" : std::to_string(limit); }

std::string job_listing(const JobRow& row, const Query& query) {
  const JobRecord& job = *row.job;
  const ResourceRequest& asked = job.asked;
  const auto at = [&](Seconds moment) { return query.calendar.format(moment); };
  const Tres tres = shown_tres(job, query.cluster);
  const auto [memory, per] = least_memory(job, query.cluster);
  Listing line;
  const std::string throttle = job.array_throttle > 0 ? fmt::format(" ArrayTaskThrottle={}", job.array_throttle) : "";
  line("JobId={}{} JobName={}", job.id.number,
       job.id.is_array_task() ? fmt::format(" ArrayJobId={} ArrayTaskId={}{}", job.id.number, row.task_list(), throttle)
                              : "",
       job.name.str());
  line("UserId={0}({1}) GroupId={0}({1}) MCS_label=N/A", job.user.str(), uid_of(job.user, query));
  line("Priority={:.0f} Nice={} Account={} QOS={}", job.priority, job.nice, or_null(job.account.str()), job.qos.str());
  line("JobState={} Reason={} Dependency={}", to_string(job.state),
       boost::replace_all_copy(described_reason(job, query), " ", "_"), dependency_of(job, query.state));
  line("Requeue={:d} Restarts={} BatchFlag={:d} Reboot=0 ExitCode={}:0", job.may_requeue, job.number - 1, job.is_batch,
       job.state == JobState::Failed ? job.exit_code : 0);
  line("RunTime={} TimeLimit={} TimeMin={}", format_slurm_duration(job.elapsed), format_slurm_duration(job.time_limit),
       job.time_min == Seconds{} ? "N/A" : format_slurm_duration(job.time_min));
  line("SubmitTime={} EligibleTime={}", at(job.submit), at(job.eligible));
  line("AccrueTime={}", at(job.eligible));
  line("StartTime={} EndTime={} Deadline=N/A", at(job.started() ? job.start : job.expected_start),
       at(expected_end(job, query.state.now)));
  line("SuspendTime=None SecsPreSuspend=0 LastSchedEval={} Scheduler={}",
       at(job.started()   ? job.start
          : job.is_queued ? query.state.now
                          : job.submit),
       job.started_by == StartedBy::Backfill ? "Backfill" : "Main");
  line("Partition={} AllocNode:Sid={}:0", job.partition.str(), query.cluster.login.name);
  line("ReqNodeList={} ExcNodeList={}", or_null(asked.required_nodes.str()), or_null(asked.excluded_nodes.str()));
  line("NodeList={}{}", job.nodes.str(),
       job.expected_nodes.empty() ? "" : " SchedNodeList=" + job.expected_nodes.str());
  if (job.started()) line("BatchHost={}", query.cluster.nodes[job.shares.front().first_node].name);
  line("NumNodes={}{} NumCPUs={} NumTasks={} CPUs/Task={} ReqB:S:C:T=0:0:*:*", job.tres.nodes,
       !job.started() && asked.max_nodes > 0 ? fmt::format("-{}", asked.max_nodes) : "", tres.cpus, tasks_of(job),
       std::max(1, asked.cpus_per_task));
  line("TRES={}", controller_tres(tres));
  line("Socks/Node=* NtasksPerN:B:S:C={}:0:*:* CoreSpec=*", asked.tasks_per_node);
  line("MinCPUsNode={} MinMemory{}={} MinTmpDiskNode=0", least_cpus_on_a_node(job),
       per == MemoryPer::Node ? "Node" : "CPU", slurm_memory(memory));
  line("Features={} DelayBoot=00:00:00", or_null(asked.constraint.str()));
  line("OverSubscribe={} Contiguous={:d} Licenses=(null) Network=(null)", sharing_word(job), asked.contiguous);
  line("Command={}", path_in_home(job, job.script));
  line("WorkDir=/home/{}", job.user.str());
  if (!job.comment.empty()) line("Comment={} ", job.comment.str());
  if (job.is_batch) {
    const Symbol usual(fmt::format("slurm-{}.out", to_string(job.id)));
    line("StdErr={}", path_in_home(job, job.error_file.empty() ? usual : job.error_file));
    line("StdIn=/dev/null");
    line("StdOut={}", path_in_home(job, job.output_file.empty() ? usual : job.output_file));
  }
  line("Power=");
  if (asked.gpus > 0) line("TresPerJob=gres:gpu:{}", asked.gpus);
  if (asked.gpus_per_node > 0) line("TresPerNode={}", gpus_on_a_node(job));
  line("");
  return line.text;
}

std::string node_listing(NodeId node, const NodeNow& now, const Query& query) {
  const NodeGroup& group = query.cluster.group_of(node);
  const std::string& name = query.cluster.nodes[node].name;
  const Tres& held = now.allocated;
  std::vector<Symbol> partitions;
  for (const Partition& partition : query.cluster.partitions) {
    if (std::ranges::binary_search(partition.nodes, node)) partitions.push_back(partition.name);
  }
  Listing line;
  line("NodeName={} Arch=x86_64 CoresPerSocket={} ", name, cores_per_socket(group));
  line("CPUAlloc={0} CPUEfctv={1} CPUTot={1} CPULoad=N/A", held.cpus, group.cpus());
  line("AvailableFeatures={}", features_of(group));
  line("ActiveFeatures={}", features_of(group));
  line("Gres={}", gres_of(group));
  line("NodeAddr={0} NodeHostName={0} Version={1}", name, slurm_version);
  line("OS=Linux");
  line("RealMemory={} AllocMem={} FreeMem=N/A Sockets={} Boards=1", group.memory.value, held.memory.value,
       group.sockets);
  line("State={}{}{}{} ThreadsPerCore={} TmpDisk=0 Weight={} Owner=N/A MCS_label=N/A", now.base_state(group),
       now.is(NodeHealth::Drained) ? "+DRAIN" : "", now.in_maintenance ? "+MAINTENANCE" : "",
       now.is_reserved ? "+RESERVED" : "", group.threads_per_core, group.weight);
  line("Partitions={} ", joined_names(partitions, ""));
  line("BootTime={0} SlurmdStartTime={0}", query.calendar.format({}));
  line("LastBusyTime=Unknown");
  line("CfgTRES={}", controller_tres({group.cpus(), group.memory, group.gpu_count()}));
  line("AllocTRES={}{}", held == Tres() ? "" : fmt::format("cpu={},mem={}", held.cpus, slurm_memory(held.memory)),
       held.gpus > 0 ? fmt::format(",gres/gpu={}", held.gpus) : "");
  line("CapWatts=n/a");
  line("CurrentWatts=0 AveWatts=0");
  line("ExtSensorsJoules=n/s ExtSensorsWatts=0 ExtSensorsTemp=n/s");
  if (now.outage != nullptr)
    line("Reason={} [root@{}]", now.outage->reason.str(), query.calendar.format(now.outage->when.from));
  return line.text;
}

Tres tres_of_nodes(const Cluster& cluster, std::span<const NodeId> nodes) {
  Tres all;
  for (const NodeId node : nodes) all += cluster.group_of(node).tres();
  return all;
}

std::string partition_listing(const Partition& partition, const PartitionNow& now, const Cluster& cluster) {
  const auto yes = [](bool holds) { return holds ? "YES" : "NO"; };
  const auto memory = [](std::string_view key, Mebibytes per_cpu, Mebibytes per_node) {
    return per_cpu.value > 0
               ? fmt::format("{}MemPerCPU={}", key, per_cpu.value)
               : fmt::format("{}MemPerNode={}", key, per_node.value > 0 ? std::to_string(per_node.value) : "UNLIMITED");
  };
  const auto access = [](std::string_view what, const std::vector<Symbol>& allowed, const std::vector<Symbol>& denied) {
    return denied.empty() ? fmt::format("Allow{}={}", what, joined_names(allowed, "ALL"))
                          : fmt::format("Deny{}={}", what, joined_names(denied, ""));
  };
  const Tres all = tres_of_nodes(cluster, partition.nodes);
  Listing line;
  line("PartitionName={}", partition.name.str());
  line("AllowGroups=ALL {} {}", access("Accounts", partition.allow_accounts, partition.deny_accounts),
       access("Qos", partition.allow_qos, partition.deny_qos));
  line("AllocNodes=ALL Default={} QoS={}", yes(partition.is_default),
       partition.qos.empty() ? "N/A" : partition.qos.str());
  line("DefaultTime={} DisableRootJobs=NO ExclusiveUser={} GraceTime={:.0f} Hidden=NO",
       partition.default_time ? format_slurm_duration(*partition.default_time) : "NONE", yes(partition.exclusive_user),
       partition.grace_time.value);
  line("MaxNodes={} MaxTime={} MinNodes={} LLN=NO MaxCPUsPerNode={}", or_unlimited(partition.max_nodes),
       format_slurm_duration(now.max_time), partition.min_nodes, or_unlimited(partition.max_cpus_per_node));
  line("Nodes={}", host_list(cluster, partition.nodes));
  line("PriorityJobFactor={} PriorityTier={} RootOnly=NO ReqResv=NO OverSubscribe={}", partition.priority_job_factor,
       partition.priority_tier, partition.whole_nodes ? "EXCLUSIVE" : "NO");
  line("OverTimeLimit=NONE PreemptMode={}", preempt_word(partition.preempt_mode));
  line("State={} TotalCPUs={} TotalNodes={} SelectTypeParameters=NONE", state_word(now.state), all.cpus, all.nodes);
  line("JobDefaults=(null)");
  line("{} {}", memory("Def", partition.memory.default_per_cpu, partition.memory.default_per_node),
       memory("Max", partition.memory.max_per_cpu, partition.memory.max_per_node));
  line("TRES={}", controller_tres(all));
  return line.text;
}

std::string reservation_listing(const Reservation& reservation, const Query& query) {
  int cores = 0;
  for (const NodeId node : reservation.nodes) cores += query.cluster.group_of(node).cores;
  Listing line;
  line("ReservationName={} StartTime={} EndTime={} Duration={}", reservation.name.str(),
       query.calendar.format(reservation.when.from), query.calendar.format(reservation.when.to),
       format_slurm_duration(reservation.when.to - reservation.when.from));
  line("Nodes={} NodeCnt={} CoreCnt={} Features=(null) PartitionName=(null) Flags={}SPEC_NODES{}",
       host_list(query.cluster, reservation.nodes), reservation.nodes.size(), cores,
       reservation.maintenance ? "MAINT," : "",
       reservation.nodes.size() == query.cluster.nodes.size() ? ",ALL_NODES" : "");
  line("TRES=cpu={}", tres_of_nodes(query.cluster, reservation.nodes).cpus);
  line("Users={} Groups=(null) Accounts={} Licenses=(null) State={} BurstBuffer=(null) Watts=n/a",
       joined_names(reservation.users, "(null)"), joined_names(reservation.accounts, "(null)"),
       reservation.when.contains(query.state.now) ? "ACTIVE" : "INACTIVE");
  line("MaxStartDelay=(null)");
  return line.text;
}

/// The settings that decide who runs when.
std::string config_listing(const Query& query) {
  const SlurmSettings& slurm = query.cluster.slurm;
  const PrioritySettings& priority = slurm.priority;
  std::string text = fmt::format("Configuration data as of {}\n", query.calendar.format(query.state.now));
  const auto add = [&](std::string_view key, const auto& value) { text += fmt::format("{:<23} = {}\n", key, value); };
  add("ClusterName", query.cluster.name);
  add("EnforcePartLimits", std::array{"NO", "ANY", "ALL"}.at(static_cast<std::size_t>(slurm.enforce_part_limits)));
  add("FirstJobId", slurm.first_job_id);
  add("JobRequeue", int{slurm.job_requeue});
  add("MaxArraySize", slurm.max_array_size);
  add("PreemptMode", preempt_word(slurm.preempt_mode));
  add("PreemptType", std::array{"preempt/none", "preempt/partition_prio", "preempt/qos"}.at(
                         static_cast<std::size_t>(slurm.preempt_type)));
  add("PriorityDecayHalfLife", format_slurm_duration(priority.decay_half_life));
  add("PriorityCalcPeriod", format_slurm_duration(priority.calc_period));
  add("PriorityMaxAge", format_slurm_duration(priority.max_age));
  add("PriorityType", priority.multifactor ? "priority/multifactor" : "priority/basic");
  add("PriorityWeightAge", priority.age_weight);
  add("PriorityWeightAssoc", priority.association_weight);
  add("PriorityWeightFairShare", priority.fair_share_weight);
  add("PriorityWeightJobSize", priority.job_size_weight);
  add("PriorityWeightPartition", priority.partition_weight);
  add("PriorityWeightQOS", priority.qos_weight);
  add("SchedulerType", slurm.scheduler.backfill ? "sched/backfill" : "sched/builtin");
  add("SLURM_VERSION", slurm_version);
  return text;
}

/// Throws if there is none.
std::vector<std::string> listings_of(std::string_view entity, const std::string& name, const Query& query) {
  const Cluster& cluster = query.cluster;
  std::vector<std::string> listings;
  std::string none;
  if (abbreviates(entity, "jobs", 1) || equal_ignoring_case(entity, "jobid")) {
    const auto id = parse_job_id(name);
    const std::vector<JobId> ids = id ? std::vector{*id} : std::vector<JobId>();
    for (const JobRow& row : job_rows(query.state, {.ended_since = query.state.now - remembered_for})) {
      if (name.empty() || row.is_among(ids)) listings.push_back(job_listing(row, query));
    }
    none = name.empty() ? "No jobs in the system" : "slurm_load_jobs error: Invalid job id specified";
  } else if (abbreviates(entity, "nodes", 1) || equal_ignoring_case(entity, "nodename")) {
    const std::vector<NodeNow> nodes = nodes_now(query);
    none = fmt::format("Node {} not found", name);
    try {
      for (const NodeId node : find_nodes(name.empty() ? "ALL" : name, cluster))
        listings.push_back(node_listing(node, nodes[node], query));
    } catch (const CommandError&) {
      throw CommandError(none);
    }
  } else if (abbreviates(entity, "partitions", 1) || equal_ignoring_case(entity, "partitionname")) {
    for (std::size_t i = 0; i < cluster.partitions.size(); ++i) {
      if (name.empty() || name == cluster.partitions[i].name.str())
        listings.push_back(partition_listing(cluster.partitions[i], query.state.partitions[i], cluster));
    }
    none = fmt::format("Partition {} not found", name);
  } else if (abbreviates(entity, "reservations", 1) || equal_ignoring_case(entity, "reservationname")) {
    for (const Reservation& reservation : query.state.reservations) {
      if (name.empty() || name == reservation.name.str()) listings.push_back(reservation_listing(reservation, query));
    }
    none = name.empty() ? "No reservations in the system" : fmt::format("Reservation {} not found", name);
  } else {
    throw CommandError(
        fmt::format("invalid entity:{} for keyword:show\nhint: twinrack shows job, node, partition, reservation, "
                    "config and hostnames",
                    entity));
  }
  if (listings.empty() && !name.empty()) throw CommandError(none);
  return listings.empty() ? std::vector{none} : listings;
}

}  // namespace

std::string scontrol_show(const Query& query) {
  const QueryOptions options(query, show_options);
  const Words& words = options.operands();
  if (words.size() < 2) throw CommandError("too few arguments for keyword:show");
  const std::size_t equals = words[1].find('=');
  const std::string entity = words[1].substr(0, equals);
  const std::string name = equals != std::string::npos ? words[1].substr(equals + 1) : words.size() > 2 ? words[2] : "";
  if (abbreviates(entity, "config", 1)) return config_listing(query);
  if (abbreviates(entity, "hostnames", 5)) return fmt::format("{}\n", fmt::join(expand_hostlist(name), "\n"));
  std::string text;
  for (const std::string& listing : listings_of(entity, name, query)) {
    const bool is_one_line = options.has("oneliner") || listing.find('\n') == std::string::npos;
    text += is_one_line ? boost::replace_all_copy(listing, "\n   ", " ") + '\n' : listing + "\n\n";
  }
  return text;
}

}  // namespace twinrack
