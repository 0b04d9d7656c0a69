#include "model/live/snapshot.hpp"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <set>
#include <system_error>

#include <fmt/format.h>
#include <sys/mman.h>

#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/formats/scene_file.hpp"
#include "model/formats/scene_output.hpp"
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

  std::string line(const ObservedJob& job) const {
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
    return fmt::format("  - {}\n", to_yaml_line(entry));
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

std::vector<std::string> gap_notes(const Observation& observation) {
  std::vector<std::string> notes;
  notes.reserve(observation.gaps.size());
  for (const auto& [what, cause] : observation.gaps)
    notes.push_back(fmt::format("not visible: {}{}", what, cause.empty() ? "" : " (" + cause + ")"));
  return notes;
}

std::string snapshot_yaml(const Observation& observation, const Habits& habits, Seconds origin) {
  const Calendar calendar = observation.calendar({});
  const std::string tables = table_text(observation.associations, "Account") + table_text(observation.qos, "Name");
  Document head = Document::map();
  head.add("format", Document::of("1"));
  head.add("title", Document::of(fmt::format("{} at {}", observation.platform.find("name")->scalar,
                                             calendar.format(observation.now, "%F %T"))));
  head.add("start", Document::of(calendar.format(origin)));
  Document& snapshot = head.add("snapshot", Document::map());
  snapshot.add("taken", Document::of(calendar.format(observation.now)));
  Document notes = Document::list();
  for (const std::string& note : gap_notes(observation)) notes.children.push_back(Document::of(note));
  for (const std::string& note : observation.platform_notes) notes.children.push_back(Document::of(note));
  snapshot.add("notes", std::move(notes));
  snapshot.add("events", snapshot_events(observation, origin));
  head.add("platform", observation.platform);

  std::string scene = fmt::format("{}\n{}", snapshot_mark, to_yaml(head));
  if (!tables.empty()) scene += "accounts:\n  text: |\n";
  for_each_line(tables, [&](std::string_view row, int /*number*/) { scene += fmt::format("    {}\n", row); });
  scene += "jobs:\n";
  const JobWriter writer(observation, habits, origin);
  for (const ObservedJob* job : past_since(observation, origin)) scene += writer.line(*job);
  // Those that run come first, so that they have their place in an array's throttle.
  for (const bool running : {true, false}) {
    for (const ObservedJob& job : observation.jobs) {
      if (job.holds_nodes() == running) scene += writer.line(job);
    }
  }
  return scene;
}

Scene load_snapshot(const std::string& yaml, const std::vector<std::string>& settings) {
  // Scenes are read from files. This one is only in memory, so nothing of the cluster is left on a disk.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(fdopen(memfd_create("snapshot", MFD_CLOEXEC), "w"),
                                                             std::fclose);
  if (!file || std::fwrite(yaml.data(), 1, yaml.size(), file.get()) != yaml.size() || std::fflush(file.get()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot hold the snapshot");
  return load_scene({.scene = fmt::format("/proc/self/fd/{}", fileno(file.get())), .settings = settings});
}

}  // namespace twinrack::live
