#include "model/commands/scontrol_reservation.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "model/base/text.hpp"

namespace twinrack {
namespace {

/// What Slurm makes of Duration=UNLIMITED.
constexpr Seconds year = day * 365;
/// Slurm takes a start that is this little in the past.
constexpr Seconds lateness_allowed = minute * 10;

class ReservationReader {
public:
  explicit ReservationReader(const CommandContext& context) : context_(context) {}

  void read(const Setting& setting) {
    Reservation& reservation = create_.reservation;
    if (setting.is("Accounts", 1)) {
      reservation.accounts = names(setting);
    } else if (setting.is("Users", 1)) {
      reservation.users = names(setting);
    } else if (setting.is("Flags", 2)) {
      for (const std::string_view flag : split(setting.value, ",")) read_flag(flag);
    } else if (setting.is("ReservationName", 1)) {
      reservation.name = Symbol(setting.value);
    } else if (setting.is("StartTime", 2)) {
      start_ = moment(setting);
    } else if (setting.is("EndTime", 1)) {
      end_ = moment(setting);
    } else if (setting.is("Duration", 1)) {
      duration_ = setting.time_limit();
    } else if (setting.is("NodeCnt", 5) || setting.is("NodeCount", 5)) {
      create_.node_count = to_number<int>(setting.value).value_or(0);
      if (create_.node_count <= 0) setting.refuse_value("a count of nodes");
    } else if (setting.is("Nodes", 5)) {
      nodes_ = setting.value;
    } else if (setting.is("PartitionName", 1)) {
      partition_ = &find_partition(setting.value, context_.cluster);
    } else if (setting.is("Features", 2)) {
      feature_ = Symbol(setting.value);
    } else {
      setting.refuse_key("a reservation", {"ReservationName", "StartTime", "EndTime", "Duration", "Nodes", "NodeCnt",
                                           "PartitionName", "Features", "Users", "Accounts", "Flags"});
    }
  }

  CommandEffect finish() {
    Reservation& reservation = create_.reservation;
    reservation.when = interval();
    reservation.nodes = candidates();
    if (reservation.users.empty() && reservation.accounts.empty()) {
      throw CommandError("Either Users or Accounts must be specified. No reservation created.");
    }
    if (reservation.name.empty()) {
      // Slurm appends a serial number, which a single command cannot know. The start keeps names apart instead.
      const Symbol owner = reservation.accounts.empty() ? reservation.users.front() : reservation.accounts.front();
      reservation.name = Symbol(fmt::format("{}_{}", owner.str(), context_.calendar.format(*start_)));
    }
    return {{std::move(create_)}, std::move(notes_)};
  }

private:
  static std::vector<Symbol> names(const Setting& setting) {
    std::vector<Symbol> symbols;
    for (const std::string_view name : split(setting.value, ",")) {
      if (name.starts_with('-')) setting.refuse_value("those who may use it: a list of exclusions is not modelled");
      symbols.emplace_back(name);
    }
    return symbols;
  }

  Seconds moment(const Setting& setting) const {
    const auto parsed = context_.calendar.parse_slurm_moment(setting.value, context_.now);
    if (!parsed) setting.refuse_value("a moment such as now, now+2hours, 16:00 or 2027-01-20T08:00");
    return *parsed;
  }

  void read_flag(std::string_view flag) {
    const auto is = [&](std::string_view name, std::size_t shortest) { return abbreviates(flag, name, shortest); };
    if (is("Maintenance", 1)) {
      create_.reservation.maintenance = true;
    } else if (is("Overlap", 1)) {
      create_.overlap = true;
    } else if (is("Ignore_Jobs", 1)) {
      create_.ignore_jobs = true;
    } else if (is("Hourly", 1) || is("Daily", 1) || is("Weekly", 5)) {
      create_.repeat = is("Hourly", 1) ? hour : is("Daily", 1) ? day : week;
    } else if (is_one_of(flag.substr(0, flag.find('=')),
                         "any_nodes first_cores flex license_only magnetic no_hold_jobs_after no_hold_jobs_after_end "
                         "purge_comp replace replace_down time_float weekday weekend")) {
      notes_.push_back(fmt::format("the reservation flag {} is not modelled", flag));
    } else if (!is_one_of(flag, "part_nodes spec_nodes static_alloc static")) {
      throw CommandError(fmt::format("Error parsing flags {}. No reservation created.", flag));
    }
  }

  Interval interval() const {
    if (!start_) throw CommandError("A start time must be given. No reservation created.");
    if (!end_ && duration_ == Seconds{}) {
      throw CommandError("An end time or duration must be given. No reservation created.");
    }
    const Seconds end = end_.value_or(*start_ + (duration_ == never ? year : duration_));
    if (end <= *start_) throw CommandError("Start time cannot be after end time. No reservation created.");
    if (*start_ < context_.now - lateness_allowed) {
      throw CommandError(fmt::format("Invalid time specified: the reservation starts at {}, and it is already {}",
                                     context_.calendar.format(*start_), context_.calendar.format(context_.now)));
    }
    return {*start_, end};
  }

  std::vector<NodeId> candidates() const {
    const Cluster& cluster = context_.cluster;
    const Partition* partition = partition_;
    if (nodes_.empty() && create_.node_count == 0 && partition == nullptr) {
      throw CommandError("Nodes, NodeCnt or PartitionName must be specified. No reservation created.");
    }
    if (nodes_.empty() && partition == nullptr) {
      const auto found = std::ranges::find_if(cluster.partitions, &Partition::is_default);
      if (found == cluster.partitions.end()) throw CommandError("No partition specified or system default partition");
      partition = &*found;
    }
    const bool whole_partition = partition != nullptr && (nodes_.empty() || equal_ignoring_case(nodes_, "ALL"));
    std::vector<NodeId> nodes = whole_partition ? partition->nodes : find_nodes(nodes_, cluster);
    std::erase_if(nodes, [&](NodeId node) {
      return !feature_.empty() && std::ranges::count(cluster.group_of(node).features, feature_) == 0;
    });
    if (nodes.empty() || std::ssize(nodes) < create_.node_count) {
      throw CommandError(
          fmt::format("Requested node configuration is not available: the reservation can choose from {}",
                      counted(std::ssize(nodes), "node")));
    }
    return nodes;
  }

  const CommandContext& context_;
  CreateReservation create_;
  std::optional<Seconds> start_, end_;
  Seconds duration_;
  std::string_view nodes_;
  const Partition* partition_ = nullptr;
  Symbol feature_;
  std::vector<std::string> notes_;
};

}  // namespace

CommandEffect create_reservation(std::span<const Setting> settings, const CommandContext& context) {
  ReservationReader reader(context);
  for (const Setting& setting : settings) reader.read(setting);
  return reader.finish();
}

}  // namespace twinrack
