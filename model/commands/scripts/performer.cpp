// A script's commands, and how srun and mpirun spread one over the job's nodes.
#include "model/commands/scripts/performer.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <boost/scope_exit.hpp>
#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/commands/sbatch_values.hpp"
#include "model/commands/scripts/filters.hpp"
#include "model/work/kernels.hpp"

namespace twinrack {

Performer::Performer(const ScriptReading& reading, const Allocation& allocation, Calendar calendar)
    : Interpreter(reading.script->setup, calendar),
      reading_(reading),
      script_(*reading.script),
      allocation_(allocation) {
  // An array's tasks share an allowance.
  constexpr std::size_t least_effort = usual_effort / 1'000;
  most_effort_ = std::clamp(4 * usual_effort / script_.copies, least_effort, usual_effort);
  export_all(script_.environment);
  export_all(allocation.variables());
  for (Share share : allocation.shares) {
    for (int left = std::exchange(share.node_count, 1); left > 0; --left, ++share.first_node) nodes_.push_back(share);
  }
  if (on_login_node()) {
    launch_.uses = {{.node = login_node}};
    return;
  }
  // After ssh, the shell may be on any of the job's nodes.
  const NodeId typed_on = allocation.cluster.find_node(value_of("SLURMD_NODENAME")).value_or(-1);
  const auto own = std::ranges::find(nodes_, script_.kind == Script::Kind::Batch ? -1 : typed_on, &Share::first_node);
  launch_ = launch_on({own == nodes_.end() ? nodes_.front() : *own}, 1, 0);
  export_all({{"SLURMD_NODENAME", allocation.cluster.nodes[launch_.shares.front().first_node].name}});
}

Performance Performer::perform() && {
  try {
    result_.exit_code = run_text(script_.text, script_.arguments);
  } catch (const std::runtime_error& error) {
    result_.exit_code = fail(2, fmt::format("{}: {}", script_.name.empty() ? "bash" : script_.name, error.what()), "");
    effort_ = most_effort_;
  }
  result_.effort = effort_;
  return std::move(result_);
}

Seconds Performer::end_of(std::size_t steps) const {
  steps = std::min(steps, reading_.step_ends.size());
  return steps == 0 ? reading_.began : reading_.step_ends[steps - 1];
}

void Performer::deliver(Printed printed) {
  if (has_happened()) result_.printed.push_back(std::move(printed));
}

void Performer::sleep(Seconds duration) {
  if (launch_.task > 0 || duration == Seconds{}) return;
  result_.steps.push_back({Activity::Other, duration});
  result_.busy_cpus.push_back(0);
}

const LoginNode& Performer::login() const {
  const Cluster& cluster = allocation_.cluster;
  return cluster.login_at(cluster.find_login(allocation_.asked.required_nodes.str()).value_or(0));
}

int Performer::cpus_of_task() const {
  if (on_login_node()) return login().cores;
  if (launch_.cpus_per_task > 0) return launch_.cpus_per_task;
  return std::max(1, launch_.shares[launch_.place].cpus / launch_.uses[launch_.place].ranks);
}

Interpreter::Host Performer::host() const {
  if (on_login_node()) return {login().name, cpus_of_task()};
  return {allocation_.cluster.nodes[launch_.uses[launch_.place].node].name, cpus_of_task(), false};
}

std::string Performer::speaker() const {
  if (script_.kind != Script::Kind::Batch) return "bash: ";
  return fmt::format("{}: line {}: ", script_.name.empty() ? "slurm_script" : script_.name, line_);
}

std::string Performer::read_file(const std::string& name) const {
  throw CommandError(fmt::format("{}: in twinrack, a job cannot read files", name));
}

int Performer::fail(int status, std::string_view message, std::string_view advice) {
  if (launch_.task > 0) return status;
  complain(message);
  if (!advice.empty()) hint(advice);
  result_.failure = Symbol(message);
  return status;
}

int Performer::run_other(const Words& words) {
  const std::string& name = words.front();
  if (statement_->in_background && !std::exchange(told_of_turns_, true))
    hint("twinrack runs a job's commands in turn, even after &, so a real cluster may finish sooner");
  if (const InstalledProgram* const program = setup_->find_program(words)) return run_installed(*program, words);
  if (is_filter(words, *statement_)) return filter(words);
  if (std::ranges::count(kernels(), name_in_home(name), &KernelInfo::name) > 0) return run_kernel(words);
  if (name == "wait") return 0;
  if (name == "exit") {
    exited_ = true;
    result_.exits |= scripts_open_ == 1;
    return exit_status(words, status_);
  }
  if (!launch_.is_step && is_one_of(name, "srun mpirun mpiexec")) {
    try {
      return name == "srun" ? srun(words) : mpirun(words);
    } catch (const CommandError& error) {
      return fail(1, fmt::format("{}: error: {}", name, error.what()), "");
    }
  }
  const std::string not_found = fmt::format("{}{}: command not found", speaker(), name);
  if (name.starts_with("\u2013") || name.starts_with("\u2014"))
    return fail(127, not_found, "this is a long dash, as pasted from a web page; type - or -- in its place");
  std::vector<std::string> programs;
  for (const InstalledProgram& program : setup_->programs)
    programs.push_back(fmt::to_string(fmt::join(program.name, " ")));
  return fail(127, not_found,
              fmt::format("twinrack reads a job and never executes it. It knows module, export, sleep, echo, hostname, "
                          "srun, mpirun and its kernels{}{}",
                          programs.empty() ? "" : ", and these programs: ", fmt::join(programs, ", ")));
}

Performer::Launch Performer::launch_on(std::vector<Share> shares, int tasks, int cpus_per_task) const {
  Launch launch{.uses = lay_out(shares, tasks, tasks), .tasks = tasks, .cpus_per_task = cpus_per_task};
  shares.resize(launch.uses.size());
  for (std::size_t i = 0; cpus_per_task > 0 && i < shares.size(); ++i) {
    const int cpus_per_core = std::max(1, shares[i].cpus / shares[i].cores);
    const int cpus = allocation_.asked.threads_per_core == 1 ? cpus_per_task * cpus_per_core : cpus_per_task;
    shares[i].cpus = std::min(shares[i].cpus, launch.uses[i].ranks * cpus);
    launch.uses[i].cores = shares[i].cores = (shares[i].cpus + cpus_per_core - 1) / cpus_per_core;
  }
  launch.shares = std::move(shares);
  return launch;
}

int Performer::srun(const Words& words) {
  const Arguments step = parse_srun(std::span(words).subspan(1));
  if (step.operands.empty()) throw CommandError("No command given to execute.");
  if (on_login_node()) throw CommandError("a job cannot be submitted from here");
  const auto count = [&](std::string_view name, int otherwise) {
    const auto value = step.last(name);
    return value ? parse_count(*value, name) : otherwise;
  };
  const ResourceRequest& asked = allocation_.asked;
  const auto node_option = step.last("nodes");
  const int nodes = node_option ? parse_node_count(*node_option).first : static_cast<int>(nodes_.size());
  const int per_node = count("ntasks-per-node", 0);
  const int tasks = count(
      "ntasks", per_node == 0 && asked.tasks > 0
                    ? asked.tasks
                    : saturated(std::int64_t{nodes} * std::max({1, per_node > 0 ? per_node : asked.tasks_per_node})));
  const int cpus_per_task = count("cpus-per-task", asked.cpus_per_task);
  if (nodes < 1 || nodes > std::ssize(nodes_))
    throw CommandError(fmt::format("Only allocated {} nodes asked for {}", nodes_.size(), nodes));

  std::vector<Share> shares(nodes_.begin(), nodes_.begin() + nodes);
  std::int64_t cpus = 0;
  for (const Share& share : shares) cpus += share.cpus;
  if (std::int64_t{tasks} * std::max(1, cpus_per_task) > cpus) {
    throw CommandError(fmt::format("Unable to create step for job {}: More processors requested than permitted",
                                   allocation_.attempt.id.number));
  }
  const Words& command = step.operands;
  return run_tasks(launch_on(std::move(shares), tasks, cpus_per_task), command, step.last("label").has_value(),
                   step.last("job-name").value_or(std::filesystem::path(command.front()).filename()));
}

int Performer::mpirun(const Words& words) {
  const int slots = on_login_node() ? cpus_of_task() : allocation_.tasks();
  int ranks = 0;
  int per_node = 0;
  bool oversubscribes = false;
  auto word = words.begin() + 1;
  for (; word != words.end() && word->starts_with('-'); ++word) {
    const std::string name = word->substr(std::min(word->find_first_not_of('-'), word->size()));
    oversubscribes |= name == "oversubscribe";
    const int values = name == "mca" ? 2 : is_one_of(name, "n np c N x bind-to map-by npernode hostfile host") ? 1 : 0;
    if (words.end() - word <= values)
      throw CommandError(fmt::format("option \"{}\" did not have enough parameters", *word));
    if (name == "n" || name == "np" || name == "c") ranks = parse_count(word[1], "np");
    if (name == "N" || name == "npernode") per_node = parse_count(word[1], "npernode");
    word += values;
  }
  if (word == words.end()) throw CommandError("No executable was specified on the mpirun command line.");
  if (ranks == 0)
    ranks = per_node == 0 ? slots : saturated(std::int64_t{per_node} * std::max<std::int64_t>(1, std::ssize(nodes_)));
  constexpr int most_ranks_in_a_slot = 64;
  if (ranks > slots && (!oversubscribes || ranks / slots > most_ranks_in_a_slot)) {
    return fail(1,
                fmt::format("There are not enough slots available in the system to satisfy the {} slots that were "
                            "requested by the application: {}",
                            ranks, *word),
                fmt::format("there is a slot for each task, and here there are {}; ask Slurm for more with -n", slots));
  }
  Launch launch = on_login_node() ? Launch{.uses = {{.node = login_node, .ranks = ranks}}, .tasks = ranks}
                                  : launch_on(nodes_, ranks, allocation_.asked.cpus_per_task);
  return run_tasks(std::move(launch), {word, words.end()}, false, "");
}

/// With a `name`, Slurm accounts for it as a step.
int Performer::run_tasks(Launch launch, const Words& command, bool labels, const std::string& name) {
  spend(size_of_variables() / 2 + nodes_.size() * sizeof(Share));
  std::swap(launch, launch_);
  launch_.is_step = true;
  Variables variables = variables_;
  Sink out = out_;
  BOOST_SCOPE_EXIT_ALL(&) {
    launch_ = std::move(launch);
    variables_ = std::move(variables);
    out_ = std::move(out);
  };
  const bool has_begun = has_happened();
  const std::size_t first_step = result_.steps.size();
  StepRecord record{.name = Symbol(name), .when = {clock()}, .tasks = launch_.tasks};
  std::vector<std::string> hosts;
  for (; launch_.place < launch_.uses.size(); ++launch_.place) {
    hosts.push_back(host().name);
    for (int local = 0; local < launch_.uses[launch_.place].ranks; ++local, ++launch_.task) {
      export_all({{"SLURM_PROCID", std::to_string(launch_.task)},
                  {"SLURM_LOCALID", std::to_string(local)},
                  {"SLURM_NODEID", std::to_string(launch_.place)},
                  {"SLURMD_NODENAME", hosts.back()}});
      if (labels) out_ = {.pipe = std::make_shared<std::string>()};
      record.exit_code = std::max(record.exit_code, run_words(command));
      exited_ = false;
      for (const std::string_view line : labels ? split(*out_.pipe, "\n") : std::vector<std::string_view>())
        write(out, fmt::format("{:>{}}: {}\n", launch_.task, std::to_string(launch_.tasks - 1).size(), line));
    }
  }
  if (name.empty()) return record.exit_code;

  if (record.exit_code != 0) {
    complain(fmt::format(
        "srun: error: {}: {}: {}", hosts.front(),
        launch_.uses.front().ranks == 1 ? "task 0" : fmt::format("tasks 0-{}", launch_.uses.front().ranks - 1),
        launch_.out_of_memory ? "Out Of Memory" : fmt::format("Exited with exit code {}", record.exit_code)));
  }
  record.nodes = Symbol(compress_hostlist(hosts));
  for (const Share& share : launch_.shares) record.tres += {share.cpus, share.memory, std::popcount(share.gpus), 1};
  for (std::size_t step = first_step; step < result_.steps.size(); ++step)
    record.cpu_time += (end_of(step + 1) - end_of(step)) * result_.busy_cpus[step];
  if (has_happened()) {
    record.when.to = clock();
    record.peak_memory = launch_.peak_memory;
    record.state = launch_.out_of_memory   ? JobState::OutOfMemory
                   : record.exit_code == 0 ? JobState::Completed
                                           : JobState::Failed;
  }
  const int status = has_happened() ? record.exit_code : std::exchange(record.exit_code, 0);
  if (has_begun) result_.job_steps.push_back(record);
  return status;
}

Performance perform(const ScriptReading& reading, const Allocation& allocation, Calendar calendar) {
  return Performer(reading, allocation, calendar).perform();
}

}  // namespace twinrack
