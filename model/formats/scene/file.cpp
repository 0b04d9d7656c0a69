#include <algorithm>
#include <iterator>
#include <limits>
#include <unordered_set>

#include <fmt/core.h>

#include "model/base/text.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/platform.hpp"
#include "model/formats/sacctmgr.hpp"
#include "model/formats/scene/notes.hpp"
#include "model/formats/scene/snapshot.hpp"
#include "model/formats/scene_demand.hpp"
#include "model/formats/scene_file.hpp"
#include "model/formats/scene_jobs.hpp"
#include "model/formats/scene_source.hpp"
#include "model/formats/scene_work.hpp"
#include "model/formats/scene_workload.hpp"
#include "model/formats/yaml.hpp"
#include "model/work/typical_work.hpp"

namespace twinrack {
namespace {

namespace fs = std::filesystem;

class SceneLoader {
public:
  explicit SceneLoader(SceneSource source) : source_(std::move(source)) {}

  Scene load(bool resolves) {
    scene_.notes = source_.notes;
    read_policy_and_seed();
    std::optional<JobLog> log = read_scene_log(source_, scene_);
    const Document unchanged = choose_platform(log);
    Document platform = with_settings(unchanged);
    read_account_files();
    scene_.cluster = cluster_of(platform, scene_.notes);
    scene_.platform_yaml = to_yaml(platform);

    if (log) {
      scene_.workload = std::move(log->workload);
      std::ranges::move(log->notes, std::back_inserter(scene_.notes));
      match_names(source_["workload"], scene_);
    }
    read_start();
    read_snapshot(source_["snapshot"], scene_);
    read_baseline(unchanged, log.has_value());
    const Cluster& baseline = scene_.baseline ? *scene_.baseline : scene_.cluster;
    if (!log && source_["workload"] && !only_changes_listed_jobs(source_)) generate(baseline);
    const std::int64_t last_to_grow = last_workload_id();
    read_jobs_and_events(source_, baseline, scene_);
    if (auto& steady = scene_.workload.steady_period) {
      for (const Job& job : scene_.workload.jobs) steady->to = std::max(steady->to, job.submit);
    }
    apply_demand(source_, last_to_grow, scene_);
    scene_.classes = read_classes(source_["classes"]);
    scene_.measurements = read_measurements(source_["measurements"]);
    note_silent_inputs(Field(platform), source_["baseline"] ? source_["baseline"] : Field(unchanged), scene_);
    scene_.title = source_["title"].text().value_or(default_title(log.has_value()));

    if (resolves) resolve(std::move(platform));
    drop_folders_from_notes();
    return std::move(scene_);
  }

private:
  void read_policy_and_seed() {
    const auto& [slurm, fcfs, easy, conservative] = policy_names;
    scene_.policy = static_cast<Policy>(source_["policy"].choice({slurm, fcfs, easy, conservative}).value_or(0));
    scene_.seed = source_["seed"].parsed(to_number<std::uint64_t>, "a whole number from 0").value_or(scene_.seed);
  }

  void read_start() {
    const Field start = source_["start"];
    if (!start) return;
    scene_.workload.calendar.epoch = *start.parsed(parse_iso_date, "a date such as 2027-01-04 or 2027-01-04T08:00");
    if (scene_.workload.calendar.epoch % 60 != 0 && !source_["snapshot"]) start.fail_expecting("on a whole minute");
  }

  /// A bundled name, a path, or a platform written in place.
  Document platform_in(const Field& field, std::vector<std::string>& notes) {
    if (field.is_map()) return field.document();
    const fs::path path =
        find_file_or_bundled(Bundled::Platform, *field.text(), source_.folder_of(field), field.where());
    folders_.push_back(path.parent_path());
    return read_platform(read_text_file(path), notes);
  }

  Document choose_platform(const std::optional<JobLog>& log) {
    if (const Field given = source_["platform"]) return platform_in(given, scene_.notes);
    if (log && log->machine)
      return uniform_platform(log->machine->name, log->machine->nodes, log->machine->cpus_per_node);
    if (log && log->format.starts_with("SWF")) {
      throw InputError(
          {Symbol(scene_.inputs.front().source.string())},
          "the header states no machine: give one with --platform, or add a line such as '; MaxProcs: 128'");
    }
    if (log) {
      scene_.notes.push_back(
          fmt::format("no platform was given, so the log runs on {}. Give its own cluster with --platform slurm.conf",
                      default_platform));
    }
    // Not a file of that name that happens to lie here.
    const fs::path path = find_bundled(Bundled::Platform, default_platform).value_or(default_platform);
    return platform_in(Field(Document::of(path.string())), scene_.notes);
  }

  Document with_settings(Document platform) const {
    for (const auto& [key, value, where] : source_.platform_settings) {
      try {
        set_platform_value(platform, key, value);
      } catch (const InputError& error) {
        throw InputError(where, error.what());
      }
    }
    return platform;
  }

  void read_account_files() {
    Document saved = Document::list();
    for (const Field& item : source_["accounts"].items()) {
      if (item.is_map()) {
        item.allow_only({"text"});
        account_files_.push_back({"accounts.text", *item["text"].required().text() + '\n'});
        saved.children.push_back(item.document());
        continue;
      }
      const fs::path path = source_.existing_file(item);
      account_files_.push_back(read_text_file(path));
      saved.children.push_back(Document::of(add_input(scene_, path)));
    }
    if (!saved.children.empty()) source_.root.set("accounts", std::move(saved));
  }

  Cluster cluster_of(const Document& platform, std::vector<std::string>& notes) const {
    Cluster cluster = build_cluster(platform, notes);
    for (const TextFile& file : account_files_) read_sacctmgr(file, cluster.accounting, notes);
    return cluster;
  }

  /// A what-if compares nothing unless the jobs stay the same, so they are sized before any setting is applied.
  void read_baseline(const Document& unchanged, bool has_log) {
    const bool matters = source_["classes"] || source_["jobs"] || source_["shell"] || source_["snapshot"] ||
                         (source_["workload"] && !has_log);
    if (!source_["baseline"] && (!matters || source_.platform_settings.empty())) return;
    std::vector<std::string> unused_notes;
    Document platform = source_["baseline"] ? platform_in(source_["baseline"], unused_notes) : unchanged;
    scene_.baseline = cluster_of(platform, unused_notes);
    source_.root.set("baseline", std::move(platform));
  }

  void generate(const Cluster& baseline) {
    const Field workload = source_["workload"];
    scene_.workload = generate_workload(read_generator_settings(workload), baseline, scene_.workload.calendar,
                                        scene_.seed, scene_.notes);
    if (workload["work"].boolean().value_or(false)) give_typical_work(scene_.workload, baseline, scene_.seed);
  }

  /// Listed jobs grow only if they are all that there is.
  std::int64_t last_workload_id() const {
    const std::vector<Job>& jobs = scene_.workload.jobs;
    if (jobs.empty() || !source_["jobs"]) return std::numeric_limits<std::int64_t>::max();
    return std::ranges::max_element(jobs, {}, &Job::id)->id.number;
  }

  std::string default_title(bool has_log) const {
    if (source_.file.empty() && has_log) return scene_.inputs.front().source.filename().string();
    if (source_.file.stem() == default_scene) return "Generated jobs on " + scene_.cluster.name;
    return source_.file.stem().string();
  }

  void resolve(Document platform) {
    Document resolved = Document::map();
    resolved.add("format", source_["format"].document());
    resolved.add("title", Document::of(scene_.title));
    resolved.add("policy", Document::of(to_string(scene_.policy)));
    resolved.add("seed", Document::of(std::to_string(scene_.seed)));
    source_.root.set("platform", std::move(platform));
    for (const std::string_view key : {"start", "snapshot", "platform", "baseline", "accounts", "workload", "classes",
                                       "shell", "jobs", "events", "failures"}) {
      if (source_[key]) resolved.add(key, std::move(*source_.root.find(key)));
    }
    scene_.resolved_yaml = to_yaml(resolved);
  }

  /// Notes are saved with a run, which should read the same wherever its files lay. Each is said once.
  void drop_folders_from_notes() {
    for (const SceneInput& input : scene_.inputs) folders_.push_back(input.source.parent_path());
    folders_.push_back(source_.file.parent_path());
    std::ranges::sort(folders_, std::greater{}, [](const fs::path& folder) { return folder.native().size(); });
    const auto drop_folder = [&](std::string& text) {
      for (const fs::path& folder : folders_) {
        if (const std::string prefix = (folder / "").string(); text.starts_with(prefix)) text.erase(0, prefix.size());
      }
    };
    for (LeftOut& left_out : scene_.workload.left_out) drop_folder(left_out.first_place);
    std::ranges::for_each(scene_.notes, drop_folder);
    std::unordered_set<std::string> seen;
    std::erase_if(scene_.notes, [&](const std::string& note) { return !seen.insert(note).second; });
  }

  SceneSource source_;
  Scene scene_;
  std::vector<TextFile> account_files_;
  std::vector<fs::path> folders_;  ///< Those that files were read from.
};

}  // namespace

Scene load_scene(const SceneOptions& options) { return SceneLoader(read_scene_source(options)).load(true); }

Scene load_unresolved_scene(SceneSource source) { return SceneLoader(std::move(source)).load(false); }

}  // namespace twinrack
