#include "model/commands/scontrol.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/command_values.hpp"
#include "model/commands/scontrol_reservation.hpp"

namespace twinrack {
namespace {

using Verb = ChangeJobs::Verb;
using Settings = std::span<const Setting>;

NodeHealth health_named(const Setting& state) {
  const auto is = [&](std::string_view name) { return abbreviates(state.value, name, 3); };
  if (is("DRAIN") || is("FAIL")) return NodeHealth::Drained;
  if (is("DOWN")) return NodeHealth::Down;
  if (is("RESUME") || is("UNDRAIN") || is("IDLE")) return NodeHealth::Up;
  state.refuse_value("DRAIN, FAIL, DOWN, RESUME, UNDRAIN or IDLE");
}

CommandEffect update_nodes(Settings settings, const CommandContext& context) {
  ChangeNodes change;
  std::optional<NodeHealth> health;
  for (const Setting& setting : settings) {
    if (setting.is("NodeName", 3)) {
      change.nodes = find_nodes(setting.value, context.cluster);
    } else if (setting.is("State", 1)) {
      health = health_named(setting);
    } else if (setting.is("Reason", 1)) {
      change.reason = Symbol(setting.value);
    } else if (!setting.is("Comment", 2) && !setting.is("Extra", 1)) {
      setting.refuse_key("a node", {"NodeName", "State", "Reason", "Comment"});
    }
  }
  if (!health) return {.notes = {"scontrol update NodeName without State changes nothing in a run"}};
  if (*health != NodeHealth::Up && change.reason.empty()) {
    throw CommandError("You must specify a reason when DOWNING or DRAINING a node. Add Reason=TEXT");
  }
  change.health = *health;
  return {.actions = {std::move(change)}};
}

PartitionState partition_state_named(const Setting& state) {
  if (abbreviates(state.value, "UP", 1)) return PartitionState::Up;
  if (abbreviates(state.value, "DOWN", 2)) return PartitionState::Down;
  if (abbreviates(state.value, "DRAIN", 2)) return PartitionState::Drain;
  if (abbreviates(state.value, "INACTIVE", 1)) return PartitionState::Inactive;
  state.refuse_value("UP, DOWN, DRAIN or INACTIVE");
}

CommandEffect update_partition(Settings settings, const CommandContext& context) {
  ChangePartition change;
  for (const Setting& setting : settings) {
    if (setting.is("PartitionName", 2)) {
      change.name = find_partition(setting.value, context.cluster).name;
    } else if (setting.is("State", 2)) {
      change.state = partition_state_named(setting);
    } else if (setting.is("MaxTime", 4)) {
      change.max_time = setting.time_limit();
    } else {
      setting.refuse_key("a partition", {"PartitionName", "State", "MaxTime"});
    }
  }
  if (!change.state && !change.max_time) throw CommandError("No changes specified");
  return {.actions = {change}};
}

void read_time_limit(Setting setting, ChangeJobs& change) {
  // "TimeLimit=+10" is "TimeLimit+=10", but -1 is no limit.
  if (setting.value.starts_with('+') || (setting.value.starts_with('-') && setting.value != "-1")) {
    setting.sign = setting.value.starts_with('+') ? 1 : -1;
    setting.value.remove_prefix(1);
  }
  change.time_limit = setting.time_limit();
  change.time_limit_sign = setting.sign;
  if (setting.sign != 0 && change.time_limit == never) setting.refuse_value("a finite time to add or take away");
}

CommandEffect update_jobs(Settings settings, const CommandContext& context) {
  ChangeJobs change{.verb = Verb::Update};
  for (const Setting& setting : settings) {
    if (setting.is("JobId", 3)) {
      append_job_ids(setting.value, change.jobs.ids);
    } else if (setting.is("JobName", 4) || setting.is("Name", 2)) {
      change.jobs.name = Symbol(setting.value);
    } else if (setting.is("UserID", 3)) {
      change.jobs.user = Symbol(setting.value);
    } else if (setting.is("TimeLimit", 5)) {
      read_time_limit(setting, change);
    } else if (setting.is("Priority", 2)) {
      change.priority = to_number<std::uint32_t>(setting.value);
      if (!change.priority) setting.refuse_value("a whole number from 0");
    } else if (setting.is("Nice", 2)) {
      change.nice = to_number<int>(setting.value);
      if (!change.nice) setting.refuse_value("a whole number");
    } else if (setting.is("Partition", 2)) {
      for (const std::string_view name : split(setting.value, ",")) find_partition(name, context.cluster);
      change.new_partition = Symbol(setting.value);
    } else if (setting.is("QOS", 2)) {
      change.new_qos = Symbol(setting.value);
    } else if (!setting.is("Comment", 3) && !setting.is("MailUser", 5) && !setting.is("MailType", 5)) {
      setting.refuse_key("a job", {"JobId", "JobName", "UserID", "TimeLimit", "Priority", "Nice", "Partition", "QOS"});
    }
  }
  if (change.jobs.ids.empty() && change.jobs.name.empty()) throw CommandError("No job identification provided");
  if (!change.jobs.ids.empty() && !change.jobs.name.empty()) {
    throw CommandError("renaming a job is not modelled: give JobId or JobName, not both");
  }
  if (!change.time_limit && !change.priority && !change.nice && change.new_partition.empty() &&
      change.new_qos.empty()) {
    return {.notes = {
                "scontrol update JobId without TimeLimit, Priority, Nice, Partition or QOS changes nothing in a run"}};
  }
  return {.actions = {std::move(change)}};
}

/// scontrol also takes "node n1" for "NodeName=n1".
Words with_first_pair_joined(std::span<const std::string> words) {
  Words joined(words.begin(), words.end());
  const auto is_bare = [](const std::string& word) { return word.find('=') == std::string::npos; };
  if (joined.size() >= 2 && is_bare(joined[0])) {
    if (is_bare(joined[1])) joined[1] = joined[0] + "=" + joined[1];
    joined.erase(joined.begin());
  }
  return joined;
}

CommandEffect update(std::span<const std::string> words, const CommandContext& context) {
  const Words joined = with_first_pair_joined(words);
  const std::vector<Setting> settings = read_settings(joined);
  const auto has = [&](std::string_view key, std::size_t shortest) {
    return std::ranges::any_of(settings, [&](const Setting& setting) { return setting.is(key, shortest); });
  };
  if (has("JobId", 3) || has("JobName", 4)) return update_jobs(settings, context);
  if (has("ReservationName", 3)) {
    throw CommandError("updating a reservation is not modelled: delete it and create another");
  }
  if (has("NodeName", 3)) return update_nodes(settings, context);
  if (has("PartitionName", 3)) return update_partition(settings, context);
  throw CommandError("No valid entity in update command: give NodeName, JobId or PartitionName");
}

CommandEffect create(std::span<const std::string> words, const CommandContext& context) {
  const auto names_reservation = [](std::string_view word) { return equal_ignoring_case(word.substr(0, 3), "res"); };
  if (std::ranges::none_of(words, names_reservation)) throw CommandError("only a reservation can be created in a run");
  Words rest(words.begin(), words.end());
  std::erase_if(rest, [&](const std::string& word) { return abbreviates(word, "reservations", 3); });
  return create_reservation(read_settings(rest), context);
}

CommandEffect remove(std::span<const std::string> words) {
  const Words joined = with_first_pair_joined(words);
  const std::vector<Setting> settings = read_settings(joined);
  if (settings.size() != 1 || !settings[0].is("ReservationName", 3) || settings[0].value.empty()) {
    throw CommandError("only a reservation can be deleted in a run: write `scontrol delete ReservationName=NAME`");
  }
  return {.actions = {DeleteReservation{Symbol(settings[0].value)}}};
}

CommandEffect change_jobs(Verb verb, std::span<const std::string> words) {
  CommandEffect effect;
  ChangeJobs by_id{.verb = verb};
  for (const std::string_view word : words) {
    const std::size_t equals = word.find('=');
    const std::string_view key = equals == std::string_view::npos ? "JobId" : word.substr(0, equals);
    const std::string_view value = word.substr(equals + 1);
    if (is_one_of(key, "Name JobName") && !value.empty()) {
      effect.actions.emplace_back(ChangeJobs{.verb = verb, .jobs = {.name = Symbol(value)}});
    } else {
      append_job_ids(abbreviates(key, "JobId", 3) ? value : word, by_id.jobs.ids);
    }
  }
  if (!by_id.jobs.ids.empty()) effect.actions.emplace_back(std::move(by_id));
  if (effect.actions.empty()) throw CommandError("too few arguments: give a job id");
  return effect;
}

struct JobVerb {
  std::string_view name;
  std::size_t shortest;
  Verb verb;
};

constexpr auto job_verbs = std::to_array<JobVerb>({{"hold", 4, Verb::Hold},
                                                   {"holdu", 5, Verb::UserHold},
                                                   {"uhold", 5, Verb::UserHold},
                                                   {"release", 3, Verb::Release},
                                                   {"requeue", 3, Verb::Requeue},
                                                   {"requeuehold", 11, Verb::RequeueHold},
                                                   {"suspend", 2, Verb::Suspend},
                                                   {"resume", 3, Verb::Resume}});

/// They change only what is printed.
constexpr auto scontrol_options = std::to_array<OptionSpec>({{"all", 'a', Takes::Nothing},
                                                             {"details", 'd', Takes::Nothing},
                                                             {"oneliner", 'o', Takes::Nothing},
                                                             {"quiet", 'Q', Takes::Nothing},
                                                             {"verbose", 'v', Takes::Nothing}});

}  // namespace

CommandEffect scontrol(std::span<const std::string> words, const CommandContext& context) {
  const Words operands = parse_arguments(words, scontrol_options, Operands::MixWithOptions).operands;
  const std::string_view verb = operands.empty() ? std::string_view{} : operands.front();
  const auto rest = std::span(operands).subspan(operands.empty() ? 0 : 1);
  if (abbreviates(verb, "update", 1)) return update(rest, context);
  if (abbreviates(verb, "create", 2)) return create(rest, context);
  if (abbreviates(verb, "delete", 3)) return remove(rest);
  if (abbreviates(verb, "show", 3) || abbreviates(verb, "ping", 3)) {
    return {.notes = {fmt::format("scontrol {} only prints, so it changes nothing in a run", verb)}};
  }
  std::vector<std::string_view> known{"update", "create", "delete", "show"};
  for (const JobVerb& entry : job_verbs) {
    if (abbreviates(verb, entry.name, entry.shortest)) return change_jobs(entry.verb, rest);
    known.push_back(entry.name);
  }
  throw CommandError(fmt::format("scontrol '{}' is unknown or not modelled: {}", verb, suggestion(verb, known)));
}

}  // namespace twinrack
