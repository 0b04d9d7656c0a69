// From a program, and where it was started, to the steps that it takes.
#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/commands/sbatch_values.hpp"
#include "model/commands/scripts/performer.hpp"
#include "model/work/kernels.hpp"
#include "model/work/memory_limit.hpp"

namespace twinrack {
namespace {

constexpr int most_threads_of_a_task = 4'096;
/// A shell's status for a program that the kernel killed.
constexpr int killed_status = 137;

/// Copies do not talk to each other, and their serial parts run side by side.
Work copies_of(const Work& one, int copies) {
  Work all = scaled(one, copies);
  all.mpi.clear();
  all.peak_memory = one.peak_memory * copies;
  all.flops = one.flops * (one.serial + (1 - one.serial) * copies);
  all.serial = one.serial / (one.serial + (1 - one.serial) * copies);
  return all;
}

/// Slurm counts hardware threads as CPUs, and a step counts cores. Its serial part has one of either.
double cpus_at_work(const Step& step, double cores, double cpus) {
  if (step.busy_cores == 0 || step.activity == Activity::Gpu) return step.busy_cores;
  return cores > 1 ? 1 + (step.busy_cores - 1) * (cpus - 1) / (cores - 1) : cpus;
}

}  // namespace

int Performer::threads_of_task(const InstalledProgram& program) const {
  if (program.parallel == Parallelism::None) return std::clamp(program.work.threads, 1, most_threads_of_a_task);
  if (program.parallel == Parallelism::Mpi) return 1;
  const auto variable = variables_.find("OMP_NUM_THREADS");
  const int asked = variable != variables_.end() && variable->second.exported
                        ? to_number<int>(variable->second.value).value_or(0)
                        : 0;
  if (asked > 0) return std::min(asked, most_threads_of_a_task);
  const bool sees_node = program.parallel == Parallelism::Node && !on_login_node();
  return sees_node ? allocation_.cluster.group_of(launch_.uses.front().node).cpus() : cpus_of_task();
}

int Performer::run_installed(const InstalledProgram& program, const Words& words) {
  const std::vector<std::string> loaded = loaded_modules();
  for (const std::string& module : program.needs) {
    if (std::ranges::any_of(loaded, [&](const std::string& name) { return names_module(module, name); })) continue;
    return fail(127,
                words.front().find('/') == std::string::npos
                    ? fmt::format("{}{}: command not found", speaker(), words.front())
                    : words.front() +
                          ": error while loading shared libraries: cannot open shared object file: No such "
                          "file or directory",
                fmt::format("it needs a module: module load {}", module));
  }
  const bool uses_mpi = program.parallel == Parallelism::Mpi || program.parallel == Parallelism::Hybrid;
  const int threads = threads_of_task(program);
  if (launch_.task == 0) {
    const Seconds began = clock();
    Work work = uses_mpi ? program.work : copies_of(program.work, launch_.tasks);
    work.threads = threads;
    last_status_ = take_steps(std::move(work), words.front());
    if (last_status_ == 0 && program.runs > Seconds{}) {
      sleep(program.runs);
      for (const NodeUse& use : launch_.uses) {
        result_.steps.back().busy_cores += std::min(use.ranks * threads, use.cores);
        result_.busy_cpus.back() += use.ranks * std::min(threads, cpus_of_task());
      }
    }
    last_runtime_ = clock() - began;
  }
  if (last_status_ != 0) return last_status_;
  if (!program.prints.empty() && (launch_.task == 0 || !uses_mpi)) {
    variables_["THREADS"] = {std::to_string(threads)};
    variables_["RANKS"] = {std::to_string(uses_mpi ? launch_.tasks : 1)};
    variables_["ELAPSED"] = {fmt::format("{:.{}f}", last_runtime_.value, last_runtime_.value < 10 ? 2 : 0)};
    print(expand_text(program.prints) + (program.prints.ends_with('\n') ? "" : "\n"));
  }
  return program.exit_code;
}

int Performer::run_kernel(const Words& words) {
  static constexpr auto options = std::to_array<OptionSpec>({{"size"}, {"iterations"}});
  if (launch_.task > 0) return last_status_;
  const Arguments given = parse_arguments(std::span(words).subspan(1), options, Operands::MixWithOptions);
  InstalledProgram program{.parallel = Parallelism::Hybrid};
  KernelCall call{
      .name = Symbol(name_in_home(words.front())), .ranks = launch_.tasks, .threads = threads_of_task(program)};
  if (const auto size = given.last("size")) call.size = to_number<std::int64_t>(*size).value_or(-1);
  if (const auto iterations = given.last("iterations")) call.iterations = parse_count(*iterations, "iterations");
  try {
    if (call.size < 0) refuse_value("size");
    call = checked(call);
  } catch (const std::runtime_error& error) {
    return last_status_ = fail(1, fmt::format("{}: {}", words.front(), error.what()), "");
  }
  program.work = work_of(call, allocation_.cluster.group_of(std::max(0, launch_.uses.front().node)).figures);
  program.prints = to_string(call) + ": $ELAPSED s";
  return run_installed(program, words);
}

/// `work.threads` counts those of one task.
int Performer::take_steps(Work work, const std::string& name) {
  const Cluster& cluster = allocation_.cluster;
  NodeUses uses = launch_.uses;
  double cores = 0;
  double cpus = 0;
  int gpus = 0;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    uses[i].threads = uses[i].ranks * work.threads;
    cores += uses[i].busy_cores();
    cpus += on_login_node() ? 0 : std::min(uses[i].threads, launch_.shares[i].cpus);
    gpus += uses[i].gpus;
  }
  work.threads *= launch_.tasks;
  if (gpus == 0 && (work.gpu.flops > Flops{} || work.gpu.stream + work.gpu.copy > Bytes{})) {
    return fail(1, name + ": no CUDA-capable device is detected",
                "it needs a GPU; ask Slurm for one with --gres=gpu:1");
  }
  std::vector<Step> steps =
      on_login_node() ? login_steps_of(work, cluster, *cluster.find_login(host().name)) : steps_of(work, cluster, uses);
  const double fits = on_login_node() ? 1 : part_that_fits(work.peak_memory, uses, launch_.shares, cluster);
  if (fits < 1) cut_short(steps, total_time(steps) * fits);
  spend(steps.size() * sizeof(Step));
  for (Step& step : steps) {
    result_.busy_cpus.push_back(cpus_at_work(step, cores, cpus));
    result_.steps.push_back(std::move(step));
  }
  const Mebibytes peak{std::llround(static_cast<double>(work.peak_memory.value) * fits)};
  launch_.peak_memory = std::max(launch_.peak_memory, peak);
  result_.planned_peak = std::max(result_.planned_peak, peak);
  if (has_happened()) result_.peak_memory = result_.planned_peak;

  if (fits < 1) {
    result_.runs_out_of_memory = launch_.out_of_memory = true;
    const std::string step = launch_.is_step ? std::to_string(result_.job_steps.size()) : "batch";
    fail(killed_status,
         fmt::format("slurmstepd: error: Detected 1 oom-kill event(s) in StepId={}.{}. Some of your processes may have "
                     "been killed by the cgroup out-of-memory handler.",
                     allocation_.attempt.id.number, step),
         "the program needed more memory than the job asked for; raise --mem or --mem-per-cpu");
    result_.failure = Symbol(fmt::format("it needs {} at its peak", format_memory(work.peak_memory)));
    return killed_status;
  }
  if (reading_.home_free && result_.written_home + work.home > *reading_.home_free)
    return fail(1, name + ": write error: Disk quota exceeded", "`quota` shows how full your home is");
  result_.written_home += work.home;
  return 0;
}

}  // namespace twinrack
