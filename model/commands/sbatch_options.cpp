#include "model/commands/sbatch_options.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/sbatch_values.hpp"

namespace twinrack {
namespace {

/// One option being read.
struct Use {
  std::string_view name;
  std::string_view value;
  bool has_value;
  SbatchOptions& options;
  const CommandContext& context;

  Job& job() const { return options.job; }
  ResourceRequest& resources() const { return options.job.resources; }
  int count() const { return parse_count(value, name); }
  void require_one_of(std::string_view choices) const {
    if (!is_one_of(value, choices)) refuse_value(name);
  }
  Seconds moment() const {
    const auto parsed = context.calendar.parse_slurm_moment(value, context.now);
    if (!parsed) refuse_value(name);
    return *parsed;
  }
};

void no_effect(const Use& /*use*/) {}
void not_modelled(const Use& use) { use.options.not_modelled(fmt::format("--{}", use.name)); }
void submits_nothing(const Use& use) { throw CommandError(fmt::format("--{} submits no job", use.name)); }

template <Symbol Job::*Field>
void name_of(const Use& use) {
  use.job().*Field = Symbol(use.value);
}
template <std::string SbatchOptions::*Field>
void text(const Use& use) {
  use.options.*Field = use.value;
}
template <bool SbatchOptions::*Field>
void flag(const Use& use) {
  use.options.*Field = true;
}
template <int ResourceRequest::*Field>
void count(const Use& use) {
  use.resources().*Field = use.count();
}
template <std::int16_t ResourceRequest::*Field>
void short_count(const Use& use) {
  use.resources().*Field = saturated_short(use.count());
}
template <std::optional<Mebibytes> SbatchOptions::*Field>
void memory(const Use& use) {
  use.options.*Field = parse_sbatch_memory(use.value, use.name);
}

void exclusive(const Use& use) {
  if (use.has_value) use.require_one_of("exclusive user mcs oversubscribe");
  const bool whole = !use.has_value || equal_ignoring_case(use.value, "exclusive");
  const bool by_user = equal_ignoring_case(use.value, "user");
  use.resources().exclusive = whole ? Exclusive::Node : by_user ? Exclusive::User : Exclusive::No;
  if (!whole && !by_user) use.options.not_modelled(fmt::format("--exclusive={}", lowered(use.value)));
}

/// -B SOCKETS[:CORES[:THREADS]], where "*" is any.
void extra_node_info(const Use& use) {
  std::array<int, 3> counts{};
  const std::vector<std::string_view> parts = split(use.value, ":");
  for (std::size_t i = 0; i < std::min(parts.size(), counts.size()); ++i) {
    if (parts[i] != "*") counts.at(i) = parse_count(parts[i].substr(0, parts[i].find('-')), use.name);
  }
  use.options.extra_node_info = true;
  use.options.sockets_per_node = counts[0];
  use.options.cores_per_socket = counts[1];
  use.resources().threads_per_core = saturated_short(counts[2]);
}

void distribution(const Use& use) {
  check_distribution(use.value);
  // The usual methods place ranks within an allocation that they do not change.
  const std::string method = lowered(use.value);
  if (!method.starts_with("block") && !method.starts_with("cyclic") && !method.starts_with('*')) not_modelled(use);
}

void kill_on_invalid_dependency(const Use& use) {
  use.require_one_of("yes no");
  use.job().kill_on_invalid_dependency = equal_ignoring_case(use.value, "yes") ? Choice::Yes : Choice::No;
}

void no_kill(const Use& use) {
  if (use.has_value) use.require_one_of("set off no");
  if (!is_one_of(use.value, "off no")) not_modelled(use);
}

void nodes(const Use& use) {
  std::tie(use.resources().min_nodes, use.resources().max_nodes) = parse_node_count(use.value);
  use.options.no_nodes = use.resources().min_nodes == 0;
}

void open_mode(const Use& use) {
  if (!is_one_of(use.value.substr(0, 1), "a t")) refuse_value(use.name);
}

void oversubscribe(const Use& use) {
  use.resources().exclusive = Exclusive::No;
  not_modelled(use);
}

void checked_then_not_modelled(const Use& use) {
  if (use.name == "deadline") use.moment();
  if (use.name == "tmp") use.options.tmp_disk = parse_sbatch_memory(use.value, use.name);
  if (use.name == "licenses") use.options.licenses = use.value;
  if (use.name == "ntasks-per-socket") use.count();
  if (use.name == "switches") parse_count(use.value.substr(0, use.value.find('@')), use.name);
  if (use.name == "gres-flags") use.require_one_of("disable-binding enforce-binding");
  not_modelled(use);
}

struct Option {
  OptionSpec spec;
  void (*apply)(const Use&) = no_effect;
};

using Options = SbatchOptions;
using Request = ResourceRequest;
constexpr Takes nothing = Takes::Nothing;
constexpr Takes maybe = Takes::OptionalValue;

constexpr auto all_options = std::to_array<Option>({
    {{"account", 'A'}, name_of<&Job::account>},
    {{"acctg-freq"}},
    {{"array", 'a'}, text<&Options::array>},
    {{"batch"}, not_modelled},
    {{"bb"}, not_modelled},
    {{"bbf"}, not_modelled},
    {{"begin", 'b'}, [](const Use& use) { use.job().begin = use.moment(); }},
    {{"chdir", 'D'}},
    {{"cluster-constraint"}, not_modelled},
    {{"clusters", 'M'}, not_modelled},
    {{"cluster", 'M'}, not_modelled},
    {{"comment"}},
    {{"constraint", 'C'}, [](const Use& use) { use.resources().constraint = Symbol(use.value); }},
    {{"container"}},
    {{"context"}},
    {{"contiguous", 0, nothing}, [](const Use& use) { use.resources().contiguous = true; }},
    {{"core-spec", 'S'}, not_modelled},
    {{"cores-per-socket"}, [](const Use& use) { use.options.cores_per_socket = use.count(); }},
    {{"cpu-freq"}},
    {{"cpus-per-gpu"}, short_count<&Request::cpus_per_gpu>},
    {{"cpus-per-task", 'c'}, count<&Request::cpus_per_task>},
    {{"deadline"}, checked_then_not_modelled},
    {{"delay-boot"}, not_modelled},
    {{"dependency", 'd'}, name_of<&Job::dependency>},
    {{"distribution", 'm'}, distribution},
    {{"error", 'e'}},
    {{"exclude", 'x'}, text<&Options::exclude>},
    {{"exclusive", 0, maybe}, exclusive},
    {{"export"}},
    {{"export-file"}},
    {{"extra-node-info", 'B'}, extra_node_info},
    {{"get-user-env", 0, maybe}},
    {{"gid"}},
    {{"gpu-bind"}},
    {{"gpu-freq"}},
    {{"gpus", 'G'}, text<&Options::gpus>},
    {{"gpus-per-node"}, text<&Options::gpus_per_node>},
    {{"gpus-per-socket"}, text<&Options::gpus_per_socket>},
    {{"gpus-per-task"}, text<&Options::gpus_per_task>},
    {{"gres"}, text<&Options::gres>},
    {{"gres-flags"}, checked_then_not_modelled},
    {{"help", 'h', nothing}, submits_nothing},
    {{"hint"}, text<&Options::hint>},
    {{"hold", 'H', nothing}, [](const Use& use) { use.job().held = true; }},
    {{"ignore-pbs", 0, nothing}, flag<&Options::ignore_pbs>},
    {{"input", 'i'}},
    {{"job-name", 'J'}, name_of<&Job::name>},
    {{"kill-on-invalid-dep"}, kill_on_invalid_dependency},
    {{"licenses", 'L'}, checked_then_not_modelled},
    {{"mail-type"}, [](const Use& use) { check_mail_type(use.value); }},
    {{"mail-user"}},
    {{"mcs-label"}, not_modelled},
    {{"mem"}, memory<&Options::memory_per_node>},
    {{"mem-bind"}},
    {{"mem-per-cpu"}, memory<&Options::memory_per_cpu>},
    {{"mem-per-gpu"}, memory<&Options::memory_per_gpu>},
    {{"mincpus"}, count<&Request::min_cpus_per_node>},
    {{"network"}},
    {{"nice", 0, maybe}, [](const Use& use) { use.job().nice = use.has_value ? parse_nice(use.value) : 100; }},
    {{"no-kill", 'k', maybe}, no_kill},
    {{"no-requeue", 0, nothing}, [](const Use& use) { use.job().requeue = Choice::No; }},
    {{"nodefile", 'F'}, not_modelled},
    {{"nodelist", 'w'}, text<&Options::node_list>},
    {{"nodes", 'N'}, nodes},
    {{"ntasks", 'n'}, count<&Request::tasks>},
    {{"ntasks-per-core"}, short_count<&Request::tasks_per_core>},
    {{"ntasks-per-node"}, count<&Request::tasks_per_node>},
    {{"ntasks-per-socket"}, checked_then_not_modelled},
    {{"ntasks-per-tres"}, [](const Use& use) { use.options.tasks_per_gpu = use.count(); }},
    {{"ntasks-per-gpu"}, [](const Use& use) { use.options.tasks_per_gpu = use.count(); }},
    {{"open-mode"}, open_mode},
    {{"output", 'o'}},
    {{"overcommit", 'O', nothing}, flag<&Options::overcommit>},
    {{"oversubscribe", 's', nothing}, oversubscribe},
    {{"parsable", 0, nothing}},
    {{"partition", 'p'}, name_of<&Job::partition>},
    {{"power"}},
    {{"prefer"}, not_modelled},
    {{"priority"}, not_modelled},
    {{"profile"}},
    {{"propagate", 0, maybe}},
    {{"qos", 'q'}, name_of<&Job::qos>},
    {{"quiet", 'Q', nothing}, flag<&Options::quiet>},
    {{"reboot", 0, nothing}, not_modelled},
    {{"requeue", 0, nothing}, [](const Use& use) { use.job().requeue = Choice::Yes; }},
    {{"reservation"}, name_of<&Job::reservation>},
    {{"signal"}, [](const Use& use) { check_signal(use.value); }},
    {{"sockets-per-node"}, [](const Use& use) { use.options.sockets_per_node = use.count(); }},
    {{"spread-job", 0, nothing}, [](const Use& use) { use.resources().spread = true; }},
    {{"switches"}, checked_then_not_modelled},
    {{"tasks-per-node"}, count<&Request::tasks_per_node>},
    {{"test-only", 0, nothing}, submits_nothing},
    {{"thread-spec"}, not_modelled},
    {{"threads-per-core"}, short_count<&Request::threads_per_core>},
    {{"time", 't'}, [](const Use& use) { use.job().time_limit = parse_sbatch_time(use.value, use.name); }},
    {{"time-min"}, [](const Use& use) { use.job().time_min = parse_sbatch_time(use.value, use.name); }},
    {{"tmp"}, checked_then_not_modelled},
    {{"uid"}, not_modelled},
    {{"usage", 0, nothing}, submits_nothing},
    {{"use-min-nodes", 0, nothing}, flag<&Options::use_min_nodes>},
    {{"verbose", 'v', nothing}, flag<&Options::verbose>},
    {{"version", 'V', nothing}, submits_nothing},
    {{"wait", 'W', nothing}},
    {{"wait-all-nodes"}, [](const Use& use) { use.require_one_of("0 1"); }},
    {{"wckey"}},
    {{"wrap"}, flag<&Options::wrap>},
});

constexpr auto all_specs = [] {
  std::array<OptionSpec, all_options.size()> specs{};
  std::ranges::transform(all_options, specs.begin(), &Option::spec);
  return specs;
}();

}  // namespace

void SbatchOptions::not_modelled(std::string_view what) {
  std::string note = fmt::format("sbatch {} is not modelled: the job is scheduled without it", what);
  if (std::ranges::count(notes, note) == 0) notes.push_back(std::move(note));
}

std::span<const OptionSpec> sbatch_option_specs() { return all_specs; }

void apply_sbatch_option(std::string_view name, const std::optional<std::string>& value, SbatchOptions& options,
                         const CommandContext& context) {
  const auto index =
      static_cast<std::size_t>(std::ranges::find(all_specs, name, &OptionSpec::name) - all_specs.begin());
  all_options.at(index).apply({name, value ? *value : std::string_view{}, value.has_value(), options, context});
  options.given.push_back({all_specs.at(index), value});
}

}  // namespace twinrack
