#include "model/live/reading/job_listing.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/formats/job_log.hpp"
#include "model/formats/logs/sacct_values.hpp"
#include "model/live/reading/job_records.hpp"
#include "model/live/reading/job_request.hpp"
#include "model/workload/dependency.hpp"

namespace twinrack::live {
namespace {

int as_int(std::int64_t count) { return static_cast<int>(std::min<std::int64_t>(count, no_limit)); }

/// Where only the totals are known.
std::vector<Holding> spread_evenly(std::string_view nodes, const Tres& total) {
  const std::int64_t count = std::max<std::int64_t>(1, std::ssize(expand_hostlist(nodes)));
  Holding holding{std::string(nodes), as_int(std::max<std::int64_t>(1, total.cpus / count)), total.memory / count};
  if (total.gpus >= count) holding.gpus.push_back({{}, as_int(total.gpus / count)});
  return {holding};
}

std::vector<Holding> holdings_of(const ListedJob& record) {
  Tres total = tres_of(record.job);
  total.cpus = record.job.count("NumCPUs");
  if (record.nodes.empty()) return spread_evenly(record.job["NodeList"], total);
  std::vector<Holding> holdings;
  std::int64_t listed = 0;
  for (const Record& line : record.nodes) {
    holdings.push_back({std::string(line["Nodes"]),
                        as_int(line.count("CPU_IDs")),
                        {line.count("Mem")},
                        gpus_in(line["GRES"].empty() ? line["GRES_IDX"] : line["GRES"])});
    listed += holdings.back().cpus * std::ssize(expand_hostlist(line["Nodes"]));
  }
  // CPU_IDs are all the threads of its cores, even where Slurm counts only the cores, or only the CPUs asked for.
  for (Holding& holding : holdings) {
    if (listed > total.cpus) holding.cpus = as_int((holding.cpus * total.cpus + listed - 1) / listed);
    holding.cpus = std::max(1, holding.cpus);
  }
  return holdings;
}

/// Without the conditions that have failed: the jobs that they name may be gone.
std::string open_conditions(std::string_view listed) {
  const char* const separator = listed.find('?') == std::string_view::npos ? "," : "?";
  std::vector<std::string_view> open;
  for (const std::string_view condition : split(listed, separator)) {
    if (!condition.ends_with("(failed)")) open.push_back(condition.substr(0, condition.find('(')));
  }
  std::string text = fmt::to_string(fmt::join(open, separator));
  return parse_dependency(text) ? text : "";
}

std::optional<JobState> state_of(std::string_view word) {
  if (word == "SUSPENDED") return JobState::Suspended;
  if (is_one_of(word, "CONFIGURING POWER_UP_NODE RESIZING SIGNALING STOPPED")) return JobState::Running;
  if (is_one_of(word, "REQUEUED REQUEUE_FED REQUEUE_HOLD RESV_DEL_HOLD SPECIAL_EXIT EXPEDITING"))
    return JobState::Pending;
  // Its program has ended, and its nodes come free in a moment.
  if (is_one_of(word, "COMPLETING STAGE_OUT REVOKED")) return JobState::Cancelled;
  return sacct::parse_state(word);
}

void read_identity(const Record& record, ObservedJob& job) {
  job.id = {record.count("JobId")};
  for (const std::string kind : {"Het", "Pack"}) {
    if (record.count(kind + "JobId") > 0)
      job.id = {record.count(kind + "JobId"), as_int(record.count(kind + "JobOffset")), '+'};
  }
  if (record.count("ArrayJobId") > 0) {
    const std::string_view tasks = record["ArrayTaskId"].substr(0, record["ArrayTaskId"].find('%'));
    job.id = {record.count("ArrayJobId"), to_number<int>(tasks).value_or(-1)};
    const std::int64_t throttle = record.count("ArrayTaskThrottle");
    job.array = throttle > 0 ? fmt::format("{}%{}", tasks, throttle) : std::string(record["ArrayTaskId"]);
  }
  job.name = Symbol(record["JobName"]);
  job.user = Symbol(record["UserId"].substr(0, record["UserId"].find('(')));
  job.account = Symbol(record["Account"]);
  job.partition = Symbol(record["Partition"]);
  job.qos = Symbol(record["QOS"]);
  job.reservation = Symbol(record["Reservation"]);
}

std::optional<ObservedJob> job_of(const ListedJob& listed) {
  const Record& record = listed.job;
  const auto state = state_of(record["JobState"]);
  ObservedJob job{.submit = record.moment("SubmitTime"), .priority = record.count("Priority")};
  read_identity(record, job);
  if (!state || job.submit == never || job.id.number <= 0 || job.user.empty()) return std::nullopt;
  job.state = *state;
  job.time_limit = parse_slurm_duration(record["TimeLimit"]).value_or(Seconds{});
  job.request = request_of(record, job.state != JobState::Pending);
  if (job.state == JobState::Pending) {
    job.reason = Symbol(record["Reason"].substr(0, record["Reason"].find(',')));
    job.dependency = open_conditions(record["Dependency"]);
    job.begin = record.moment("EligibleTime");
    job.accruing = record["AccrueTime"].empty() ? job.begin : record.moment("AccrueTime");
    job.estimate = record.moment("StartTime");
  } else if (!record["NodeList"].empty()) {
    job.start = record.moment("StartTime");
    job.elapsed = parse_slurm_duration(record["RunTime"]).value_or(Seconds{});
    job.holdings = holdings_of(listed);
    if (job.start == never || job.elapsed == never || !parse_holdings(to_string(job.holdings))) return std::nullopt;
  }
  return job.holds_nodes() && job.holdings.empty() ? std::nullopt : std::optional(job);
}

}  // namespace

std::vector<ObservedJob> read_job_listing(std::string_view text, std::vector<Gap>& gaps, std::string_view mark,
                                          const std::function<std::string()>& list_ids) {
  const std::vector<ListedJob> records = listed_jobs(text, mark, list_ids);
  std::vector<ObservedJob> jobs;
  for (const ListedJob& record : records) {
    try {
      if (std::optional<ObservedJob> job = job_of(record)) jobs.push_back(std::move(*job));
    } catch (const InputError&) {
      // A malformed host list: the job is counted below.
    }
  }
  std::ranges::stable_sort(jobs, {}, &ObservedJob::id);
  const auto repeats = std::ranges::unique(jobs, {}, &ObservedJob::id);
  jobs.erase(repeats.begin(), repeats.end());
  if (const std::ptrdiff_t lost = std::ssize(records) - std::ssize(jobs); lost > 0)
    gaps.push_back({counted(lost, "job") + " that `scontrol show job` lists in a form that is not understood"});
  return jobs;
}

std::vector<ObservedJob> read_job_history(std::string_view text, std::string_view mark) {
  if (text.find(mark) == std::string_view::npos) mark = "";
  std::string table;
  for_each_line(text, [&](std::string_view line, int /*number*/) {
    // Whatever a login script printed comes before the header.
    if (line.find(table.empty() ? "JobID|" : mark) == std::string_view::npos) return;
    if (!mark.empty()) {
      for (std::size_t at = 0; (at = line.find(mark)) != std::string_view::npos; line.remove_prefix(at + mark.size()))
        table += line.substr(0, at);
    }
    table.append(line) += '\n';
  });
  if (trimmed(table).find('\n') == std::string_view::npos) return {};

  const Workload log = read_job_log({"sacct", std::move(table)}).workload;
  const Seconds zero{static_cast<double>(log.calendar.epoch)};
  std::vector<ObservedJob> jobs;
  for (const Job& job : log.jobs) {
    if (job.recorded.start == never || job.recorded.nodes.empty()) continue;
    const ResourceRequest& held = job.resources;
    const std::int64_t nodes = std::max(1, held.min_nodes);
    const Tres total{held.tasks, held.memory * (held.memory_per == MemoryPer::Cpu ? held.tasks : nodes),
                     std::max<std::int64_t>(held.gpus, held.gpus_per_node * nodes)};
    jobs.push_back({.id = job.id,
                    .name = job.name,
                    .user = job.user,
                    .account = job.account,
                    .partition = job.partition,
                    .qos = job.qos,
                    .state = job.outcome,
                    .request = {fmt::format("--nodes={}", nodes), fmt::format("--ntasks={}", held.tasks)},
                    .holdings = spread_evenly(job.recorded.nodes.str(), total),
                    .submit = zero + job.submit,
                    .start = zero + job.recorded.start,
                    .elapsed = job.runtime,
                    .time_limit = job.time_limit});
  }
  return jobs;
}

}  // namespace twinrack::live
