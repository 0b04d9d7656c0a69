#include "model/live/snapshot.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/formats/scene_output.hpp"
#include "model/formats/scene_source.hpp"
#include "model/formats/text_file.hpp"
#include "model/formats/yaml.hpp"
#include "model/live/reading/account_tables.hpp"
#include "model/live/snapshot_events.hpp"

namespace twinrack::live {
namespace {

/// The window shows the past, and more of it would make each refresh slow.
constexpr std::size_t most_past_jobs = 10'000;

/// Whether a reason rests on what the twin cannot see end: an admin's hold, a failed job, a budget or a licence.
bool keeps_pending(const ObservedJob& job, const Observation& observation) {
  const std::string& reason = job.reason.str();
  const auto mentions = [&](std::string_view word) { return reason.find(word) != std::string::npos; };
  const bool limit_is_unseen =
      observation.lacks_limits &&
      (reason.starts_with("Assoc") || (observation.qos.rows.empty() && reason.starts_with("QOS")));
  return limit_is_unseen || (job.priority == 0 && reason != "JobHeldUser") || mentions("Minutes") ||
         mentions("GrpWall") || mentions("License") || mentions("BurstBuffer") ||
         is_one_of(reason,
                   "DependencyNeverSatisfied JobHeldAdmin BadConstraints InvalidAccount InvalidQOS QOSUsageThreshold");
}

class JobWriter {
public:
  JobWriter(const Observation& observation, const Habits& habits, Seconds origin)
      : observation_(observation), habits_(habits), origin_(origin), calendar_(observation.calendar({})) {}

  Document entry_of(const ObservedJob& job) const {
    Document entry = Document::map();
    entry.add("id", Document::of(to_string(job.id)));
    entry.add("name", Document::of(job.name.str()));
    entry.add("user", Document::of(job.user.str()));
    const Seconds submit = std::min(job.submit, job.state == JobState::Pending ? observation_.now : since(job));
    if (submit > origin_) entry.add("at", Document::of(scene_time(submit - origin_)));
    entry.add("sbatch", Document::of(command_text(options(job))));
    const Seconds runs =
        job.is_over() ? job.elapsed : habits_.runtime({job.user, job.name, job.time_limit, job.elapsed}, 0.5);
    entry.add("runs", Document::of(scene_time(std::min(runs, longest_assumed * 10))));
    entry.add("seen", seen(job));
    return entry;
  }

private:
  /// A job that was suspended for a while is put as if it had started that much later.
  Seconds since(const ObservedJob& job) const {
    if (job.state == JobState::Pending) return job.accruing;
    constexpr Seconds time_to_list{120};
    const bool stood_still = job.holds_nodes() && job.start + job.elapsed < observation_.now - time_to_list;
    return std::min(observation_.now, stood_still ? observation_.now - job.elapsed : job.start);
  }

  Words options(const ObservedJob& job) const {
    Words words;
    const auto add = [&](std::string_view option, std::string_view value) {
      if (!value.empty()) words.push_back(fmt::format("--{}={}", option, value));
    };
    add("partition", job.partition.str());
    add("account", job.account.str());
    add("qos", job.qos.str());
    add("reservation", job.reservation.str());
    add("time", job.time_limit == Seconds{} ? "" : format_slurm_duration(job.time_limit));
    add("array", job.array);
    add("dependency", job.dependency);
    if (job.begin != never && job.begin > observation_.now) add("begin", calendar_.format(job.begin));
    if (job.reason.str() == "JobHeldUser") words.emplace_back("--hold");
    words.insert(words.end(), job.request.begin(), job.request.end());
    return words;
  }

  Document seen(const ObservedJob& job) const {
    Document map = Document::map();
    map.add("state", Document::of(to_string(job.state)));
    if (since(job) <= observation_.now) map.add("since", Document::of(calendar_.format(since(job))));
    if (!job.holdings.empty()) map.add("holds", Document::of(to_string(job.holdings)));
    if (job.state == JobState::Pending && keeps_pending(job, observation_))
      map.add("blocked", Document::of(job.reason.str()));
    if (job.boost != 0) map.add("boost", Document::of(std::to_string(job.boost)));
    return map;
  }

  const Observation& observation_;
  const Habits& habits_;
  Seconds origin_;
  Calendar calendar_;
};

/// Of each id only the last run, and not if that id is in the queue again.
std::vector<const ObservedJob*> past_since(const Observation& observation, Seconds origin) {
  std::set<JobId> taken;
  for (const ObservedJob& job : observation.jobs) taken.insert(job.id);
  std::vector<const ObservedJob*> jobs;
  for (auto job = observation.past.rbegin(); job != observation.past.rend() && jobs.size() < most_past_jobs; ++job) {
    if (origin < observation.now && job->start + job->elapsed > origin && taken.insert(job->id).second)
      jobs.push_back(&*job);
  }
  std::ranges::reverse(jobs);
  return jobs;
}

}  // namespace

Document snapshot_of(const Observation& observation, const Habits& habits, Seconds origin) {
  const Calendar calendar = observation.calendar({});
  const std::string tables = table_text(observation.associations, "Account") + table_text(observation.qos, "Name");
  Document root = Document::map();
  root.add("format", Document::of("1"));
  root.add("title", Document::of(fmt::format("{} at {}", observation.platform.find("name")->scalar,
                                             calendar.format(observation.now, "%F %T"))));
  root.add("start", Document::of(calendar.format(origin)));
  Document& snapshot = root.add("snapshot", Document::map());
  snapshot.add("taken", Document::of(calendar.format(observation.now)));
  Document notes = Document::list();
  for (const Gap& gap : observation.gaps) notes.children.push_back(Document::of("not visible: " + gap.text()));
  for (const std::string& note : observation.platform_notes) notes.children.push_back(Document::of(note));
  snapshot.add("notes", std::move(notes));
  snapshot.add("events", snapshot_events(observation, origin));
  root.add("platform", observation.platform);

  if (!tables.empty()) root.section("accounts").add("text", Document::of(tables));

  std::vector<Document>& jobs = root.add("jobs", Document::list()).children;
  const JobWriter writer(observation, habits, origin);
  for (const ObservedJob* job : past_since(observation, origin)) jobs.push_back(writer.entry_of(*job));
  // Those that run come first, so that they have their place in an array's throttle.
  for (const bool running : {true, false}) {
    for (const ObservedJob& job : observation.jobs) {
      if (job.holds_nodes() == running) jobs.push_back(writer.entry_of(job));
    }
  }
  return root;
}

std::string snapshot_yaml(Document snapshot) {
  const std::vector<Document> jobs = std::move(snapshot.find("jobs")->children);
  const std::string tables = Field(snapshot)["accounts"]["text"].text().value_or("");
  snapshot.erase("jobs");
  snapshot.erase("accounts");
  std::string text = fmt::format("{}\n{}", snapshot_mark, to_yaml(snapshot));
  if (!tables.empty()) text += "accounts:\n  text: |\n";
  for_each_line(tables, [&](std::string_view row, int /*number*/) { text += fmt::format("    {}\n", row); });
  text += "jobs:\n";
  for (const Document& job : jobs) text += fmt::format("  - {}\n", to_yaml_line(job));
  return text;
}

Scene load_snapshot(Document snapshot, const std::vector<std::string>& settings) {
  SceneSource source{.root = std::move(snapshot)};
  for (const std::string& setting : settings) apply_setting(source, setting);
  return load_unresolved_scene(std::move(source));
}

}  // namespace twinrack::live
