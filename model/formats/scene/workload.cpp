#include <algorithm>
#include <set>
#include <unordered_map>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/command_values.hpp"
#include "model/formats/scene_workload.hpp"

namespace twinrack {
namespace {

constexpr int max_users = 10'000;

std::vector<std::string_view> missing_partitions(Symbol list, const Cluster& cluster) {
  std::vector<std::string_view> names = split(list.str(), ",");
  std::erase_if(names, [&](std::string_view name) { return cluster.find_partition(Symbol(name)) != nullptr; });
  return names;
}

/// Gives the jobs' `name` the cluster's spelling, where the log has it in another letter case. A name that the cluster
/// lacks is put in lower case if the log has it so too.
template <class Named>
void respell(std::vector<Job>& jobs, Symbol Job::*name, const std::vector<Named>& known, Symbol Named::*known_name) {
  std::unordered_map<Symbol, Symbol> spellings;
  for (const Job& job : jobs) {
    if (!(job.*name).empty()) spellings.try_emplace(job.*name);
  }
  std::unordered_map<std::string, Symbol> by_lower_case;
  for (const Named& one : known) {
    by_lower_case.emplace(lowered((one.*known_name).str()), one.*known_name);
    spellings.erase(one.*known_name);
  }
  for (const auto& [written, spelling] : spellings) {
    if (lowered(written.str()) == written.str()) by_lower_case.emplace(written.str(), written);
  }
  for (auto& [written, spelling] : spellings) spelling = by_lower_case[lowered(written.str())];
  std::erase_if(spellings, [](const auto& entry) { return entry.second.empty() || entry.second == entry.first; });
  if (spellings.empty()) return;
  for (Job& job : jobs) {
    if (const auto found = spellings.find(job.*name); found != spellings.end()) job.*name = found->second;
  }
}

void note_missing_partitions(Scene& scene) {
  std::unordered_map<Symbol, long long> jobs_by_list;
  for (const Job& job : scene.workload.jobs) {
    if (!job.partition.empty()) ++jobs_by_list[job.partition];
  }
  std::set<std::string_view> missing;
  long long jobs = 0;
  for (const auto& [list, count] : jobs_by_list) {
    const std::vector<std::string_view> names = missing_partitions(list, scene.cluster);
    missing.insert(names.begin(), names.end());
    if (!names.empty()) jobs += count;
  }
  if (jobs == 0 || scene.cluster.partitions.empty()) return;
  constexpr std::size_t most_listed = 8;
  std::vector<std::string_view> listed(missing.begin(), missing.end());
  if (listed.size() > most_listed) {
    listed.resize(most_listed);
    listed.emplace_back("...");
  }
  const auto& partitions = scene.cluster.partitions;
  const auto usual = std::ranges::max_element(partitions, {}, &Partition::is_default);
  scene.notes.push_back(
      fmt::format("the platform lacks the partition of {} in the log ({}), and Slurm rejects such a job. Give the "
                  "log's own cluster with --platform, or send every job to one partition with "
                  "--set workload.partition={}",
                  counted(jobs, "job"), fmt::join(listed, ", "), usual->name.str()));
}

}  // namespace

std::optional<JobLog> read_scene_log(SceneSource& source, Scene& scene) {
  const Field workload = source["workload"];
  if (!workload["log"]) return std::nullopt;
  for (const std::string_view key : {"duration", "load", "jobs", "users", "mix", "work"}) {
    if (const Field setting = workload[key])
      setting.fail("this is a setting of the generator, but the workload is a log");
  }
  workload.allow_only({"log", "columns", "partition", "growth", "growth_of", "feedback"});
  const std::filesystem::path path = source.existing_file(workload["log"]);
  JobLog log = read_job_log(open_text_file(path), workload["columns"].words());
  if (!log.cannot_replay.empty()) throw InputError({Symbol(path.string())}, log.cannot_replay);
  source.root.section("workload").set("log", Document::of(add_input(scene, path)));
  return log;
}

void match_names(const Field& workload, Scene& scene) {
  const Accounting& accounting = scene.cluster.accounting;
  respell(scene.workload.jobs, &Job::partition, scene.cluster.partitions, &Partition::name);
  respell(scene.workload.jobs, &Job::account, accounting.associations, &Association::account);
  respell(scene.workload.jobs, &Job::qos, accounting.qos, &Qos::name);
  const Field target = workload["partition"];
  if (!target) return note_missing_partitions(scene);
  const std::vector<std::string> names = target.words();
  try {
    for (const std::string& name : names) find_partition(name, scene.cluster);
  } catch (const CommandError& error) {
    target.fail(error.what());
  }
  const Symbol partition(fmt::format("{}", fmt::join(names, ",")));
  for (Job& job : scene.workload.jobs) job.partition = partition;
}

GeneratorSettings read_generator_settings(const Field& workload) {
  for (const std::string_view key : {"columns", "partition"}) {
    if (const Field setting = workload[key])
      setting.fail("this is a setting of a log, but the workload names no `log`");
  }
  workload.allow_only({"duration", "load", "jobs", "users", "mix", "work", "log", "growth", "growth_of", "feedback"});
  GeneratorSettings settings{.duration = workload["duration"].duration(), .where = workload.where()};
  if (settings.duration && (*settings.duration < minute || *settings.duration > longest_scene)) {
    workload["duration"].fail_expecting("from a minute to 100 years");
  }
  settings.load = workload["load"].number(0.001, 10).value_or(settings.load);
  settings.jobs = workload["jobs"].integer(1, max_scene_jobs).value_or(0);
  settings.users = workload["users"].integer(1, max_users).value_or(settings.users);
  if (const Field mix = workload["mix"]) {
    mix.allow_only(job_class_names);
    for (std::size_t kind = 0; kind < job_class_names.size(); ++kind) {
      settings.mix[kind] = mix[job_class_names[kind]].number(0, 1e9).value_or(0);
    }
    if (std::ranges::max(settings.mix) == 0) mix.fail("no class of job has a weight; give one, such as `mpi: 1`");
  }
  return settings;
}

}  // namespace twinrack
