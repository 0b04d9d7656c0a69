#include "simgrid/engine/engine.hpp"

#include <algorithm>
#include <cmath>

#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Exec.hpp>
#include <simgrid/s4u/Host.hpp>
#include <xbt/log.h>

#include "model/base/input_error.hpp"

namespace twinrack {
namespace {

simgrid::s4u::Engine* start_engine() {
  static simgrid::s4u::Engine* const engine = new simgrid::s4u::Engine("twinrack");
  xbt_log_control_set("root.thresh:warning");
  // The default model is TCP's, with its slow start, and with acknowledgements that load the way back.
  simgrid::s4u::Engine::set_config("network/model:CM02");
  simgrid::s4u::Engine::set_config("network/crosstraffic:0");
  simgrid::s4u::Engine::set_config("network/TCP-gamma:1e18");
  return engine;
}

simgrid::s4u::ExecPtr exec_on(simgrid::s4u::Host* host, double amount) {
  simgrid::s4u::ExecPtr exec = simgrid::s4u::Exec::init();
  exec->set_flops_amount(amount)->set_host(host);
  return exec;
}

simgrid::s4u::ActivityPtr send(simgrid::s4u::Host* from, simgrid::s4u::Host* to, Bytes amount) {
  // Past this, which takes years on any link, the size would not fit SimGrid's integer.
  constexpr double largest = 1e19;
  return simgrid::s4u::Comm::sendto_async(from, to, static_cast<std::uint64_t>(std::clamp(amount.value, 1.0, largest)));
}

}  // namespace

Engine::Engine(const Cluster& cluster, bool runs_steps)
    : engine_(start_engine()), hosts_(build_platform(cluster, runs_steps)) {
  engine_->track_vetoed_activities(&stop_signal_);
  simgrid::s4u::Activity::on_completion_cb([this](const simgrid::s4u::Activity& activity) { on_completion(activity); });
}

void Engine::on_completion(const simgrid::s4u::Activity& activity) {
  const auto owner = owners_.find(&activity);
  if (owner == owners_.end()) return;
  Task& task = *owner->second;
  owners_.erase(owner);
  if (--task.unfinished > 0) return;
  done_.push_back(task.job);
  stop_signal_.insert(task.activities.front().get());
}

/// SimGrid adds a difference to its clock, and never ends an activity whose date it then misses by a nanosecond. Past
/// 97 days, rounding is enough for that. A hop that at most doubles the clock has an exact difference.
void Engine::run_towards(Seconds moment) {
  constexpr double first_hop = 1 << 22;
  constexpr double horizon = 1e12;
  for (double hop = simgrid::s4u::Engine::get_clock(); done_.empty() && hop < moment.value;) {
    if (hop >= horizon) {
      throw InputError({},
                       "this run would last over 30,000 years, which is the limit; check the units of the jobs' work, "
                       "and of the platform's speeds and bandwidths");
    }
    hop = std::min({moment.value, horizon, std::max(first_hop, 2 * simgrid::s4u::Engine::get_clock())});
    engine_->run_until(hop);
  }
}

Seconds Engine::advance_to(Seconds moment) {
  done_.clear();
  if (!cancelled_.empty()) engine_->run_until(simgrid::s4u::Engine::get_clock());
  cancelled_.clear();
  run_towards(moment);
  stop_signal_.clear();
  for (const JobIndex job : done_) tasks_.erase(job);
  std::ranges::sort(done_);
  // SimGrid adds up steps, so a time with a fraction can come out wrong in its last bits.
  const double clock = simgrid::s4u::Engine::get_clock();
  constexpr double precision = 1e-5;
  return now_ = clock >= moment.value - precision ? moment : std::max(now_, Seconds{std::round(clock * 1e6) / 1e6});
}

simgrid::s4u::ActivityPtr Engine::start_flow(const Flow& flow) const {
  simgrid::s4u::ExecPtr exec;
  switch (flow.through) {
    case Flow::Through::Network: return send(hosts_.of(flow.node), hosts_.of(flow.peer), flow.amount);
    case Flow::Through::FromStorage: return send(hosts_.storage, hosts_.of(flow.node), flow.amount);
    case Flow::Through::ToStorage: return send(hosts_.of(flow.node), hosts_.storage, flow.amount);
    case Flow::Through::Scratch: exec = exec_on(hosts_.scratch[flow.node], flow.amount.value); break;
    case Flow::Through::Memory: exec = exec_on(hosts_.memory[flow.node], flow.amount.value); break;
    case Flow::Through::LoginCores: exec = exec_on(hosts_.login_cores[flow.peer], flow.amount.value); break;
  }
  if (flow.most > BytesPerSecond{}) exec->set_bound(flow.most.value);
  exec->set_priority(flow.weight);
  return exec->start();
}

void Engine::start(JobIndex job, const Step& step, NodeId home) {
  Task& task = tasks_[job] = {.job = job, .home_speed = hosts_.of(home)->get_speed()};
  for (const Flow& flow : step.flows) task.activities.push_back(start_flow(flow));
  // A job's cores are its own, so its critical path, on one of them, stands for all.
  if (step.flows.empty())
    task.activities.emplace_back(exec_on(hosts_.of(home), step.alone.value * task.home_speed)->start());
  task.unfinished = static_cast<int>(task.activities.size());
  for (const simgrid::s4u::ActivityPtr& activity : task.activities) owners_[activity.get()] = &task;
}

void Engine::stop(JobIndex job, Step& step) {
  const Task task = std::move(tasks_.extract(job).mapped());
  double part_left = 0;
  for (std::size_t i = 0; i < task.activities.size(); ++i) {
    simgrid::s4u::Activity& activity = *task.activities[i];
    const bool unfinished = owners_.erase(&activity) > 0;
    const double left = unfinished ? activity.get_remaining() : 0;
    part_left = std::max(part_left,
                         left / (step.flows.empty() ? step.alone.value * task.home_speed : step.flows[i].amount.value));
    if (!step.flows.empty()) step.flows[i].amount.value = left;
    if (unfinished) activity.cancel();
  }
  std::erase_if(step.flows, [](const Flow& flow) { return flow.amount <= Bytes{}; });
  step.alone = step.alone * std::min(part_left, 1.0);
  // SimGrid goes on giving a cancelled activity its share, and pointing at it, until it has made one more step.
  cancelled_.insert(cancelled_.end(), task.activities.begin(), task.activities.end());
}

}  // namespace twinrack
