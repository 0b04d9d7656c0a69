#include "model/live/reading/job_request.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/formats/logs/sacct_values.hpp"

namespace twinrack::live {
namespace {

/// The last of the counts in a value such as "0:0:*:1"; 0 for "*".
int last_count(std::string_view counts) { return to_number<int>(counts.substr(counts.rfind(':') + 1)).value_or(0); }

int first_gpu_count(std::string_view text) {
  const std::vector<GpuGroup> gpus = gpus_in(text);
  return gpus.empty() ? 0 : gpus.front().count;
}

class RequestWriter {
public:
  RequestWriter(const Record& job, bool has_started) : job_(job), has_started_(has_started), tres_(tres_of(job)) {}

  Words write() && {
    write_nodes_and_tasks();
    write_gpus();
    write_memory();
    write_sharing();
    add("constraint", job_["Features"]);
    add("nodelist", job_["ReqNodeList"]);
    add("exclude", job_["ExcNodeList"]);
    if (!has_started_) add("time-min", job_["TimeMin"]);
    add_flag("contiguous", job_.count("Contiguous") == 1);
    add_flag("spread-job", job_["SpreadJob"] == "Yes");
    add_flag(job_["Requeue"] == "0" ? "no-requeue" : "requeue", !job_["Requeue"].empty());
    add("kill-on-invalid-dep", lowered(job_["KillOInInvalidDependent"]));
    // Only root may give a negative one. That then shows as a part of the priority which the model does not explain.
    add("nice", job_.count("Nice"));
    return std::move(words_);
  }

private:
  void add(std::string_view option, std::string_view value) {
    if (!value.empty()) words_.push_back(fmt::format("--{}={}", option, value));
  }
  void add(std::string_view option, std::int64_t count) { add(option, count > 0 ? std::to_string(count) : ""); }
  void add_flag(std::string_view option, bool given) {
    if (given) words_.push_back(fmt::format("--{}", option));
  }

  /// A pending job's NumNodes begins with Slurm's guess. The least that it asked for is in its TRES, and it is also
  /// what NumTasks shows for a job that states no tasks.
  void write_nodes_and_tasks() {
    const std::string_view range = job_["NumNodes"];
    const std::int64_t least = std::max<std::int64_t>(1, tres_.nodes > 0 ? tres_.nodes : job_.count("NumNodes"));
    const std::int64_t most = has_started_ ? least
                              : range.find('-') == std::string_view::npos
                                  ? 0
                                  : sacct::parse_count(range.substr(range.find('-') + 1)).value_or(0);
    if (least > 1 || most > 0) add("nodes", most == least ? std::to_string(least) : fmt::format("{}-{}", least, most));

    const std::int64_t per_task = std::max<std::int64_t>(1, job_.count("CPUs/Task"));
    const std::int64_t per_node = job_.count("NtasksPerN:B:S:C");
    const std::int64_t tasks = job_["NumTasks"].empty() ? job_.count("NumCPUs") / per_task : job_.count("NumTasks");
    if (tasks > least || first_gpu_count(job_["TresPerTask"]) > 0) add("ntasks", tasks);
    if (per_task > 1) add("cpus-per-task", per_task);
    add("ntasks-per-node", per_node);
    add("ntasks-per-core", last_count(job_["NtasksPerN:B:S:C"]));
    add("threads-per-core", last_count(job_["ReqB:S:C:T"]));
    if (job_.count("MinCPUsNode") > per_task * std::max<std::int64_t>(1, per_node))
      add("mincpus", job_.count("MinCPUsNode"));
    // --overcommit shows only as fewer CPUs than the tasks would need.
    add_flag("overcommit", tasks > least && job_.count("NumCPUs") < tasks * per_task);
  }

  void write_gpus() {
    const auto add_gpus = [&](std::string_view option, std::string_view listed) {
      Words parts;
      for (const auto& [type, count] : gpus_in(listed))
        parts.push_back(fmt::format("{}{}{}", type.str(), type.empty() ? "" : ":", count));
      add(option, fmt::to_string(fmt::join(parts, ",")));
    };
    add_gpus("gpus", job_["TresPerJob"]);
    // Gres is its name before Slurm 18.08. A job with GPUs per socket gets them on one socket of each node.
    for (const std::string_view key : {"TresPerNode", "Gres", "TresPerSocket"}) {
      if (first_gpu_count(job_[key]) == 0) continue;
      add_gpus("gpus-per-node", job_[key]);
      break;
    }
    add_gpus("gpus-per-task", job_["TresPerTask"]);
    if (job_.count("CPUs/Task") <= 1) add("cpus-per-gpu", first_gpu_count(job_["CpusPerTres"]));
    add("ntasks-per-gpu", job_.count("NtasksPerTRES"));
  }

  /// Beside a memory per GPU, the site's default per CPU or per node is still listed.
  void write_memory() {
    const auto add_memory = [&](std::string_view option, std::string_view key) {
      const auto memory = sacct::parse_memory_request(job_[key]);
      if (!job_[key].empty()) add(option, std::to_string(memory ? memory->amount.value : 0));
    };
    const int per_gpu = first_gpu_count(job_["MemPerTres"]);
    if (per_gpu > 0 && (tres_.gpus == 0 || tres_.memory.value == tres_.gpus * per_gpu)) {
      add("mem-per-gpu", per_gpu);
      return;
    }
    add_memory("mem-per-cpu", "MinMemoryCPU");
    add_memory("mem", "MinMemoryNode");
  }

  /// Shared=0 until Slurm 15.08, then OverSubscribe=NO, and in the latest releases a key of its own.
  void write_sharing() {
    const std::string_view stated = job_["Exclusive"];
    const std::string_view sharing = job_["OverSubscribe"].empty() ? job_["Shared"] : job_["OverSubscribe"];
    add_flag("exclusive", stated.empty() ? is_one_of(sharing, "NO 0 EXCLUSIVE") : is_one_of(stated, "NODE TOPO"));
    add_flag("exclusive=user", sharing == "USER" || stated == "USER");
  }

  const Record& job_;
  bool has_started_;
  Tres tres_;
  Words words_;
};

}  // namespace

Words request_of(const Record& job, bool has_started) { return RequestWriter(job, has_started).write(); }

Tres tres_of(const Record& job) {
  // One list until Slurm 22.05, and two since.
  for (const std::string_view key : {"AllocTRES", "TRES", "ReqTRES"}) {
    if (const auto resources = sacct::parse_tres(job[key]); resources && !job[key].empty()) return resources->amounts;
  }
  return {};
}

}  // namespace twinrack::live
