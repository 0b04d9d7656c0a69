#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/chosen_platform.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/result_text.hpp"
#include "app/cli/terminal.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/slurm_time.hpp"
#include "model/base/symbol_numbers.hpp"
#include "model/base/text.hpp"
#include "model/commands/sbatch.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/input_kind.hpp"
#include "model/formats/job_log.hpp"
#include "model/formats/open_run.hpp"
#include "model/formats/platform.hpp"
#include "model/formats/results_json.hpp"
#include "model/formats/sacctmgr.hpp"
#include "model/formats/scene_jobs.hpp"
#include "model/formats/scene_source.hpp"
#include "model/formats/yaml.hpp"
#include "model/study/files/study_reader.hpp"
#include "model/study/wording.hpp"

namespace twinrack::cli {
namespace {

namespace fs = std::filesystem;

/// What was understood, for programs and for people.
struct Findings {
  Json json;
  std::string text;

  Findings(std::string_view kind, std::string_view title) : text(fmt::format("{}\n\n", title)) { json["kind"] = kind; }

  void add_line(std::string_view label, std::string_view line) { text += labelled(label, line); }
  void add_lines(std::string_view label, const std::vector<std::string>& lines) {
    for (const std::string& line : lines) add_line(label, line);
  }
  void add_notes(const std::vector<std::string>& notes) {
    json["notes"] = notes;
    add_lines("Note", notes);
  }
  /// Why the file cannot be run as it stands; empty if it can.
  void add_missing(const std::string& missing) {
    json["missing"] = missing.empty() ? Json() : Json(missing);
    if (!missing.empty()) add_line("Cannot run", missing);
  }
  void count_capacity(Tres capacity, std::size_t partitions) {
    json["nodes"] = capacity.nodes;
    json["cpus"] = capacity.cpus;
    json["gpus"] = capacity.gpus;
    json["mem_mb"] = capacity.memory.value;
    json["partitions"] = partitions;
  }
};

void add_workload(Findings& findings, const Workload& workload) {
  findings.json["jobs_to_simulate"] = workload.jobs.size();
  findings.json["jobs_left_out"] = total_jobs(workload.left_out);
  findings.json["left_out"] = left_out_json(workload.left_out);
  findings.add_line("To simulate", counted(std::ssize(workload.jobs), "job"));
  for (const LeftOut& group : workload.left_out) findings.add_line("Left out", describe(group));
  if (workload.jobs.empty()) return;
  findings.add_line("Submitted",
                    dates_text(workload.calendar, {workload.jobs.front().submit, workload.jobs.back().submit}));
}

Findings inspect_platform(const TextFile& file) {
  std::vector<std::string> notes;
  const PlatformCounts counts = count_platform(read_platform(file, notes), notes);
  const Tres capacity{.cpus = counts.cpus, .memory = counts.memory, .gpus = counts.gpus, .nodes = counts.nodes};
  Findings findings("platform", counts.name.empty() ? "A platform" : "The platform " + counts.name);
  findings.json["name"] = counts.name;
  findings.count_capacity(capacity, counts.partitions.size());
  findings.json["switches"] = counts.switches;
  findings.json["partition_list"] = Json::array();
  findings.add_line("Cluster", capacity_text(capacity));
  std::string_view label = "Partitions";
  for (const auto& partition : counts.partitions) {
    Json& entry = findings.json["partition_list"].emplace_back();
    entry["name"] = partition.name;
    entry["nodes"] = partition.nodes;
    entry["default"] = partition.is_default;
    findings.add_line(std::exchange(label, ""),
                      fmt::format("{}: {}{}", partition.name, counted(partition.nodes, "node"),
                                  partition.is_default ? " (the default)" : ""));
  }
  if (counts.switches > 0) findings.add_line("Switches", fmt::to_string(counts.switches));
  findings.add_missing(counts.cannot_run);
  findings.add_notes(notes);
  return findings;
}

Findings inspect_accounts(const TextFile& file) {
  Accounting accounting;
  std::vector<std::string> notes;
  read_sacctmgr(file, accounting, notes);
  std::int64_t accounts = 0;
  SymbolNumbers users;
  for (const Association& association : accounting.associations) accounts += users[association.user] == 0 ? 1 : 0;
  Findings findings("accounts", "Accounts and QOS from sacctmgr");
  for (const auto& [label, count] : {std::pair{"Accounts", accounts},
                                     {"Users", std::ssize(users.symbols()) - 1},
                                     {"Associations", std::ssize(accounting.associations)},
                                     {"QOS", std::ssize(accounting.qos)}}) {
    findings.json[lowered(label)] = count;
    findings.add_line(label, fmt::to_string(fmt::group_digits(count)));
  }
  findings.add_notes(notes);
  return findings;
}

void add_recorded_waits(Findings& findings, const std::vector<Job>& jobs) {
  std::vector<Seconds> waits;
  for (const Job& job : jobs) {
    if (job.recorded.start != never) waits.push_back(job.recorded.start - job.submit);
  }
  findings.json["recorded"]["jobs_started"] = waits.size();
  const std::string started = counted(std::ssize(waits), "job");
  const std::optional<Statistics> wait = statistics_of(std::move(waits));
  add_statistics(findings.json["recorded"], "wait", wait);
  if (wait) findings.add_line("Real waits", fmt::format("{}, over {}", statistics_text(*wait), started));
}

Findings inspect_log(const TextFile& file, const std::vector<std::string>& columns) {
  const JobLog log = read_job_log(file, columns);
  Findings findings("log", "A job log: " + log.format);
  findings.json["log_format"] = log.format;
  findings.json["jobs"] = log.records;
  findings.json["steps"] = log.steps;
  findings.add_line("Records", counted(log.records, "job") + (log.steps > 0 ? ", " + counted(log.steps, "step") : ""));
  if (log.machine) {
    const Tres capacity{.cpus = std::int64_t{log.machine->nodes} * log.machine->cpus_per_node,
                        .nodes = log.machine->nodes};
    findings.json["machine"]["name"] = log.machine->name;
    findings.json["machine"]["nodes"] = capacity.nodes;
    findings.json["machine"]["cpus"] = capacity.cpus;
    findings.add_line("Machine", capacity_text(capacity, log.machine->name));
  }
  if (log.cannot_replay.empty()) {
    add_workload(findings, log.workload);
    add_recorded_waits(findings, log.workload.jobs);
  }
  findings.add_missing(log.cannot_replay);
  findings.add_notes(log.notes);
  return findings;
}

Findings inspect_scene(const SceneOptions& options) {
  const Scene scene = load_scene(options);
  Findings findings("scene", "A scene: " + scene.title);
  findings.json["title"] = scene.title;
  findings.json["platform"] = scene.cluster.name;
  findings.json["policy"] = to_string(scene.policy);
  findings.json["seed"] = scene.seed;
  findings.count_capacity(scene.cluster.capacity(), scene.cluster.partitions.size());
  findings.json["jobs"] = std::ssize(scene.workload.jobs) + total_jobs(scene.workload.left_out);
  findings.json["events"] = scene.actions.size();
  findings.add_line("Cluster", cluster_text(scene.cluster));
  findings.add_line("Policy", to_string(scene.policy));
  add_workload(findings, scene.workload);
  if (!scene.actions.empty()) findings.add_line("Events", fmt::to_string(scene.actions.size()));
  findings.add_notes(scene.notes);
  return findings;
}

void add_request(Findings& findings, const Submission& submission) {
  const Job& job = submission.job;
  const ResourceRequest& request = job.resources;
  Json& options = findings.json["request"] = Json::object();
  std::string_view label = "Asks for";
  const auto add = [&](std::string_view option, const std::string& value) {
    if (value.empty()) return;
    options[std::string(option)] = value;
    findings.add_line(std::exchange(label, ""), fmt::format("{}: {}", option, value));
  };
  for (const auto& [option, name] : {std::pair{"job-name", job.name},
                                     {"partition", job.partition},
                                     {"account", job.account},
                                     {"qos", job.qos},
                                     {"constraint", request.constraint},
                                     {"nodelist", request.required_nodes}}) {
    add(option, name.str());
  }
  if (request.max_nodes > request.min_nodes) {
    add("nodes", fmt::format("{}-{}", request.min_nodes, request.max_nodes));
  } else if (request.min_nodes > 0) {
    add("nodes", fmt::to_string(request.min_nodes));
  }
  for (const auto& [option, count] : {std::pair{"ntasks", request.tasks},
                                      {"ntasks-per-node", request.tasks_per_node},
                                      {"cpus-per-task", request.cpus_per_task},
                                      {"gpus", request.gpus},
                                      {"gpus-per-node", request.gpus_per_node},
                                      {"gpus-per-task", request.gpus_per_task}}) {
    if (count > 0) add(option, fmt::to_string(count));
  }
  for (const auto& [option, per] :
       {std::pair{"mem", MemoryPer::Node}, {"mem-per-cpu", MemoryPer::Cpu}, {"mem-per-gpu", MemoryPer::Gpu}}) {
    if (request.memory_per == per) add(option, request.memory.value == 0 ? "all" : format_memory(request.memory));
  }
  if (request.exclusive != Exclusive::No) add("exclusive", request.exclusive == Exclusive::User ? "user" : "yes");
  if (job.time_limit != Seconds{}) add("time", format_slurm_duration(job.time_limit));
  if (!submission.tasks.empty()) add("array", counted(std::ssize(submission.tasks), "task"));
}

Findings inspect_script(const TextFile& file) {
  // sbatch checks a few options against its cluster.
  const Cluster cluster = chosen_platform({});
  const BatchScript script{file.path.filename().string(),
                           fs::is_regular_file(file.path) ? read_script_bytes(file.path) : file.text};
  const Submission submission =
      sbatch({}, {cluster, {}, {}, Symbol("user")}, [&](const std::string&) { return std::optional(script); });

  Findings findings("script", "A batch script");
  const std::string& refusal = submission.job.refusal.str();
  if (refusal.empty()) add_request(findings, submission);
  findings.add_missing(refusal.empty() ? "" : fmt::format("sbatch on {} refuses it: {}", default_platform, refusal));
  findings.add_line("In a scene", fmt::format("jobs: [{{script: {}, runs: 10min}}]", script.name));
  findings.add_notes(submission.notes);
  return findings;
}

Findings inspect_run(const fs::path& folder) {
  const Run run = open_run(folder);
  const Summary summary = summarise(run);
  Findings findings("run", "");
  findings.count_capacity(run.cluster.capacity(), run.cluster.partitions.size());
  findings.json["jobs"] = summary.jobs_read();
  findings.json.update(summary_json(run, summary));
  findings.text = "A saved run: " + summary_text(run, summary);
  for (const LeftOut& group : run.left_out) findings.add_line("Left out", describe(group));
  findings.add_lines("Refused", run.history.refused_commands);
  findings.add_notes(run.notes);
  return findings;
}

Findings inspect_study(const fs::path& path) {
  const study::Study study = study::read_study({.scene = path.string()});
  Findings findings = inspect_scene(study.scene);
  findings.text.replace(0, findings.text.find('\n'), "A study: " + study.title);
  const std::size_t variants = study.axes.empty() ? 0 : study::batch_of(study).variants.size();
  findings.json.update({{"kind", "study"},
                        {"title", study.title},
                        {"variants", variants},
                        {"replicas", study.method.replicas},
                        {"targets", study.method.targets.size()},
                        {"items", study.prices.items.size()}});
  if (variants > 0) findings.add_line("Variants", fmt::to_string(fmt::group_digits(variants)));
  findings.add_line("Replicas", fmt::to_string(study.method.replicas));
  for (const study::Target& target : study.method.targets) findings.add_line("Target", target.text);
  for (const study::Item& item : study.prices.items) {
    findings.add_line("For sale",
                      fmt::format("{}, at {}", item.name, study::money_text(item.price, study.prices.currency)));
  }
  return findings;
}

/// A file comes before a bundled name, and a bundled name before a folder that is not a run.
fs::path find_input(const std::string& name) {
  std::error_code error;
  const fs::file_status status = fs::status(name, error);
  if (is_run_folder(name) || (fs::exists(status) && !fs::is_directory(status))) return name;
  std::vector<std::string> names;
  for (const Bundled kind : {Bundled::Platform, Bundled::Scene, Bundled::Study}) {
    if (const auto bundled = find_bundled(kind, name)) return *bundled;
    std::ranges::copy(bundled_names(kind), std::back_inserter(names));
  }
  throw InputError({Symbol(name)}, fs::is_directory(status)
                                       ? "this folder is not a run; name a file in it, such as slurm.conf"
                                       : fmt::format("{}; give a file, a run folder or a bundled name: {}",
                                                     lowered(error.message()), fmt::join(names, ", ")));
}

Findings inspect(const InspectOptions& options) {
  const fs::path path = find_input(options.file);
  if (is_run_folder(path)) return inspect_run(path);
  const TextFile file = read_input(path);
  switch (options.columns.empty() ? kind_of(file) : InputKind::Log) {
    case InputKind::Platform: return inspect_platform(file);
    case InputKind::Accounts: return inspect_accounts(file);
    case InputKind::Scene:
      return is_study(parse_yaml(file.text, file.at().file)) ? inspect_study(path)
                                                             : inspect_scene({.scene = path.string()});
    case InputKind::Script: return inspect_script(file);
    case InputKind::Log: break;
  }
  return inspect_log(file, options.columns);
}

}  // namespace

void inspect_command(const InspectOptions& options) {
  const Findings findings = inspect(options);
  if (!options.json) return print_result(findings.text);
  if (const Json missing = findings.json.value("missing", Json()); missing.is_string())
    print_notes({missing.get<std::string>()});
  print_bytes(json_text(findings.json));
}

}  // namespace twinrack::cli
