#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "model/run/run.hpp"

/// The layout of a run stream, for its writer and its reader alike.
///
/// A stream is a series of MessagePack arrays: the signature and the format, then records of a kind and its fields.
/// To store more, append a field or a kind: a reader skips those it does not know, and keeps the default of a field
/// that is missing. Any other change needs a new format.
namespace twinrack::run_records {

inline constexpr std::string_view signature = "twinrack run";

/// Append only.
enum class Kind : std::uint8_t {
  End,     ///< The CRC-32 of all before it, as a uint32 at full width. It is the last record.
  Symbol,  ///< The text of the next Symbol. They are numbered from 1, and come before their first use.
  Run,
  LeftOut,
  Attempt,
  Request,
  Share,
  Wait,
  Priority,
  Interruption,
  Outage,
  Reservation,
  Stint,
  Program,
};

template <class T, class Struct>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Struct>;

/// Calls `visit(kind, rows)` for each kind that is a row of a table.
void for_each_table(MaybeConst<Run> auto& run, auto visit) {
  visit(Kind::LeftOut, run.left_out);
  visit(Kind::Attempt, run.history.attempts);
  visit(Kind::Request, run.history.requests);
  visit(Kind::Share, run.history.shares);
  visit(Kind::Wait, run.history.waits);
  visit(Kind::Priority, run.history.priorities);
  visit(Kind::Interruption, run.history.interruptions);
  visit(Kind::Outage, run.history.outages);
  visit(Kind::Reservation, run.history.reservations);
  visit(Kind::Stint, run.history.stints);
  visit(Kind::Program, run.history.programs);
}

auto fields(MaybeConst<Run> auto& r) {
  return std::tie(r.title, r.policy, r.seed, r.platform_yaml, r.calendar.epoch, r.steady_period, r.notes, r.end,
                  r.history.refused_commands, r.demand.growth, r.demand.class_growth, r.demand.copy_stride,
                  r.demand.users_wait, r.demand.jobs_held_back, r.demand.time_held_back, r.demand.node_mtbf,
                  r.demand.node_repair);
}

auto fields(MaybeConst<LeftOut> auto& l) { return std::tie(l.cause, l.count, l.first_place); }

auto fields(MaybeConst<Attempt> auto& a) {
  return std::tie(a.id.number, a.id.task, a.id.separator, a.name, a.user, a.account, a.partition, a.qos, a.reason,
                  a.submit, a.eligible, a.start, a.end, a.time_limit, a.recorded_start, a.recorded_end, a.tres.cpus,
                  a.tres.memory, a.tres.gpus, a.tres.nodes, a.request, a.first_share, a.share_count, a.number, a.state,
                  a.started_by, a.reservation);
}

auto fields(MaybeConst<ResourceRequest> auto& r) {
  return std::tie(r.tasks, r.cpus_per_task, r.min_nodes, r.max_nodes, r.tasks_per_node, r.min_cpus_per_node,
                  r.tasks_per_core, r.threads_per_core, r.gpus, r.gpus_per_node, r.gpus_per_task, r.cpus_per_gpu,
                  r.exclusive, r.contiguous, r.spread, r.memory_per, r.memory, r.gpu_type, r.constraint,
                  r.required_nodes, r.excluded_nodes);
}

auto fields(MaybeConst<Share> auto& s) {
  return std::tie(s.first_node, s.node_count, s.cores, s.cpus, s.memory, s.gpus);
}

auto fields(MaybeConst<Wait> auto& w) { return std::tie(w.at, w.attempt, w.blocker, w.reason, w.code, w.detail); }

auto fields(MaybeConst<PrioritySample> auto& p) {
  return std::tie(p.at, p.attempt, p.priority, p.parts.age, p.parts.association, p.parts.fair_share, p.parts.job_size,
                  p.parts.partition, p.parts.qos, p.parts.tres, p.parts.nice);
}

auto fields(MaybeConst<Interruption> auto& i) { return std::tie(i.attempt, i.by, i.when.from, i.when.to, i.suspended); }

auto fields(MaybeConst<Outage> auto& o) { return std::tie(o.node, o.when.from, o.when.to, o.health, o.reason); }

auto fields(MaybeConst<Reservation> auto& r) {
  return std::tie(r.name, r.when.from, r.when.to, r.nodes, r.users, r.accounts, r.maintenance);
}

auto fields(MaybeConst<Stint> auto& s) {
  return std::tie(s.when.from, s.when.to, s.alone, s.attempt, s.busy_cores, s.busy_gpus, s.activity, s.shared, s.writes,
                  s.bytes);
}

auto fields(MaybeConst<ProgramRecord> auto& p) {
  return std::tie(p.attempt, p.name, p.predicted, p.recorded, p.measured, p.peak_memory, p.failure);
}

/// The last value of each enum that is stored.
constexpr Policy last(Policy) { return static_cast<Policy>(policy_names.size() - 1); }
constexpr JobState last(JobState) { return static_cast<JobState>(job_state_count - 1); }
constexpr StartedBy last(StartedBy) { return StartedBy::Login; }
constexpr Activity last(Activity) { return Activity::Other; }
constexpr Reason last(Reason) { return Reason::CancelledInLog; }
constexpr NodeHealth last(NodeHealth) { return NodeHealth::Down; }
constexpr Exclusive last(Exclusive) { return Exclusive::User; }
constexpr MemoryPer last(MemoryPer) { return MemoryPer::Gpu; }

}  // namespace twinrack::run_records
