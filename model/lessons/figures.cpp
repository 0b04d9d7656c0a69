#include "model/lessons/figures.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::lessons {
namespace {

/// One job, the tasks of an array, or several jobs. It is never empty when a figure is read.
struct Jobs {
  std::vector<const JobRecord*> attempts;
  std::vector<const JobRecord*> latest;  ///< Of each job or task, its last attempt.
  Seconds now;

  double most(auto of) const {
    double result = -never.value;
    for (const JobRecord* job : latest) result = std::max(result, static_cast<double>(of(*job)));
    return result;
  }
  static double sum(const std::vector<const JobRecord*>& jobs, auto of) {
    double result = 0;
    for (const JobRecord* job : jobs) result += static_cast<double>(of(*job));
    return result;
  }
  Seconds first_submit() const {
    return std::ranges::min(attempts, {}, [](const JobRecord* job) { return job->submit.value; })->submit;
  }
  /// The one that speaks for all: one that is not over, or else one that went wrong.
  const JobRecord& chief() const {
    return **std::ranges::min_element(
        latest, {}, [](const JobRecord* job) { return std::pair(job->is_over(), job->state == JobState::Completed); });
  }
};

Jobs jobs_named(const Observation& seen, std::string_view name) {
  const std::vector<JobRecord>& all = seen.shell.state().jobs;
  std::set<std::int64_t> ids;
  if (const auto named = seen.jobs.find(name); named != seen.jobs.end()) {
    ids = named->second;
  } else if (const auto listed = std::ranges::find(all, Symbol(name), &JobRecord::name); listed != all.end()) {
    ids = {listed->id.number};
  }
  Jobs jobs{.now = seen.shell.now()};
  std::map<JobId, const JobRecord*> latest;
  for (const JobRecord& job : all) {
    if (ids.contains(job.id.number)) latest[job.id] = jobs.attempts.emplace_back(&job);
  }
  for (const auto& entry : latest) jobs.latest.push_back(entry.second);
  return jobs;
}

template <class Source>
struct Entry {
  std::string_view name;
  Unit unit = Unit::Number;
  std::function<Value(const Source&)> read;
};

Value number(auto amount) { return {static_cast<double>(amount)}; }
Value text(std::string_view words) { return {0, std::string(words)}; }

double elapsed(const JobRecord& job) { return job.elapsed.value; }
double cpu_time(const JobRecord& job) { return job.cpu_time.value; }
double cpu_held(const JobRecord& job) { return job.elapsed.value * static_cast<double>(job.tres.cpus); }

std::string output_of(const Jobs& jobs) {
  std::string output;
  for (const JobRecord* job : jobs.latest) {
    for (const Printed& printed : job->printed) output += printed.text;
  }
  return std::string(trimmed(output));
}

std::string_view kind_of(const JobRecord& job) {
  if (job.on_login_node()) return "login";
  return job.is_batch ? "batch" : "interactive";
}

const std::vector<Entry<Jobs>>& job_figures() {
  using enum Unit;
  const auto most = [](auto of) { return [of](const Jobs& jobs) { return number(jobs.most(of)); }; };
  const auto word = [](auto of) { return [of](const Jobs& jobs) { return text(of(jobs.chief())); }; };
  const auto total = [](auto of) { return [of](const Jobs& jobs) { return number(Jobs::sum(jobs.latest, of)); }; };
  using J = const JobRecord&;
  static const std::vector<Entry<Jobs>> figures{
      {"id", Text, word([](J job) { return std::to_string(job.id.number); })},
      {"name", Text, word([](J job) { return job.name.str(); })},
      {"kind", Text, word(kind_of)},
      {"state", Text, word([](J job) { return to_string(job.state); })},
      {"over", Text, word([](J job) { return job.is_over() ? "yes" : "no"; })},
      {"reason", Text, word([](J job) { return job.reason.str(); })},
      {"partition", Text, word([](J job) { return job.partition.str(); })},
      {"qos", Text, word([](J job) { return job.qos.str(); })},
      {"nodelist", Text, word([](J job) { return job.nodes.str(); })},
      {"backfilled", Text, word([](J job) { return job.started_by == StartedBy::Backfill ? "yes" : "no"; })},
      {"output", Text, [](const Jobs& jobs) { return text(output_of(jobs)); }},
      {"lines", Number, [](const Jobs& jobs) { return number(split(output_of(jobs), "\n").size()); }},
      {"count", Number, [](const Jobs& jobs) { return number(jobs.latest.size()); }},
      {"attempts", Number, most([](J job) { return job.number; })},
      {"steps", Number, most([](J job) { return job.steps.size(); })},
      {"nodes", Number, most([](J job) { return job.tres.nodes; })},
      {"cpus", Number, most([](J job) { return job.tres.cpus; })},
      {"gpus", Number, most([](J job) { return job.tres.gpus; })},
      {"tasks", Number, most([](J job) {
         return std::max<std::int64_t>(job.asked.tasks, job.tres.nodes * std::max(1, job.asked.tasks_per_node));
       })},
      {"cpus_per_task", Number, most([](J job) { return std::max(1, job.asked.cpus_per_task); })},
      {"memory", Memory, most([](J job) { return job.tres.memory.value; })},
      {"peak_memory", Memory, most([](J job) { return job.peak_memory.value; })},
      {"limit", Time, most([](J job) { return job.time_limit.value; })},
      {"priority", Number, most([](J job) { return job.priority; })},
      {"fair_share_priority", Number, most([](J job) { return job.parts.fair_share; })},
      {"qos_priority", Number, most([](J job) { return job.parts.qos; })},
      {"submit", Moment, [](const Jobs& jobs) { return number(jobs.first_submit().value); }},
      {"start", Moment, most([](J job) { return job.start.value; })},
      {"end", Moment, most([](J job) { return job.end.value; })},
      {"elapsed", Time, most(elapsed)},
      {"cpu_time", Time, total(cpu_time)},
      {"cpu_held", Time, total(cpu_held)},
      {"efficiency", Share,
       [](const Jobs& jobs) { return number(Jobs::sum(jobs.latest, cpu_time) / Jobs::sum(jobs.latest, cpu_held)); }},
      {"lost", Time,
       [](const Jobs& jobs) { return number(Jobs::sum(jobs.attempts, elapsed) - Jobs::sum(jobs.latest, elapsed)); }},
      {"wait", Time,
       [](const Jobs& jobs) {
         return number(jobs.most([&](J job) { return (std::min({job.start, job.end, jobs.now}) - job.submit).value; }));
       }},
      {"turnaround", Time,
       [](const Jobs& jobs) {
         const double last = jobs.most([&](J job) { return std::min(job.end, jobs.now).value; });
         return number(last - jobs.first_submit().value);
       }},
  };
  return figures;
}

std::string_view place_of(const Shell& shell) {
  if (shell.cluster().find_login(shell.host())) return "login";
  return shell.cluster().find_node(shell.host()) ? "node" : "outside";
}

const std::vector<Entry<Observation>>& shell_figures() {
  using enum Unit;
  using O = const Observation&;
  static const std::vector<Entry<Observation>> figures{
      {"user", Text, [](O seen) { return text(seen.shell.user()); }},
      {"host", Text, [](O seen) { return text(seen.shell.host()); }},
      {"place", Text, [](O seen) { return text(place_of(seen.shell)); }},
      {"modules", Text, [](O seen) { return text(fmt::to_string(fmt::join(seen.shell.loaded_modules(), ", "))); }},
      {"printed", Text, [](O seen) { return text(seen.printed); }},
      {"now", Moment, [](O seen) { return number(seen.shell.now().value); }},
      {"began", Moment, [](O seen) { return number(seen.began.value); }},
      {"jobs", Number,
       [](O seen) {
         return number(std::ranges::count_if(seen.shell.state().jobs, [&](const JobRecord& job) {
           return job.user.str() == seen.shell.user() && !job.is_over();
         }));
       }},
  };
  return figures;
}

const NodeGroup& usual_node(const Cluster& cluster) {
  const Partition& partition = *std::ranges::max_element(cluster.partitions, {}, &Partition::is_default);
  return cluster.group_of(partition.nodes.empty() ? 0 : partition.nodes.front());
}

const std::vector<Entry<Cluster>>& cluster_figures() {
  using enum Unit;
  using C = const Cluster&;
  static const std::vector<Entry<Cluster>> figures{
      {"name", Text, [](C cluster) { return text(cluster.name); }},
      {"nodes", Number, [](C cluster) { return number(cluster.nodes.size()); }},
      {"cpus", Number, [](C cluster) { return number(cluster.capacity().cpus); }},
      {"gpus", Number, [](C cluster) { return number(cluster.capacity().gpus); }},
      {"login_cores", Number, [](C cluster) { return number(cluster.login.cores); }},
      {"node_cores", Number, [](C cluster) { return number(usual_node(cluster).cores); }},
      {"node_cpus", Number, [](C cluster) { return number(usual_node(cluster).cpus()); }},
      {"node_memory", Memory, [](C cluster) { return number(usual_node(cluster).memory.value); }},
  };
  return figures;
}

std::vector<std::string_view> words_of(std::string_view figure) {
  if (figure == "kind") return {"batch", "interactive", "login"};
  if (figure == "place") return {"outside", "login", "node"};
  if (is_one_of(figure, "over backfilled")) return {"yes", "no"};
  std::vector<std::string_view> words;
  for (int state = 0; figure == "state" && state < job_state_count; ++state)
    words.push_back(to_string(static_cast<JobState>(state)));
  return words;
}

template <class Source>
const Entry<Source>& entry_in(const std::vector<Entry<Source>>& figures, std::string_view subject,
                              std::string_view name, Location where) {
  std::vector<std::string_view> known;
  for (const Entry<Source>& entry : figures) {
    if (known.emplace_back(entry.name) == name) return entry;
  }
  throw InputError(where, fmt::format("{} has no figure '{:.80}'; {}", subject, name, suggestion(name, known)));
}

}  // namespace

Figure find_figure(std::string_view subject, std::string_view name, Location where) {
  if (subject == "shell") {
    const auto& entry = entry_in(shell_figures(), subject, name, where);
    return {entry.unit, entry.read, words_of(name)};
  }
  if (subject == "cluster") {
    const auto& entry = entry_in(cluster_figures(), subject, name, where);
    return {entry.unit, [&entry](const Observation& seen) { return entry.read(seen.shell.cluster()); }};
  }
  const auto& entry = entry_in(job_figures(), subject, name, where);
  return {entry.unit,
          [&entry, label = std::string(subject)](const Observation& seen) {
            const Jobs jobs = jobs_named(seen, label);
            return jobs.latest.empty() ? number(std::numeric_limits<double>::quiet_NaN()) : entry.read(jobs);
          },
          words_of(name)};
}

std::string format_figure(const Value& value, Unit unit, Calendar calendar) {
  constexpr double largest = 1e15;
  const double amount = value.number;
  if (unit == Unit::Time && amount == never.value) return "unlimited";
  if (!(std::abs(amount) < largest)) return std::string(unknown_figure);
  switch (unit) {
    case Unit::Text: return value.text;
    case Unit::Time: return (amount < 0 ? "-" : "") + format_duration({std::round(std::abs(amount))});
    case Unit::Moment: return calendar.format({amount}, "%H:%M");
    case Unit::Memory: return format_memory({std::llround(amount)});
    case Unit::Share: return fmt::format("{:g}%", std::round(amount * 1000) / 10);
    case Unit::Number: break;
  }
  if (std::abs(amount) < 10) return fmt::format("{:.2g}", std::abs(amount) < 0.01 ? 0 : amount);
  return fmt::to_string(fmt::group_digits(std::llround(amount)));
}

}  // namespace twinrack::lessons
