#include "model/study/replica.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/core.h>

#include "model/base/text.hpp"
#include "model/formats/scene_source.hpp"

namespace twinrack::study {
namespace {

/// From 0 up to 1, and a function of its arguments alone: a generator's draws would shift with every job added.
double keyed_draw(std::initializer_list<std::uint64_t> keys) {
  std::uint64_t state = 0;
  for (const std::uint64_t key : keys) {
    // The mixing of SplitMix64.
    state += key + 0x9e3779b97f4a7c15;
    state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
    state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
    state ^= state >> 31;
  }
  return static_cast<double>(state >> 11) * 0x1p-53;
}

/// The moments that no submission may cross, in order.
std::vector<double> fixed_moments(const Scene& scene) {
  std::vector<double> moments{never.value};
  for (const TimedAction& action : scene.actions) moments.push_back(action.at.value);
  if (const auto& period = scene.workload.steady_period)
    moments.insert(moments.end(), {period->from.value, period->to.value});
  std::ranges::sort(moments);
  return moments;
}

void jitter_runtime(Job& job, int replica) {
  if (job.recorded.already_running || (job.time_limit > Seconds{} && job.runtime > job.time_limit)) return;
  const double most = std::floor(std::min(most_jitter, job.runtime / 20).value);
  const double draw = keyed_draw({static_cast<std::uint64_t>(replica), static_cast<std::uint64_t>(job.id.number),
                                  static_cast<std::uint64_t>(job.id.task)});
  job.runtime.value += std::floor(draw * (2 * most + 1)) - most;
  if (job.time_limit > Seconds{}) job.runtime = std::min(job.runtime, job.time_limit);
}

}  // namespace

void jitter(Scene& scene, int replica) {
  if (replica == 0) return;
  const std::vector<double> fixed = fixed_moments(scene);
  std::vector<Job>& jobs = scene.workload.jobs;
  for (auto first = jobs.begin(); first != jobs.end();) {
    const Seconds at = first->submit;
    const auto end = std::find_if(first, jobs.end(), [&](const Job& job) { return job.submit != at; });
    const double next =
        std::min(*std::ranges::lower_bound(fixed, at.value), (end == jobs.end() ? never : end->submit).value);
    const double draw = keyed_draw({static_cast<std::uint64_t>(replica), std::bit_cast<std::uint64_t>(at.value)});
    const Seconds delay{std::floor(draw * std::min(most_jitter.value + 1, next - at.value))};
    const bool began_earlier = std::any_of(first, end, [](const Job& job) { return job.recorded.already_running; });
    for (; first != end; ++first) {
      jitter_runtime(*first, replica);
      if (began_earlier) continue;
      if (first->begin == at) first->begin += delay;
      first->submit += delay;
    }
  }
}

void require_repeatable(const Scene& scene) {
  const auto is_real = [](const Program& program) { return program.in_the_loop.has_value(); };
  if (scene.measurements.empty() && std::ranges::any_of(scene.workload.programs, is_real)) {
    throw InputError({},
                     "the scene's kernels run on real cores, which the workers would disturb; run it once with --out, "
                     "and study that folder");
  }
}

Scene load_replica(SceneOptions options, int replica, bool redraw) {
  if (redraw && replica > 0) {
    // Far apart, so that the replicas of seed 1 are not those of seed 2.
    constexpr std::uint64_t stride = 1'000'003;
    const SceneSource source = read_scene_source(options);
    const std::uint64_t seed =
        source["seed"].parsed(to_number<std::uint64_t>, "a whole number from 0").value_or(Scene().seed);
    options.settings.push_back(fmt::format("seed={}", seed + stride * replica));
  }
  Scene scene = load_scene(options);
  jitter(scene, replica);
  return scene;
}

}  // namespace twinrack::study
