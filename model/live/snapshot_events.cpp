#include "model/live/snapshot_events.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/commands/command_values.hpp"
#include "model/formats/scene_output.hpp"

namespace twinrack::live {
namespace {

class EventWriter {
public:
  EventWriter(const Observation& observation, Seconds origin) : observation_(observation), origin_(origin) {}

  Document write() && {
    write_nodes();
    for (const ObservedReservation& reservation : observation_.reservations) write_reservation(reservation);
    for (const ObservedJob& job : observation_.jobs) {
      if (job.state != JobState::Suspended || job.id.separator == '+') continue;
      add(observation_.now, {"scontrol", "suspend", to_string(job.id)});
      // Only an admin's suspension takes the priority away. A preempted job goes on once its cores are free.
      if (job.priority > 0) add(observation_.now, {"scontrol", "resume", to_string(job.id)});
    }
    return std::move(events_);
  }

private:
  void add(Seconds at, const Words& command) {
    Document& event = events_.children.emplace_back(Document::map());
    event.add("at", Document::of(scene_time(std::clamp(at, origin_, observation_.now) - origin_)));
    event.add("do", Document::of(command_text(command)));
  }

  void write_nodes() {
    std::map<std::tuple<NodeHealth, double, std::string>, std::vector<std::string>> alike;
    for (const ObservedNode& node : observation_.nodes) {
      if (node.health == NodeHealth::Up) continue;
      const std::string& reason = node.reason.empty() ? "unknown" : node.reason;
      const Seconds since = std::clamp(node.since, origin_, observation_.now);
      // DOWN would end jobs that are known to have run on: those of the past, and those that the node still has.
      const bool is_down = node.health == NodeHealth::Down && node.in_use.cpus == 0;
      if (!is_down || since < observation_.now)
        alike[{NodeHealth::Drained, since.value, reason}].push_back(node.in_use.nodes);
      if (is_down) alike[{NodeHealth::Down, observation_.now.value, reason}].push_back(node.in_use.nodes);
    }
    for (const auto& [state, nodes] : alike) {
      const auto& [health, since, reason] = state;
      add({since}, {"scontrol", "update", "NodeName=" + compress_hostlist(nodes),
                    health == NodeHealth::Down ? "State=DOWN" : "State=DRAIN", "Reason=" + reason});
    }
  }

  void write_reservation(ObservedReservation reservation) {
    Words& flags = reservation.flags;
    const auto has = [&](std::string_view flag) { return std::ranges::count(flags, flag) > 0; };
    if (has("ALL_NODES")) reservation.nodes = "ALL";
    const Seconds period = has("HOURLY") ? hour : has("DAILY") ? day : has("WEEKLY") ? week : Seconds{};
    std::erase_if(flags, [](const std::string& flag) {
      return !is_one_of(flag, "MAINT HOURLY DAILY WEEKLY WEEKDAY WEEKEND FLEX MAGNETIC TIME_FLOAT REPLACE");
    });
    // A reservation is cut off at time 0, and its repeats must not be.
    if (period > Seconds{} && reservation.when.from < origin_) {
      ObservedReservation later = reservation;
      later.name += "_next";
      later.when = {reservation.when.from + period, reservation.when.to + period};
      create(later);
      std::erase_if(flags, [](const std::string& flag) { return is_one_of(flag, "HOURLY DAILY WEEKLY"); });
    }
    create(std::move(reservation));
  }

  void create(ObservedReservation reservation) {
    if (reservation.when.to <= origin_) return;
    const Calendar calendar = observation_.calendar({});
    reservation.flags.insert(reservation.flags.end(), {"IGNORE_JOBS", "OVERLAP"});
    // One that is for groups, or for all but some, keeps the jobs that it has and takes no others.
    if (reservation.users.empty() && reservation.accounts.empty()) reservation.users.emplace_back("root");
    const Seconds end = std::min(reservation.when.to, std::max(reservation.when.from, origin_) + day * 3'650);
    Words command{"scontrol",
                  "create",
                  "reservation",
                  "ReservationName=" + reservation.name,
                  "StartTime=" + calendar.format(std::max(reservation.when.from, origin_)),
                  "EndTime=" + calendar.format(end),
                  "Nodes=" + reservation.nodes,
                  fmt::format("Flags={}", fmt::join(reservation.flags, ","))};
    if (!reservation.users.empty()) command.push_back("Users=" + joined_names(reservation.users));
    if (!reservation.accounts.empty()) command.push_back("Accounts=" + joined_names(reservation.accounts));
    add(origin_, command);
  }

  const Observation& observation_;
  Seconds origin_;
  Document events_ = Document::list();
};

}  // namespace

Document snapshot_events(const Observation& observation, Seconds origin) {
  return EventWriter(observation, origin).write();
}

std::string command_text(const Words& words) {
  std::string text = quoted_line(words);
  std::ranges::replace(text, '{', '(');
  std::ranges::replace(text, '}', ')');
  return text;
}

}  // namespace twinrack::live
