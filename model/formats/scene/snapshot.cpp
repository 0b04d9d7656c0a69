#include "model/formats/scene/snapshot.hpp"

#include <algorithm>

#include "model/formats/logs/sacct_values.hpp"
#include "model/workload/generator.hpp"
#include "model/workload/holding.hpp"

namespace twinrack {
namespace {

/// It may lie before time 0.
std::optional<Seconds> read_date(const Field& field, Calendar calendar) {
  const auto date = field.parsed(parse_iso_date, "a date such as 2027-01-04T08:00:00");
  return date ? std::optional(Seconds{static_cast<double>(*date - calendar.epoch)}) : std::nullopt;
}

}  // namespace

void read_snapshot(const Field& snapshot, Scene& scene) {
  if (!snapshot) return;
  snapshot.allow_only({"taken", "notes", "events"});
  scene.now = read_date(snapshot["taken"], scene.workload.calendar).value_or(Seconds{});
  if (!Interval{{}, longest_scene}.contains(scene.now)) snapshot["taken"].fail_expecting("at or after `start`");
  for (const Field& note : snapshot["notes"].items()) scene.notes.push_back(*note.required().text());
  scene.cluster.accounting.usage_as_of = scene.now;
}

JobId read_seen_id(const Field& entry) {
  const auto parse = [](std::string_view text) {
    const auto id = parse_job_id(text);
    return id && id->number <= std::numeric_limits<std::uint32_t>::max() ? id : std::nullopt;
  };
  return *entry["id"].required().parsed(parse, "a job id such as 12 or 12_3");
}

void read_seen(const Field& seen, const Scene& scene, Job& job) {
  seen.allow_only({"state", "since", "holds", "blocked", "boost"});
  const JobState state = *seen["state"].required().parsed(sacct::parse_state, "a state such as PENDING or RUNNING");
  const Seconds since = read_date(seen["since"], scene.workload.calendar).value_or(scene.now);
  if (since > scene.now) seen["since"].fail_expecting("no later than when the snapshot was taken");
  job.recorded.is_logged = true;
  job.seen.at = std::max(job.submit, state == JobState::Pending ? scene.now : since);
  job.seen.head_start = job.seen.at - since;
  job.seen.blocked = Symbol(seen["blocked"].text().value_or(""));
  constexpr std::int64_t largest_nice = std::numeric_limits<int>::max();
  const std::int64_t boost = seen["boost"].long_integer(-largest_nice, largest_nice).value_or(0);
  job.nice = static_cast<int>(std::clamp(job.nice - boost, -largest_nice, largest_nice));
  if (state == JobState::Pending) return;

  const Field holds = seen["holds"].required();
  holds.parsed(parse_holdings, "nodes and what is held on each, such as 'n[1-2] cpus=4 mem=8000 gpus=a100:1'");
  job.seen.holdings = Symbol(*holds.text());
  job.dependency = {};
  if (state == JobState::Running || state == JobState::Suspended) return;
  job.outcome = state;
  job.recorded.may_overrun = true;
}

void keep_common_nodes(Action& action, const Cluster& from, const Cluster& to) {
  std::vector<NodeId>* nodes = nullptr;
  if (auto* const change = std::get_if<ChangeNodes>(&action)) nodes = &change->nodes;
  if (auto* const create = std::get_if<CreateReservation>(&action)) nodes = &create->reservation.nodes;
  if (nodes == nullptr) return;
  for (NodeId& node : *nodes) node = to.find_node(from.nodes[node].name).value_or(-1);
  std::erase(*nodes, -1);
}

}  // namespace twinrack
