#include "model/commands/scancel.hpp"

#include <array>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/command_values.hpp"

namespace twinrack {
namespace {

constexpr auto scancel_options = std::to_array<OptionSpec>({{"account", 'A'},
                                                            {"batch", 'b', Takes::Nothing},
                                                            {"ctld", 0, Takes::Nothing},
                                                            {"full", 'f', Takes::Nothing},
                                                            {"hurry", 'H', Takes::Nothing},
                                                            {"interactive", 'i', Takes::Nothing},
                                                            {"clusters", 'M'},
                                                            {"jobname", 'n'},
                                                            {"me", 0, Takes::Nothing},
                                                            {"name", 'n'},
                                                            {"nodelist", 'w'},
                                                            {"partition", 'p'},
                                                            {"qos", 'q'},
                                                            {"quiet", 'Q', Takes::Nothing},
                                                            {"reservation", 'R'},
                                                            {"sibling"},
                                                            {"signal", 's'},
                                                            {"state", 't'},
                                                            {"user", 'u'},
                                                            {"verbose", 'v', Takes::Nothing},
                                                            {"wckey"}});

JobState state_named(std::string_view word) {
  if (is_one_of(word, "PENDING PD")) return JobState::Pending;
  if (is_one_of(word, "RUNNING R")) return JobState::Running;
  if (is_one_of(word, "SUSPENDED S")) return JobState::Suspended;
  throw CommandError(
      fmt::format("Invalid job state specified: {}. Valid job states are PENDING, RUNNING, and SUSPENDED", word));
}

void narrow(JobFilter& filter, const GivenOption& option, const CommandContext& context) {
  const std::string value = option.value.value_or("");
  if (option.value && value.empty()) throw CommandError(fmt::format("--{} needs a value", option.spec.name));
  switch (option.spec.letter) {
    case 'A': filter.account = Symbol(value); break;
    case 'n': filter.name = Symbol(value); break;
    case 'p': filter.partition = find_partition(value, context.cluster).name; break;
    case 'q': filter.qos = Symbol(value); break;
    case 't': filter.state = state_named(value); break;
    case 'u': filter.user = Symbol(value); break;
    case 'w': filter.nodes = find_nodes(value, context.cluster); break;
    default: break;
  }
  if (option.spec.name == "me") filter.user = context.user;
  // To ignore a filter would cancel more jobs than were meant.
  if (is_one_of(option.spec.name, "reservation wckey clusters sibling")) {
    throw CommandError(
        fmt::format("scancel --{} is not modelled: choose the jobs by id, name, user or partition", option.spec.name));
  }
}

bool matches_everything(const JobFilter& filter) {
  return filter.ids.empty() && filter.user.empty() && filter.account.empty() && filter.partition.empty() &&
         filter.qos.empty() && filter.name.empty() && !filter.state && filter.nodes.empty();
}

}  // namespace

CommandEffect scancel(std::span<const std::string> words, const CommandContext& context) {
  const Arguments arguments = parse_arguments(words, scancel_options, Operands::MixWithOptions);
  ChangeJobs change{.verb = ChangeJobs::Verb::Cancel};
  std::string signal = "KILL";
  for (const GivenOption& option : arguments.options) {
    narrow(change.jobs, option, context);
    if (option.spec.letter == 's') signal = *option.value;
  }
  for (const std::string& operand : arguments.operands) append_job_ids(operand, change.jobs.ids);
  if (matches_everything(change.jobs)) throw CommandError("No job identification provided");
  if (!is_one_of(signal, "KILL SIGKILL 9")) {
    return {.notes = {fmt::format("scancel --signal={} is not modelled: the jobs go on running", signal)}};
  }
  return {.actions = {std::move(change)}};
}

}  // namespace twinrack
