#include "model/demand/resample.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <numeric>
#include <tuple>
#include <unordered_map>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/demand/named_draw.hpp"
#include "model/demand/week_shift.hpp"
#include "model/workload/dependency.hpp"
#include "model/workload/generator.hpp"
#include "model/workload/random.hpp"

/// Layer 0 is the workload itself, and each further layer a copy in which every user's weeks are moved. A factor of 2.3
/// takes layers 0 and 1, and three tenths of layer 2.
namespace twinrack {
namespace {

/// A user's week with more than this share of the work is taken apart, or growth would come in lumps.
constexpr double largest_unit = 1.0 / 40;
constexpr Seconds longest_burst = minute * 10;

/// Near enough to weigh jobs of one kind against each other.
double work_of(const Job& job) {
  const ResourceRequest& asked = job.resources;
  const double nodes = std::max(asked.min_nodes, 1);
  const double tasks = std::max<double>(asked.tasks, nodes * std::max(asked.tasks_per_node, 1));
  const double width =
      asked.wants_gpus()
          ? std::max<double>({1.0 * asked.gpus, nodes * asked.gpus_per_node, tasks * asked.gpus_per_task})
          : std::max(tasks * std::max(asked.cpus_per_task, 1), nodes * asked.min_cpus_per_node);
  return width * std::max(job.runtime.value, 1.0);
}

class Resampler {
public:
  Resampler(const Workload& workload, std::span<const double> factors, std::uint64_t seed)
      : jobs_(workload.jobs),
        seed_(seed),
        period_(workload.steady_period.value_or(Interval{jobs_.front().submit, jobs_.back().submit})),
        shift_(period_, workload.calendar),
        layers_(jobs_.size(), 1) {
    std::map<std::tuple<std::string_view, bool, double>, std::vector<int>> kinds;
    for (int index = 0; index < std::ssize(jobs_); ++index) {
      const Job& job = jobs_[index];
      const bool stays = factors[index] == 1 || job.submit < period_.from || job.submit > period_.to ||
                         job.recorded.already_running || job.seen.at != never || job.on_login_node;
      if (!stays) kinds[{job.partition.str(), job.resources.wants_gpus(), factors[index]}].push_back(index);
    }
    for (auto& [kind, members] : kinds) choose(members, std::get<double>(kind));
  }

  std::int64_t job_count() const { return std::accumulate(layers_.begin(), layers_.end(), std::int64_t{0}); }
  int layer_count() const { return std::ranges::max(layers_); }

  std::vector<Job> jobs(std::int64_t stride) const {
    std::vector<Job> all;
    all.reserve(static_cast<std::size_t>(job_count()));
    for (int layer = 0, layers = layer_count(); layer < layers; ++layer) {
      const std::size_t first = all.size();
      std::unordered_map<Symbol, std::uint64_t> draws;
      for (std::size_t index = 0; index < jobs_.size(); ++index) {
        if (layer >= layers_[index]) continue;
        Job& job = all.emplace_back(jobs_[index]);
        if (layer == 0) continue;
        const auto [draw, is_new] = draws.try_emplace(job.user);
        if (is_new) draw->second = named_draw(seed_, job.user.str(), layer);
        const Seconds by = shift_.moved(job.submit, draw->second) - job.submit;
        for (Seconds* moment : {&job.submit, &job.begin, &job.recorded.end}) *moment += by;
        job.recorded.start = never;
        job.id.number += layer * stride;
      }
      if (layer > 0) redirect_dependencies(std::span(all).subspan(first), layer * stride);
    }
    std::ranges::stable_sort(all, {}, [](const Job& job) { return job.submit.value; });
    return all;
  }

private:
  /// Jobs that are taken or left together.
  struct Unit {
    std::span<const int> jobs;
    double work = 0;
    double turn = 0;
  };
  enum class Grain : std::uint8_t { Week, Burst, Job };

  double total_work(std::span<const int> members) const {
    double work = 0;
    for (const int index : members) work += work_of(jobs_[index]);
    return work;
  }

  void cut(std::span<const int> members, Grain grain, double most_work, std::vector<Unit>& units) const {
    while (!members.empty()) {
      const Job& first = jobs_[members.front()];
      const auto belongs = [&](int index) {
        const Job& job = jobs_[index];
        return grain == Grain::Week
                   ? job.user == first.user && shift_.slot_of(job.submit) == shift_.slot_of(first.submit)
                   : grain == Grain::Burst && job.submit < first.submit + longest_burst;
      };
      const std::span<const int> part(members.begin(), std::find_if_not(members.begin() + 1, members.end(), belongs));
      members = members.subspan(part.size());
      if (const double work = total_work(part); work <= most_work || grain == Grain::Job) {
        units.push_back({part, work});
      } else {
        cut(part, grain == Grain::Week ? Grain::Burst : Grain::Job, most_work, units);
      }
    }
  }

  void choose(std::vector<int>& members, double factor) {
    const int whole_layers = static_cast<int>(factor);
    std::ranges::stable_sort(members, {}, [&](int index) { return std::string_view(jobs_[index].user.str()); });
    const double total = total_work(members);
    std::vector<Unit> units;
    cut(members, Grain::Week, total * largest_unit, units);

    // Steps of the golden ratio through the sizes give any leading part its share of large units and of small ones, so
    // that the number of jobs grows with the work. Units of one size stand in a random order.
    const std::string& partition = jobs_[members.front()].partition.str();
    Random random(named_draw(seed_, partition, -1 - whole_layers));
    for (Unit& unit : units) unit.turn = random.unit();
    std::ranges::sort(units, {}, [](const Unit& unit) { return std::pair(unit.work, unit.turn); });
    double turn = random.unit();
    for (Unit& unit : units) unit.turn = turn = std::fmod(turn + std::numbers::phi, 1.0);
    std::ranges::stable_sort(units, {}, &Unit::turn);

    double before = 0;
    for (const Unit& unit : units) {
      const bool taken = before + unit.work / 2 < total * (factor - whole_layers);
      before += unit.work;
      for (const int index : unit.jobs) layers_[index] = whole_layers + (taken ? 1 : 0);
    }
  }

  /// A copy depends on the copies of its own layer, where they exist and come before it.
  static void redirect_dependencies(std::span<Job> layer, std::int64_t id_offset) {
    if (std::ranges::all_of(layer, &Symbol::empty, &Job::dependency)) return;
    std::unordered_map<std::int64_t, Seconds> submitted;
    for (Job& job : layer) {
      if (std::optional<Dependency> dependency = parse_dependency(job.dependency.str())) {
        for (Dependency::Condition& condition : dependency->conditions) condition.job.number += id_offset;
        std::erase_if(dependency->conditions, [&](const Dependency::Condition& condition) {
          const auto target = submitted.find(condition.job.number);
          return condition.kind != Dependency::Kind::Singleton &&
                 (target == submitted.end() || target->second > job.submit);
        });
        job.dependency = Symbol(to_string(*dependency));
      }
      submitted.try_emplace(job.id.number, job.submit);
    }
  }

  const std::vector<Job>& jobs_;
  std::uint64_t seed_;
  Interval period_;
  WeekShift shift_;
  std::vector<int> layers_;  ///< How many each job is in.
};

}  // namespace

void resample(Workload& workload, std::span<const double> factors, std::uint64_t seed, Location where) {
  if (workload.jobs.empty()) return;
  const Resampler resampler(workload, factors, seed);
  if (resampler.job_count() > std::max<std::int64_t>(max_scene_jobs, std::ssize(workload.jobs))) {
    throw InputError(where, fmt::format("this growth gives {}, but a scene may have {}: take a shorter period",
                                        counted(resampler.job_count(), "job"), fmt::group_digits(max_scene_jobs)));
  }
  std::int64_t last_id = 0;
  for (const Job& job : workload.jobs) last_id = std::max(last_id, job.id.number);
  if (last_id > std::numeric_limits<std::int64_t>::max() / 10 / std::max(resampler.layer_count(), 1))
    throw InputError(where, "the workload's job ids leave none for the jobs that growth adds");
  std::int64_t& stride = workload.demand.copy_stride;
  for (stride = 1'000'000; stride <= last_id;) stride *= 10;
  workload.jobs = resampler.jobs(stride);
}

}  // namespace twinrack
