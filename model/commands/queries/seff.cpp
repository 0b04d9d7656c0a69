#include <fmt/format.h>

#include "model/base/slurm_time.hpp"
#include "model/commands/queries/queries.hpp"

namespace twinrack {
namespace {

std::string seff_memory(Mebibytes memory) {
  auto amount = static_cast<double>(memory.value);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit < 3; ++unit) amount /= 1024;
  return fmt::format("{:.2f} {}B", amount, "MGTP"[unit]);
}

}  // namespace

std::string seff(const Query& query) {
  const auto id = query.words.size() == 1 ? parse_job_id(query.words.front()) : std::nullopt;
  if (!id) throw CommandError("Usage: seff [Options] <Jobid>");
  const JobRecord* const job = query.state.find(*id);
  if (job == nullptr || job->on_login_node() || job->state == JobState::Rejected) throw CommandError("Job not found.");
  std::string text = fmt::format("Job ID: {}\n", job->id.number);
  if (job->id.is_array_task()) text += fmt::format("Array Job ID: {}\n", to_string(job->id));
  text += fmt::format(
      "Cluster: {0}\nUser/Group: {1}/{1}\nState: {2}{3}\n", query.cluster.name, job->user.str(), to_string(job->state),
      job->is_over() ? fmt::format(" (exit code {})", job->state == JobState::Failed ? job->exit_code : 0) : "");
  text += job->tres.cpus == 1 ? "Cores: 1\n"
                              : fmt::format("Nodes: {}\nCores per node: {}\n", job->tres.nodes,
                                            job->tres.cpus / std::max<std::int64_t>(1, job->tres.nodes));
  if (job->state == JobState::Pending) return text + "Efficiency not available for jobs in the PENDING state.\n";
  const Seconds held = job->elapsed * static_cast<double>(job->tres.cpus);
  const auto percent = [](double part, double whole) { return whole > 0 ? 100 * part / whole : 0; };
  text += fmt::format(
      "CPU Utilized: {}\nCPU Efficiency: {:.2f}% of {} core-walltime\nJob Wall-clock time: {}\nMemory Utilized: {}\n"
      "Memory Efficiency: {:.2f}% of {}\n",
      format_slurm_duration(job->cpu_time), percent(job->cpu_time.value, held.value), format_slurm_duration(held),
      format_slurm_duration(job->elapsed), seff_memory(job->peak_memory),
      percent(static_cast<double>(job->peak_memory.value), static_cast<double>(job->tres.memory.value)),
      seff_memory(job->tres.memory));
  return job->is_over() ? text : text + "WARNING: Efficiency statistics may be misleading for RUNNING jobs.\n";
}

}  // namespace twinrack
