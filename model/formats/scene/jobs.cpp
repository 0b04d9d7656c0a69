#include <algorithm>
#include <fstream>
#include <map>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/commands/admin_command.hpp"
#include "model/commands/sbatch.hpp"
#include "model/formats/scene/placeholders.hpp"
#include "model/formats/scene/snapshot.hpp"
#include "model/formats/scene_jobs.hpp"
#include "model/formats/scene_shell.hpp"
#include "model/formats/scene_work.hpp"
#include "model/workload/generator.hpp"

namespace twinrack {
namespace {

namespace fs = std::filesystem;

/// Slurm's default max_script_size.
constexpr std::uintmax_t largest_script = 4 << 20;

Seconds read_moment(const Field& at, Calendar calendar) {
  const auto parse = [&](std::string_view text) {
    const auto date = parse_iso_date(text);
    const Seconds moment =
        date ? Seconds{static_cast<double>(*date - calendar.epoch)} : parse_duration(text).value_or(never);
    return Interval{{}, longest_scene}.contains(moment) ? std::optional(moment) : std::nullopt;
  };
  return at.parsed(parse, "a time with its unit, such as 90s or 2h, or a date; from time 0 to 100 years later")
      .value_or(Seconds{});
}

/// Nothing if the controller will reject the job for its partition.
std::optional<Seconds> time_limit_of(const Job& job, const Cluster& cluster) {
  if (job.time_limit != Seconds{}) return job.time_limit;
  const std::vector<std::string_view> names = split(job.partition.str(), ",");
  for (const Partition& partition : cluster.partitions) {
    if (names.empty() ? partition.is_default : partition.name.str() == names.front()) {
      return partition.default_time.value_or(partition.max_time);
    }
  }
  return std::nullopt;
}

Seconds read_runtime(const Field& entry, const Job& job, const Cluster& cluster) {
  if (const auto runs = entry["runs"].duration()) {
    if (*runs > longest_scene) entry["runs"].fail_expecting("at most 100 years");
    return *runs;
  }
  const Seconds limit = job.refusal.empty() ? time_limit_of(job, cluster).value_or(Seconds{}) : Seconds{};
  if (limit == never) entry.fail("this job has no time limit, so say how long it runs, such as `runs: 10min`");
  return limit;
}

/// A program on another login node than the first names it as a job names its nodes.
void read_host(const Field& on, const Cluster& cluster, Job& job) {
  const std::string host = on.text().value_or("cluster");
  if (equal_ignoring_case(host, "cluster")) return;
  const std::optional<int> login = equal_ignoring_case(host, "login") ? 0 : cluster.find_login(host);
  if (!login) on.fail_expecting("cluster, login, or the name of one of the platform's login nodes");
  job.on_login_node = true;
  if (*login > 0) job.resources.required_nodes = Symbol(host);
}

/// An entry of `jobs`.
struct Listed {
  Field entry;
  Seconds at;
  std::int64_t id = 0;
};

class JobsReader {
public:
  JobsReader(const SceneSource& source, const Cluster& baseline, Scene& scene)
      : source_(source), baseline_(baseline), scene_(scene), placeholders_(scene.workload.calendar) {}

  void read_jobs() {
    std::vector<Submission> submissions;
    std::size_t count = 0;
    for (const Listed& listed : list_jobs()) {
      count += submissions.emplace_back(submit(listed)).job_count();
      if (count > max_scene_jobs) listed.entry.fail("a scene may list at most " + counted(max_scene_jobs, "job"));
    }
    std::vector<Job>& jobs = scene_.workload.jobs;
    const std::ptrdiff_t others = std::ssize(jobs);
    jobs.reserve(jobs.size() + count);
    for (const Submission& submission : submissions) submission.append_to(jobs);
    std::ranges::inplace_merge(jobs, jobs.begin() + others, {}, [](const Job& job) { return job.submit.value; });
  }

  void read_events() {
    for (const Field& event : source_["snapshot"]["events"].items()) read_event(event, true);
    for (const Field& event : source_["events"].items()) read_event(event, false);
    std::ranges::stable_sort(scene_.actions, {}, [](const TimedAction& action) { return action.at.value; });
    std::ranges::stable_sort(scene_.typed_lines, {}, [](const TypedLine& line) { return line.at.value; });
  }

  void write_notes() const {
    for (const auto& [text, about] : notes_) {
      const std::string others = about.count > 1 ? fmt::format(" and {} more", about.count - 1) : "";
      scene_.notes.push_back(fmt::format("{} ({}{})", text, about.first, others));
    }
  }

  /// By entry of `jobs`, the name of its script among the scene's inputs.
  const std::map<const Document*, std::string>& saved_scripts() const { return saved_scripts_; }

private:
  struct Subjects {
    std::string first;
    int count = 0;
  };
  struct SavedScript {
    BatchScript script;
    std::string input;
  };

  CommandContext context(Seconds now, std::string_view user) const {
    return {scene_.cluster, scene_.workload.calendar, now, Symbol(user)};
  }

  void add_note(const std::string& text, const std::string& subject) {
    ++notes_.try_emplace(text, Subjects{subject}).first->second.count;
  }

  void read_event(const Field& event, bool is_real) {
    const Seconds at = std::max(read_moment(event["at"], scene_.workload.calendar), is_real ? Seconds{} : scene_.now);
    if (event["typed"] && !is_real) return scene_.typed_lines.push_back(read_typed_line(event, at, scene_.shell));
    event.allow_only({"at", "do"});
    const Field command = event["do"].required();
    if (command.is_list()) command.fail("an event has one command; give each its own event");
    // The scheduler quotes this in results, which hold no path of this machine.
    const Location where{Symbol(fs::path(command.where().file.str()).filename().string()), command.where().line};
    const Words words = placeholders_.words_of(command);
    // A what-if may have taken away nodes that a snapshot names.
    const bool on_baseline = is_real && std::ranges::count(words, "Nodes=ALL") == 0;
    try {
      CommandEffect effect = admin_command(
          words, {on_baseline ? baseline_ : scene_.cluster, scene_.workload.calendar, at, Symbol("root")});
      for (Action& action : effect.actions) {
        if (on_baseline) keep_common_nodes(action, baseline_, scene_.cluster);
        scene_.actions.push_back({at, std::move(action), where});
      }
      for (const std::string& note : effect.notes) add_note(note, "event at " + format_duration(at));
    } catch (const CommandError& error) {
      throw InputError(command.where(), error.what());
    }
  }

  std::vector<Listed> list_jobs() {
    std::vector<Listed> listed;
    for (const Field& entry : source_["jobs"].items()) {
      entry.required().allow_only({"id", "name", "at", "user", "sbatch", "script", "runs", "exit", "work", "kernel",
                                   "on", "seen", "typed", "text", "env"});
      const Seconds at = read_moment(entry["at"], scene_.workload.calendar);
      listed.push_back({entry, entry["seen"] ? at : std::max(at, scene_.now)});
    }
    if (listed.empty()) return listed;
    std::ranges::stable_sort(listed, {}, [](const Listed& job) { return job.at.value; });
    std::int64_t last_id = scene_.cluster.slurm.first_job_id - 1;
    for (const Job& job : scene_.workload.jobs) last_id = std::max(last_id, job.id.number);
    for (const Listed& job : listed) {
      if (job.entry["seen"]) last_id = std::max(last_id, read_seen_id(job.entry).number);
    }
    if (last_id > std::numeric_limits<std::int64_t>::max() - std::ssize(listed)) {
      source_["jobs"].fail("the workload's job ids leave none for these jobs");
    }
    const std::unordered_set<std::int64_t> stated = take_stated_ids(listed);
    for (Listed& job : listed) {
      if (job.entry["seen"]) {
        job.id = read_seen_id(job.entry).number;
        if (const auto name = job.entry["name"].text()) placeholders_.add_job(*name, job.id);
        continue;
      }
      while (job.id == 0 && stated.contains(last_id + 1)) ++last_id;
      if (job.id == 0) job.id = ++last_id;
      if (const auto name = job.entry["name"].text()) placeholders_.add_job(*name, job.id);
    }
    return listed;
  }

  /// A what-if may give the workload more jobs, and so an id that a listed job states. That job is then numbered.
  std::unordered_set<std::int64_t> take_stated_ids(std::vector<Listed>& listed) {
    std::unordered_set<std::int64_t> stated;
    for (Listed& job : listed) {
      if (job.entry["seen"]) continue;
      job.id = job.entry["id"].long_integer(1, std::numeric_limits<std::uint32_t>::max()).value_or(0);
      if (job.id != 0 && !stated.insert(job.id).second) job.entry["id"].fail("another job has this id");
    }
    if (stated.empty()) return stated;
    for (const Job& job : scene_.workload.jobs) stated.erase(job.id.number);
    for (const Listed& job : listed) {
      if (job.entry["seen"]) stated.erase(read_seen_id(job.entry).number);
    }
    for (Listed& job : listed) {
      if (job.id == 0 || stated.contains(job.id)) continue;
      add_note("a job of the workload has the same id, so this one gets another",
               fmt::format("job {}", std::exchange(job.id, 0)));
    }
    return stated;
  }

  /// The job's `script`, unless its command line names another.
  std::optional<BatchScript> read_script(const Field& entry, const std::string& named) {
    const Field script = entry["script"];
    fs::path path = script ? source_.existing_file(script) : fs::path();
    if (!named.empty() && fs::path(named).filename() != path.filename()) {
      path = source_.folder_of(entry["sbatch"]) / named;
      std::error_code unreadable;
      if (!fs::is_regular_file(path, unreadable)) return std::nullopt;
    }
    if (path.empty()) return std::nullopt;
    const auto [saved, is_new] = scripts_.try_emplace(path);
    if (is_new) saved->second = {{path.filename().string(), read_script_bytes(path)}, add_input(scene_, path)};
    saved_scripts_[&entry.document()] = saved->second.input;
    return saved->second.script;
  }

  Submission submit_typed(const Listed& listed) {
    const Field& entry = listed.entry;
    TypedJob typed =
        read_typed_job(entry, context(listed.at, entry["user"].text().value_or(scene_.shell->user)), scene_.shell);
    Job& job = typed.submission.job;
    job.id = {listed.id};
    if (entry["on"] && !job.on_login_node) entry["on"].fail("this is for a program on a login node, and not for a job");
    read_host(entry["on"], scene_.cluster, job);
    job.program = static_cast<int>(scene_.workload.programs.size());
    scene_.workload.programs.push_back({.script = std::make_shared<Script>(std::move(typed.script))});
    for (const std::string& note : typed.submission.notes) add_note(note, "job " + job.name.str());
    return std::move(typed.submission);
  }

  Submission submit(const Listed& listed) {
    const Field& entry = listed.entry;
    if (entry["typed"]) return submit_typed(listed);
    for (const Field& key : {entry["text"], entry["env"]}) {
      if (key) key.fail("this belongs to a job that has `typed`");
    }
    Words words = placeholders_.words_of(entry["sbatch"]);
    if (!words.empty() && words.front() == "sbatch") words.erase(words.begin());
    if (const auto name = entry["name"].text()) words.insert(words.begin(), "--job-name=" + *name);
    // Even if sbatch stops before it opens the script, the resolved scene names it.
    read_script(entry, "");
    const std::string user = entry["user"].text().value_or("");
    Submission submission = sbatch(words, context(listed.at, user.empty() ? "user" : user),
                                   [&](const std::string& named) { return read_script(entry, named); });
    Job& job = submission.job;
    job.id = {listed.id};
    read_host(entry["on"], scene_.cluster, job);
    if (std::optional<Program> program = read_program(entry, job, baseline_)) {
      job.program = static_cast<int>(scene_.workload.programs.size());
      scene_.workload.programs.push_back(std::move(*program));
    } else {
      job.runtime = read_runtime(entry, job, scene_.cluster);
    }
    if (entry["seen"]) {
      job.id = read_seen_id(entry);
      read_seen(entry["seen"], scene_, job);
      // Its --array gives the throttle, and the id says which of the tasks this is.
      if (job.id.is_array_task()) submission.tasks.clear();
    }
    if (entry["exit"].integer(0, 255).value_or(0) != 0) job.outcome = JobState::Failed;
    for (const std::string& note : submission.notes) add_note(note, "job " + job.name.str());
    return submission;
  }

  const SceneSource& source_;
  const Cluster& baseline_;
  Scene& scene_;
  Placeholders placeholders_;
  std::map<fs::path, SavedScript> scripts_;
  std::map<const Document*, std::string> saved_scripts_;
  std::map<std::string, Subjects> notes_;
};

}  // namespace

std::string read_script_bytes(const fs::path& path) {
  const Location where{Symbol(path.string())};
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw InputError(where, fmt::format("this script cannot be read: {}", error.message()));
  if (size > largest_script) throw InputError(where, "this script is larger than the 4 MB that Slurm takes");
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw InputError(where, "this script cannot be read; check its permissions");
  }
  return bytes;
}

void read_jobs_and_events(SceneSource& source, const Cluster& baseline, Scene& scene) {
  if (uses_shell(source)) scene.shell = read_shell_setup(source.root, baseline);
  JobsReader reader(source, baseline, scene);
  reader.read_jobs();
  reader.read_events();
  reader.write_notes();

  if (reader.saved_scripts().empty()) return;
  Document& jobs = *source.root.find("jobs");
  for (Document& entry : jobs.kind == Document::Kind::List ? std::span(jobs.children) : std::span(&jobs, 1)) {
    const auto saved = reader.saved_scripts().find(&entry);
    if (saved != reader.saved_scripts().end()) entry.set("script", Document::of(saved->second));
  }
}

}  // namespace twinrack
