#include <algorithm>
#include <functional>
#include <set>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/demand/failures.hpp"
#include "model/demand/resample.hpp"
#include "model/formats/scene_demand.hpp"
#include "model/workload/generator.hpp"

namespace twinrack {
namespace {

constexpr double most_growth = 100;
constexpr Seconds usual_repair = hour * 4;

/// Collects a factor for each job.
class GrowthReader {
public:
  GrowthReader(const Scene& scene, double overall)
      : cluster_(scene.cluster), jobs_(scene.workload.jobs), factors_(jobs_.size(), overall) {}

  void read_classes(const Field& classes) {
    classes.allow_only({"gpu", "cpu", "partition", "account", "user"});
    multiply(classes["gpu"], "jobs with GPUs", [](const Job& job) { return job.resources.wants_gpus(); });
    multiply(classes["cpu"], "jobs without GPUs", [](const Job& job) { return !job.resources.wants_gpus(); });
    read_named(classes["partition"], [&](const Job& job) { return partition_of(job); });
    read_named(classes["account"], [&](const Job& job) { return account_of(job); });
    read_named(classes["user"], [](const Job& job) { return job.user; });
  }

  std::vector<double>& factors() { return factors_; }
  std::string label() const { return fmt::to_string(fmt::join(labels_, ", ")); }

private:
  Symbol partition_of(const Job& job) const {
    const auto usual = std::ranges::find_if(cluster_.partitions, &Partition::is_default);
    return job.partition.empty() && usual != cluster_.partitions.end() ? usual->name : job.partition;
  }

  Symbol account_of(const Job& job) const {
    if (!job.account.empty()) return job.account;
    for (const Association& association : cluster_.accounting.associations) {
      if (association.is_default && association.user == job.user) return association.account;
    }
    return {};
  }

  void multiply(const Field& field, std::string_view what, const std::function<bool(const Job&)>& belongs) {
    const double factor = field.number(0, most_growth).value_or(1);
    if (factor == 1) return;
    if (std::ranges::none_of(jobs_, belongs)) field.fail(fmt::format("the workload has no {} to resample", what));
    for (std::size_t i = 0; i < jobs_.size(); ++i) {
      if (belongs(jobs_[i])) factors_[i] *= factor;
      if (factors_[i] > most_growth) field.fail(fmt::format("with the other factors, this is past x{}", most_growth));
    }
    labels_.push_back(fmt::format("{} x{:g}", what, factor));
  }

  void read_named(const Field& map, const std::function<Symbol(const Job&)>& name_of) {
    if (!map) return;
    std::set<std::string_view> names;
    for (const Job& job : jobs_) names.insert(name_of(job).str());
    for (const Field& entry : map.entries()) {
      if (!names.contains(entry.key())) {
        entry.fail(fmt::format("no job has this {}; {}", lowered(map.key()),
                               suggestion(entry.key(), std::vector(names.begin(), names.end()))));
      }
      const Symbol name(entry.key());
      multiply(entry, fmt::format("jobs of {} {}", lowered(map.key()), entry.key()),
               [&](const Job& job) { return name_of(job) == name; });
    }
  }

  const Cluster& cluster_;
  const std::vector<Job>& jobs_;
  std::vector<double> factors_;
  std::vector<std::string> labels_;
};

void apply_growth(const Field& workload, std::int64_t last_id, Scene& scene) {
  if (!workload["growth"] && !workload["growth_of"]) return;
  DemandMode& mode = scene.workload.demand;
  mode.growth = workload["growth"].number(0.01, most_growth).value_or(1);
  GrowthReader reader(scene, mode.growth);
  reader.read_classes(workload["growth_of"]);
  mode.class_growth = reader.label();
  if (!mode.is_resampled()) return;
  for (std::size_t i = 0; i < scene.workload.jobs.size(); ++i) {
    if (scene.workload.jobs[i].id.number > last_id) reader.factors()[i] = 1;
  }
  resample(scene.workload, reader.factors(), scene.seed, workload[mode.growth != 1 ? "growth" : "growth_of"].where());
}

void apply_failures(const Field& failures, Scene& scene) {
  if (!failures) return;
  failures.allow_only({"mtbf", "repair"});
  const auto read = [](const Field& field) {
    const std::optional<Seconds> time = field.duration();
    if (time && (*time < minute || *time > longest_scene)) field.fail_expecting("from a minute to 100 years");
    return time;
  };
  DemandMode& mode = scene.workload.demand;
  mode.node_mtbf = *read(failures["mtbf"].required());
  mode.node_repair = read(failures["repair"]).value_or(usual_repair);
  const Seconds until = scene.workload.jobs.empty() ? Seconds{} : scene.workload.jobs.back().submit;
  if (until / (mode.node_mtbf + mode.node_repair) * static_cast<double>(scene.cluster.nodes.size()) >
      NodeFailures::most) {
    failures["mtbf"].fail(fmt::format("nodes would fail over {} times; this is the MTBF of one node, such as 365d",
                                      fmt::group_digits(NodeFailures::most)));
  }
}

}  // namespace

bool only_changes_listed_jobs(const SceneSource& source) {
  const Field workload = source["workload"];
  if (!source["jobs"] || !workload.is_map() || workload.entries().empty()) return false;
  return std::ranges::all_of(workload.entries(),
                             [](const Field& entry) { return is_one_of(entry.key(), "growth growth_of feedback"); });
}

void apply_demand(const SceneSource& source, std::int64_t last_id, Scene& scene) {
  apply_growth(source["workload"], last_id, scene);
  scene.workload.demand.users_wait = source["workload"]["feedback"].boolean().value_or(false);
  apply_failures(source["failures"], scene);
}

}  // namespace twinrack
