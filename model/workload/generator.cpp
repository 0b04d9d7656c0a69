#include "model/workload/generator.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>

#include <fmt/core.h>

#include "model/base/text.hpp"
#include "model/workload/population.hpp"
#include "model/workload/rhythm.hpp"

/// Work is drawn for each pool of nodes until it has its load, then laid out in time. Every figure here is assumed.
namespace twinrack {
namespace {

constexpr Seconds longest_runtime = hour * 30;
/// The work that a cluster already has in hand is submitted over this time, so that a run does not start idle.
constexpr Seconds opening = minute * 30;
/// How far a burst may stray from its turn. Without it, the load would be smoother than any real one.
constexpr Seconds stray = hour * 5;

/// A job, before its times are scaled.
struct Draft {
  float runtime = 0;
  Fate fate = Fate::Completes;
};

/// What a user submits at one sitting: an array, or a few jobs from one script.
struct Burst {
  const Habit* habit = nullptr;
  std::size_t pool = 0;
  int first_draft = 0, count = 0;
  Seconds work_before;  ///< In its pool.
  bool opens = false;
};

/// What has been drawn for a pool. Work is counted as time on one whole node.
struct Demand {
  Seconds work;
  double opening_width = 0;
  Seconds opening_work;
  PerJobClass<double> jobs{};
  double time_scale = 1;
};

/// One sbatch command.
struct Command {
  Seconds at;
  int burst = 0, first_draft = 0, count = 0;
};

class Generator {
public:
  Generator(const GeneratorSettings& settings, const Cluster& cluster, std::uint64_t seed)
      : settings_(settings),
        random_(seed),
        population_(settings, cluster, random_),
        demands_(population_.pool_count()),
        duration_(settings.duration.value_or(week)),
        // A period of hours would be filled by a handful of ordinary jobs.
        shortening_(std::min(duration_ / (day * 2), 1.0)) {
    if (demands_.empty()) {
      throw InputError(settings.where,
                       "the platform has no open partition that can run any class of job in the workload's mix");
    }
    for (std::size_t pool = 0; pool < demands_.size(); ++pool) nodes_ += population_.node_count(pool);
  }

  Workload generate(Calendar calendar, std::int64_t first_id, std::vector<std::string>& notes) {
    draw();
    fit_to_load();
    Workload workload{.calendar = calendar, .steady_period = Interval{{}, duration_}};
    workload.jobs.reserve(drafts_.size());
    Seconds offered;
    for (const Command& command : lay_out(Rhythm(calendar, duration_))) {
      offered += submit(command, first_id++, workload.jobs);
    }
    const double load = offered / (duration_ * nodes_);
    if (std::abs(load / settings_.load - 1) > 0.1) {
      notes.push_back(fmt::format("{} offer a load of {:.2f}, not {}: change the workload's jobs or duration",
                                  counted(std::ssize(workload.jobs), "generated job"), load, settings_.load));
    }
    return workload;
  }

private:
  Seconds budget(std::size_t pool) const { return duration_ * settings_.load * population_.node_count(pool); }

  /// Always for the pool that is furthest from its load.
  void draw() {
    using Fill = std::pair<double, std::size_t>;
    std::priority_queue<Fill, std::vector<Fill>, std::greater<>> emptiest;
    for (std::size_t pool = 0; pool < demands_.size(); ++pool) emptiest.emplace(0, pool);
    while (settings_.jobs > 0 ? std::ssize(drafts_) < settings_.jobs : emptiest.top().first < 1) {
      const std::size_t pool = emptiest.top().second;
      emptiest.pop();
      draw_burst(pool);
      emptiest.emplace(demands_[pool].work / budget(pool), pool);
      if (drafts_.size() > max_scene_jobs) {
        throw InputError(settings_.where,
                         fmt::format("the workload would have more than {}: shorten its duration, or give `jobs`",
                                     counted(max_scene_jobs, "job")));
      }
    }
  }

  /// The class that is furthest behind its part of the mix.
  JobClass next_class(std::size_t pool) const {
    std::pair<double, JobClass> next{never.value, JobClass::Array};
    for (std::size_t i = 0; i < job_class_names.size(); ++i) {
      const auto kind = static_cast<JobClass>(i);
      // An array brings many jobs at once, so it waits longer for its first turn.
      const double head_start = kind == JobClass::Array ? 15 : 1;
      if (population_.runs(pool, kind))
        next = std::min(next, {(demands_[pool].jobs[i] + head_start) / settings_.mix[i], kind});
    }
    return next.second;
  }

  Draft draw_job(const Habit& habit) {
    const double luck = random_.unit();
    const bool is_array = habit.array_tasks > 0;
    Fate fate = luck < 0.06 ? Fate::Fails : luck < 0.07 ? Fate::RunsOutOfMemory : Fate::Completes;
    if (luck > 0.97 && !is_array) fate = Fate::RunsOutOfTime;
    Seconds runtime = habit.usual_runtime * random_.factor(is_array ? 0.3 : 0.6);
    if (fate == Fate::Fails || fate == Fate::RunsOutOfMemory) {
      const double progress = random_.unit();  // Most that fail do so early.
      runtime = runtime * (0.002 + progress * progress * progress);
    }
    runtime = std::min(std::min(runtime, longest_runtime) * shortening_, habit.longest_limit * 0.95);
    return {static_cast<float>(runtime.value), fate};
  }

  void draw_burst(std::size_t pool) {
    const JobClass kind = next_class(pool);
    const Habit& habit = population_.pick_habit(pool, kind, random_);
    Demand& demand = demands_[pool];
    const double nodes = population_.node_count(pool);
    int count = habit.array_tasks;
    if (count == 0) {
      count = random_.one_of({1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 6, 10});
      count = std::clamp(static_cast<int>(std::min(nodes / 2 / habit.width, 10.0)), 1, count);
    }
    if (settings_.jobs > 0) count = std::min(count, settings_.jobs - static_cast<int>(drafts_.size()));

    const bool opens = demand.opening_width < nodes * std::min(settings_.load, 1.0);
    bursts_.push_back({&habit, pool, static_cast<int>(drafts_.size()), count, demand.work, opens});
    for (int i = 0; i < count; ++i) demand.work += Seconds{drafts_.emplace_back(draw_job(habit)).runtime} * habit.width;
    demand.jobs[static_cast<std::size_t>(kind)] += count;
    if (opens) {
      demand.opening_width += habit.width * count;
      demand.opening_work = demand.work;
    }
  }

  void fit_to_load() {
    if (settings_.jobs > 0 && !settings_.duration) {
      Seconds work;
      for (const Demand& demand : demands_) work += demand.work;
      duration_ = minute * std::ceil(work / (minute * settings_.load * nodes_));
      return;
    }
    for (std::size_t pool = 0; pool < demands_.size(); ++pool) {
      if (demands_[pool].work > Seconds{}) demands_[pool].time_scale = budget(pool) / demands_[pool].work;
    }
  }

  Seconds start_of(const Burst& burst, const Rhythm& rhythm) {
    const Demand& demand = demands_[burst.pool];
    if (burst.opens) return {std::floor(std::min(opening, duration_ / 20).value * random_.unit())};
    const double turn = (burst.work_before - demand.opening_work) / (demand.work - demand.opening_work);
    const double strayed = turn + (2 * random_.unit() - 1) * std::min(stray / duration_, 0.25);
    return rhythm.moment_of(strayed > 1 ? 2 - strayed : std::abs(strayed));
  }

  std::vector<Command> lay_out(const Rhythm& rhythm) {
    std::vector<Command> commands;
    for (int index = 0; index < std::ssize(bursts_); ++index) {
      const Burst& burst = bursts_[index];
      Seconds at = start_of(burst, rhythm);
      const int per_command = burst.habit->array_tasks > 0 ? burst.count : 1;
      for (int done = 0; done < burst.count; done += per_command) {
        commands.push_back({at, index, burst.first_draft + done, per_command});
        const Seconds next = at + Seconds{std::ceil(20 * random_.factor(1.5))};
        if (next < duration_) at = next;
      }
    }
    std::ranges::stable_sort(commands, {}, [](const Command& command) { return command.at.value; });
    return commands;
  }

  /// Gives the work that it offers.
  Seconds submit(const Command& command, std::int64_t id, std::vector<Job>& jobs) const {
    const Habit& habit = *bursts_[command.burst].habit;
    const double scale = demands_[bursts_[command.burst].pool].time_scale;
    const std::size_t first = jobs.size();
    Seconds limit;
    Seconds work;
    for (int task = 0; task < command.count; ++task) {
      const Draft& draft = drafts_[command.first_draft + task];
      Job& job = jobs.emplace_back(habit.job);
      job.id = {id, habit.array_tasks > 0 ? task : -1};
      job.submit = job.begin = command.at;
      set_times(job, habit, Seconds{draft.runtime} * scale, scale * shortening_, draft.fate);
      limit = std::max(limit, job.time_limit);
      work += std::min(job.runtime, job.time_limit) * habit.width;
    }
    // The tasks of an array share one limit.
    for (Job& job : std::span(jobs).subspan(first)) job.time_limit = limit;
    return work;
  }

  const GeneratorSettings& settings_;
  Random random_;
  Population population_;
  std::vector<Demand> demands_;
  Seconds duration_;
  double shortening_;
  double nodes_ = 0;
  std::vector<Draft> drafts_;
  std::vector<Burst> bursts_;
};

}  // namespace

Workload generate_workload(const GeneratorSettings& settings, const Cluster& cluster, Calendar calendar,
                           std::uint64_t seed, std::vector<std::string>& notes) {
  return Generator(settings, cluster, seed).generate(calendar, cluster.slurm.first_job_id, notes);
}

}  // namespace twinrack
