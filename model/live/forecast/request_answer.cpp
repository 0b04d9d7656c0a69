#include "model/live/forecast/request_answer.hpp"

#include <cmath>

#include <fmt/format.h>

#include "model/base/slurm_time.hpp"
#include "model/commands/sbatch_options.hpp"

namespace twinrack::live {
namespace {

using Variant = RequestAnswer::Variant;

std::string time_option(Seconds limit) { return "--time=" + format_slurm_duration(minute * std::ceil(limit / minute)); }

/// The options for a request that is about `divisor` times narrower, and how many times it is exactly.
std::pair<Words, double> narrowed(const ResourceRequest& request, int divisor, bool uses_gres) {
  Words options;
  const std::string gpu_type = request.gpu_type.empty() ? "" : request.gpu_type.str() + ':';
  const int width = request.min_nodes > 1 ? request.min_nodes
                    : std::max<int>(request.gpus, request.gpus_per_node) > 1
                        ? std::max<int>(request.gpus, request.gpus_per_node)
                    : request.tasks > 1 ? request.tasks
                                        : request.cpus_per_task;
  if (width < divisor) return {};
  const int narrow = width / divisor;
  const auto scale = [&](std::string_view option, int count, std::string_view prefix = "") {
    if (count > 1)
      options.push_back(
          fmt::format("--{}={}{}", option, prefix, std::max<std::int64_t>(1, std::int64_t{count} * narrow / width)));
  };
  scale("nodes", request.min_nodes);
  scale("ntasks", request.tasks);
  scale("gpus", request.gpus, gpu_type);
  if (request.min_nodes <= 1) {
    scale(uses_gres ? "gres" : "gpus-per-node", request.gpus_per_node, (uses_gres ? "gpu:" : "") + gpu_type);
    scale("ntasks-per-node", request.max_nodes == 1 ? request.tasks_per_node : 0);
    scale("cpus-per-task", request.tasks <= 1 ? request.cpus_per_task : 0);
  }
  return {options, static_cast<double>(width) / narrow};
}

class Asker {
public:
  Asker(const Request& request, const Scene& snapshot, const Habits& habits, const Effort& effort)
      : request_(request), snapshot_(snapshot), habits_(habits), effort_(effort), answer_{.horizon = effort.horizon} {
    for (const Job& job : snapshot.workload.jobs) id_ = std::max(id_, job.id.number + 1);
  }

  RequestAnswer answer() && {
    const Job job = submit({}).job;
    const Seconds limit = time_limit_of(job);
    const Seconds runtime =
        std::min(limit, request_.runtime.value_or(habits_.runtime({job.user, job.name, limit}, 0.5)));
    try_variant({}, runtime);
    if (!answer_.variants.front().refusal.empty()) return std::move(answer_);

    // With a fifth to spare.
    const Seconds safe = request_.runtime.value_or(habits_.runtime({job.user, job.name, limit}, 0.9)) * 1.2;
    if (safe + minute < limit && safe < longest_assumed) try_variant({time_option(safe)}, runtime);
    const bool uses_gres = std::ranges::none_of(
        request_.options, [](const std::string& word) { return word.starts_with("--gpus-per-n"); });
    for (const int divisor : {2, 4, 8}) {
      auto [options, factor] = narrowed(job.resources, divisor, uses_gres);
      if (options.empty()) break;
      if (limit != never) options.push_back(time_option(limit * factor));
      try_variant(std::move(options), runtime * factor);
    }
    const auto end_of = [&](std::size_t variant) { return answer_.variants[variant].end.by_habits.likely; };
    for (std::size_t variant = 1; variant < answer_.variants.size(); ++variant) {
      if (end_of(variant) + minute < end_of(answer_.best)) answer_.best = variant;
    }
    return std::move(answer_);
  }

private:
  Submission submit(const Words& changes) const {
    // What follows a script's name would be the script's.
    Words words = request_.options;
    std::size_t operands = 0;
    if (!changes.empty())
      operands = parse_arguments(words, sbatch_option_specs(), Operands::EndOptions).operands.size();
    words.insert(words.end() - static_cast<std::ptrdiff_t>(operands), changes.begin(), changes.end());
    return sbatch(words, {snapshot_.cluster, snapshot_.workload.calendar, {}, request_.user}, request_.read_script);
  }

  Seconds time_limit_of(const Job& job) const {
    Seconds limit;
    play(submit({}), minute, {.horizon = {}, .draws = 0},
         [&](std::span<const Attempt> tasks) { limit = tasks.front().time_limit; });
    return job.time_limit == Seconds{} ? limit : job.time_limit;
  }

  template <class Look>
  Seconds play(Submission submission, Seconds runtime, const Effort& effort, Look look) const {
    Scene scene{.cluster = snapshot_.cluster, .workload = snapshot_.workload, .actions = snapshot_.actions};
    scene.policy = snapshot_.policy;
    std::vector<Job>& jobs = scene.workload.jobs;
    submission.job.id = {id_};
    submission.job.runtime = runtime;
    const auto later = std::ranges::find_if(jobs, [](const Job& job) { return job.submit > Seconds{}; });
    const std::ptrdiff_t first = later - jobs.begin();
    submission.append_to(jobs);
    std::rotate(jobs.begin() + first, jobs.end() - static_cast<std::ptrdiff_t>(submission.job_count()), jobs.end());
    const auto tasks_in = [&](const History& history) {
      return std::span(history.attempts).subspan(first, submission.job_count());
    };
    // From the end, where an array's last task to start is found at once.
    const auto all_have_started = [&](const History& history) {
      const std::span<const Attempt> tasks = tasks_in(history);
      return std::all_of(tasks.rbegin(), tasks.rend(), [](const Attempt& task) { return task.started(); });
    };
    return play_futures(
        scene, habits_, effort, [&](const Run& run) { look(tasks_in(run.history)); }, all_have_started);
  }

  void try_variant(Words changes, Seconds runtime) {
    Variant& variant = answer_.variants.emplace_back(Variant{std::move(changes), runtime});
    std::vector<Interval> times;
    const Seconds horizon = play(submit(variant.changes), runtime, effort_, [&](std::span<const Attempt> tasks) {
      if (tasks.front().state == JobState::Rejected) variant.refusal = tasks.front().reason.str();
      if (times.empty()) variant.reason = tasks.front().reason;
      Interval& when = times.emplace_back(Interval{never, {}});
      for (const Attempt& task : tasks)
        when = {std::min(when.from, task.start), std::max(when.to, std::min(task.end, task.start + runtime))};
    });
    std::vector<Seconds> starts;
    std::vector<Seconds> ends;
    for (const Interval when : times) {
      starts.push_back(when.from <= horizon ? when.from : never);
      ends.push_back(when.from <= horizon ? when.to : never);
    }
    variant.start = estimate_of(std::move(starts));
    variant.end = estimate_of(std::move(ends));
    answer_.horizon = std::min(answer_.horizon, horizon);
  }

  const Request& request_;
  const Scene& snapshot_;
  const Habits& habits_;
  const Effort& effort_;
  std::int64_t id_ = 1;
  RequestAnswer answer_;
};

}  // namespace

RequestAnswer answer_request(const Request& request, const Scene& snapshot, const Habits& habits,
                             const Effort& effort) {
  return Asker(request, snapshot, habits, effort).answer();
}

}  // namespace twinrack::live
