#include "app/cli/study/study_commands.hpp"

#include <csignal>
#include <map>
#include <ranges>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/prctl.h>

#include "app/cli/result_text.hpp"
#include "app/cli/study/job_array.hpp"
#include "app/cli/study/study_text.hpp"
#include "app/cli/terminal.hpp"
#include "model/base/text.hpp"
#include "model/commands/command_line.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/open_run.hpp"
#include "model/formats/scene_output.hpp"
#include "model/formats/scene_source.hpp"
#include "model/study/files/result_csv.hpp"
#include "model/study/files/result_json.hpp"
#include "model/study/files/study_reader.hpp"
#include "model/study/replica.hpp"
#include "simgrid/simulation.hpp"

namespace twinrack::cli {
namespace {

constexpr int replicas_to_compare = 10;
constexpr int usual_array_tasks = 50;
constexpr std::size_t most_simulations = 1'000'000;

/// What the three commands share: the baseline is checked, simulations are run, and the result is saved and printed.
class Bench {
public:
  Bench(const StudyOptions& options, SceneOptions baseline, const std::string& out, Seconds timeout = never)
      : options_(options),
        baseline_options_(std::move(baseline)),
        baseline_(load_scene(baseline_options_)),
        fingerprint_(study::fingerprint(baseline_)),
        timeout_(timeout),
        out_(out),
        progress_(std::in_place, options.progress) {
    if (options.progress) prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (baseline_.workload.jobs.empty())
      throw InputError({Symbol(baseline_options_.scene)}, "there are no jobs to study; give a `workload` or `jobs`");
    study::require_repeatable(baseline_);
  }

  const Scene& baseline() const { return baseline_; }

  study::Player player() {
    return [this](const study::Batch& batch) {
      const std::vector<UnitResult> results = options_.slurm ? play_there(batch) : play_here(batch);
      for (const UnitResult& result : results) {
        if (result.failure.empty()) was_found_.try_emplace(result.name, result.was_reused);
      }
      return gather(batch, results);
    };
  }

  LocalPlayer& local_player() {
    if (local_) return *local_;
    const int fit = workers_that_fit(baseline_.workload.jobs.size());
    const int workers =
        options_.shares > 0 ? std::min(fit, options_.workers.value_or(1)) : options_.workers.value_or(fit);
    return local_.emplace(folder(), WorkerLimits{workers, timeout_});
  }

  template <class Result>
  void finish(Result result) {
    result.heading.users = names_of(&Job::user, &Association::user);
    result.heading.accounts = names_of(&Job::account, &Association::account);
    progress_.reset();
    if (study::fingerprint(load_scene(baseline_options_)) != fingerprint_) {
      throw std::runtime_error(
          "an input changed while the study ran, so its simulations do not go together; run it again");
    }
    print_notes(result.heading.notes);
    const Json json = study::result_json(result);
    const auto print = [&] { options_.json ? print_bytes(json_text(json)) : print_result(result_text(result)); };
    // Neither a closed pipe nor a full disk is to cost the other copy of the result.
    try {
      if (folder_) folder_->write_result(json, study::result_csv(result));
    } catch (const std::exception&) {
      print();
      throw;
    }
    print();
    if (!folder_) return;
    if (local_) local_->tidy();
    const auto found = std::ranges::count(std::views::values(was_found_), true);
    const std::string reuse = fmt::format(", which already held {} of the {}", fmt::group_digits(found),
                                          counted(std::ssize(was_found_), "simulation"));
    print_notes({"saved in " + out_ + (found == 0 ? "" : reuse)});
  }

private:
  std::vector<std::string> names_of(Symbol Job::*of_job, Symbol Association::*of_association) const {
    std::set<std::string_view> names;
    for (const Job& job : baseline_.workload.jobs) names.insert((job.*of_job).str());
    for (const Association& association : baseline_.cluster.accounting.associations)
      names.insert((association.*of_association).str());
    names.erase("");
    return {names.begin(), names.end()};
  }

  /// Made when first needed, so that a study which is refused leaves none.
  const study::StudyFolder* folder() {
    if (!folder_ && !out_.empty()) folder_.emplace(out_);
    return folder_ ? &*folder_ : nullptr;
  }

  std::vector<UnitResult> play_here(const study::Batch& batch) {
    const std::vector<Unit> units = units_of(batch);
    std::vector<UnitResult> results(units.size());
    LocalPlayer& player = local_player();
    progress_->begin(batch.stage, units.size());
    player.play(batch, units, [&](std::size_t i, UnitResult result) {
      progress_->count(result.was_reused);
      results[i] = std::move(result);
    });
    return results;
  }

  std::vector<UnitResult> play_there(const study::Batch& batch) {
    JobArray array{arguments_of(options_.scene), {}, options_.workers.value_or(usual_array_tasks)};
    try {
      array.sbatch_options = split_words(options_.sbatch);
    } catch (const CommandError& error) {
      throw InputError({Symbol("--sbatch")}, error.what());
    }
    array.arguments.insert(array.arguments.begin(), "sweep");
    array.arguments.insert(array.arguments.end(),
                           {"--replicas", std::to_string(batch.method.replicas), "--out", folder()->path()});
    return play_on_slurm(batch, array, *folder(), *progress_);
  }

  const StudyOptions& options_;
  SceneOptions baseline_options_;
  Scene baseline_;
  std::string fingerprint_;
  Seconds timeout_;
  std::string out_;
  std::optional<study::StudyFolder> folder_;
  std::optional<LocalPlayer> local_;
  std::optional<StudyProgress> progress_;
  std::map<std::string, bool> was_found_;  ///< By simulation: whether the folder held it when it was first needed.
};

study::Study study_of(const StudyOptions& options) {
  start_loading_simgrid();
  if (options.scene.scene.empty()) {
    throw InputError({}, fmt::format("give a study file, or one of the bundled studies: {}",
                                     fmt::join(bundled_names(Bundled::Study), ", ")));
  }
  study::Study study = study::read_study(options.scene);
  study.method.replicas = options.replicas.value_or(study.method.replicas);
  std::size_t simulations = study.method.replicas;
  for (const study::Axis& axis : study.axes) simulations *= axis.values.size();
  if (simulations > most_simulations) {
    throw InputError(study.where, "a study may have at most " + counted(most_simulations, "simulation") +
                                      "; vary less, or use fewer replicas");
  }
  return study;
}

std::string folder_for(const StudyOptions& options, const study::Study& study) {
  return options.out.empty() ? study.name + "-results" : options.out;
}

/// Here a run folder wins over a bundled scene of its name.
std::string run_or_scene(const std::string& name) {
  return is_run_folder(name) && find_bundled(Bundled::Scene, name) ? "./" + name : name;
}

}  // namespace

void compare_command(const StudyOptions& options) {
  if (options.second.empty() && options.scene.settings.empty()) {
    throw InputError({}, "give a second run, or a change to the first: twinrack compare RUN --set nodes.n.count=24");
  }
  start_loading_simgrid();
  const SceneOptions first{.scene = run_or_scene(options.scene.scene)};
  const SceneOptions second{.scene = options.second.empty() ? first.scene : run_or_scene(options.second),
                            .settings = options.scene.settings};
  Bench bench(options, first, options.out);
  study::require_repeatable(load_scene(second));
  const bool generated = study::is_generated(first);
  // A run is about its own jobs, so they stay. One draw of its failures, though, would pass for certain.
  const bool redraw =
      options.redraw || !generated || read_scene_source(first)["failures"] || read_scene_source(second)["failures"];
  const study::Method method{.replicas = options.replicas.value_or(replicas_to_compare),
                             .redraw = redraw,
                             .generated = generated,
                             .by_owner = true};
  bench.finish(study::compare(first, second, method, bench.player()));
}

void sweep_command(const StudyOptions& options) {
  const study::Study study = study_of(options);
  Bench bench(options, study.scene, folder_for(options, study), study.timeout);
  if (options.shares > 0) {
    if (options.share >= options.shares) throw InputError({}, "--share counts from 0, and is below --shares");
    return play_share(study::batch_of(study), options.share, options.shares, bench.local_player());
  }
  bench.finish(study::sweep(study, bench.player()));
}

void plan_command(const StudyOptions& options) {
  const study::Study study = study_of(options);
  Bench bench(options, study.scene, folder_for(options, study), study.timeout);
  bench.finish(study::plan(study, bench.baseline(), bench.player()));
}

}  // namespace twinrack::cli
