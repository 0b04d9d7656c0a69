#include "app/gui/core/session.hpp"

#include <QFileInfo>
#include <algorithm>
#include <cmath>
#include <utility>

#include "model/formats/scene_output.hpp"
#include "model/formats/scene_work.hpp"

namespace twinrack::gui {

Session::Session(QString program) : program_(std::move(program)) {}

void Session::open(const SceneOptions& scene) {
  abandon_all_but({});
  opening_ = scene;
  failed_to_open_.reset();
  load(scene);
  Q_EMIT busy_changed();
}

void Session::follow(const SceneOptions& scene) {
  if (opening_) return;
  scene_ = scene;
  scene_is_new_ = true;
  recent_runs_.clear();
  abandon_all_but({});
  recompute();
}

void Session::reload() {
  if (failed_to_open_) return open(*std::exchange(failed_to_open_, std::nullopt));
  if (!state_.run()) return;
  measurements_.clear();
  follow(scene_);
}

void Session::cancel() {
  abandon_all_but({});
  if (opening_ && !state_.run()) failed_to_open_ = opening_;
  opening_.reset();
  const auto shown = std::ranges::find_if(steps_, [&](const Step& step) { return step.same_edits(shown_); });
  step_ = shown - steps_.begin();
  // Later changes to one field took the place of its step.
  if (shown == steps_.end()) steps_.push_back(shown_);
  untried_ = false;
  Q_EMIT edits_changed();
  Q_EMIT busy_changed();
}

std::vector<qint64> Session::worker_ids() const {
  std::vector<qint64> ids;
  for (const auto& [key, loader] : loaders_) {
    if (loader->worker_id() != 0) ids.push_back(loader->worker_id());
  }
  return ids;
}

SceneOptions Session::baseline_options() const {
  SceneOptions scene = scene_;
  scene.settings.insert(scene.settings.end(), steps_[step_].actions.begin(), steps_[step_].actions.end());
  return scene;
}

SceneOptions Session::options() const {
  SceneOptions scene = baseline_options();
  for (const Supposition& part : what_if())
    scene.settings.insert(scene.settings.end(), part.settings.begin(), part.settings.end());
  return scene;
}

SceneOptions Session::with_measurements(SceneOptions scene) const {
  scene.settings.insert(scene.settings.end(), measurements_.begin(), measurements_.end());
  return scene;
}

Seconds Session::acting_time() {
  const Seconds moment{std::max(0.0, std::ceil(state_.now().value))};
  state_.advance_to(moment);
  return moment;
}

void Session::act(const QString& label, const std::vector<std::string>& settings) {
  Step step = steps_[step_];
  step.label = label;
  step.actions.insert(step.actions.end(), settings.begin(), settings.end());
  push(std::move(step));
}

void Session::suppose(const QString& label, std::vector<Supposition> what_if) {
  Step step{label, steps_[step_].actions, std::move(what_if)};
  if (step.same_edits(steps_[step_])) return;
  if (undo_label() == label && step_ + 1 == steps_.size()) --step_;
  if (!step.same_edits(steps_[step_])) return push(std::move(step));
  steps_.resize(step_ + 1);
  go_to(step_);
}

void Session::push(Step step) {
  if (!state_.run()) return;
  steps_.resize(step_ + 1);
  steps_.push_back(std::move(step));
  go_to(step_ + 1);
  untried_ = busy();
}

void Session::undo() {
  if (step_ > 0) go_to(step_ - 1);
}

void Session::redo() {
  if (step_ + 1 < steps_.size()) go_to(step_ + 1);
}

void Session::go_to(std::size_t step) {
  step_ = step;
  untried_ = false;
  opening_ = failed_to_open_ = std::nullopt;
  Q_EMIT edits_changed();
  recompute();
}

SharedRun Session::known_run(const SceneOptions& scene) const {
  const auto known = std::ranges::find(recent_runs_, argument_list(scene), [](const auto& run) { return run.first; });
  return known != recent_runs_.end() ? known->second : nullptr;
}

void Session::recompute() {
  const SceneOptions changed = options();
  const SceneOptions unchanged = baseline_options();
  abandon_all_but({argument_list(changed), argument_list(unchanged)});
  for (const SceneOptions& scene : {changed, unchanged}) {
    if (!known_run(scene) && !loaders_.contains(argument_list(scene))) load(scene);
  }
  Q_EMIT busy_changed();
  if (busy()) return;
  shown_ = steps_[step_];
  untried_ = false;
  state_.replace(known_run(changed), what_if().empty() ? nullptr : known_run(unchanged));
  if (std::exchange(scene_is_new_, false)) Q_EMIT scene_changed();
  Q_EMIT recomputed();
}

void Session::load(const SceneOptions& scene) {
  const QStringList key = argument_list(scene);
  // A run folder opens as it is only if nothing is added to it.
  const bool is_edited = !opening_ && key != argument_list(scene_);
  auto* const loader = loaders_[key] =
      new RunLoader(program_, is_edited ? with_measurements(scene) : scene, opening_ ? nullptr : state_.run(), this);
  connect(loader, &RunLoader::progressed, this, [this, key](qint64 done, qint64 total) {
    if (key == loaders_.begin()->first) Q_EMIT progressed(done, total);
  });
  connect(loader, &RunLoader::loaded, this, [this, key](const SharedRun& run) { arrived(key, run); });
  connect(loader, &RunLoader::failed, this, [this, key](const Failure& failure) { give_up(key, failure); });
}

void Session::abandon_all_but(const QList<QStringList>& wanted) {
  std::erase_if(loaders_, [&](const auto& loader) {
    if (!wanted.contains(loader.first)) loader.second->abandon();
    return !wanted.contains(loader.first);
  });
}

void Session::arrived(const QStringList& key, const SharedRun& run) {
  loaders_.extract(key).mapped()->abandon();
  if (opening_) {
    recent_runs_.clear();
    measurements_.clear();
  }
  for (const Document& measured : measurements_of(run->run()).children) {
    const std::string setting = appending("measurements", measured);
    if (std::ranges::count(measurements_, setting) == 0) measurements_.push_back(setting);
  }
  constexpr std::size_t most_jobs_kept = 1'000'000, most_runs_kept = 20;
  std::size_t jobs = 0, runs = 0;
  recent_runs_.emplace_front(key, run);
  std::erase_if(recent_runs_, [&](const auto& kept) {
    jobs += kept.second->run().history.attempts.size();
    const bool needed =
        kept.first == key || kept.first == argument_list(options()) || kept.first == argument_list(baseline_options());
    return (++runs > most_runs_kept || jobs > most_jobs_kept) && !needed;
  });
  if (!opening_) return recompute();

  scene_ = *std::exchange(opening_, std::nullopt);
  steps_.assign(1, shown_ = saved_ = {});
  step_ = 0;
  state_.show(run);
  state_.set_playing(true);
  Q_EMIT edits_changed();
  Q_EMIT busy_changed();
  Q_EMIT scene_changed();
  Q_EMIT opened();
}

void Session::give_up(const QStringList& key, const Failure& failure) {
  abandon_all_but({});
  if (opening_) {
    failed_to_open_ = std::exchange(opening_, std::nullopt);
    if (!steps_[step_].same_edits(shown_)) recompute();
    Q_EMIT busy_changed();
    Q_EMIT failed(failure, "Ctrl+R tries again.");
    return;
  }
  if (!failure.bad_input || !untried_) {
    Q_EMIT busy_changed();
    Q_EMIT failed(failure, "The picture is the last run that finished. Your edits are kept, and Ctrl+R tries again.");
    return;
  }
  Step& step = steps_[step_];
  const auto added = step.actions.begin() + std::ssize(steps_[step_ - 1].actions);
  if (key != argument_list(options()) && added != step.actions.end()) {
    // Only the baseline refuses it, as when it names a node that the what-if added. So it belongs to the what-if.
    step.what_if.push_back({.label = step.label.toStdString(), .settings = {added, step.actions.end()}});
    step.actions.erase(added, step.actions.end());
    Q_EMIT edits_changed();
    return recompute();
  }
  const QString label = step.label;
  steps_.pop_back();
  go_to(step_ - 1);
  untried_ = busy() && step_ > 0;
  Q_EMIT failed(failure, QString("Not done: %1.").arg(label));
}

void Session::save(const QString& file) {
  in_background(
      this,
      [scene = with_measurements(options()), path = file.toStdString()] {
        save_scene(scene, path);
        return true;
      },
      [this, file, step = steps_[step_]](const Outcome<bool>& outcome) {
        if (!outcome.value) return Q_EMIT failed(outcome.failure, "Nothing was saved.");
        saved_ = step;
        // The scene's own file now holds the edits, which must not be applied to it again.
        if (QFileInfo(file) == QFileInfo(QString::fromStdString(scene_.scene))) {
          steps_.assign(1, shown_ = saved_ = {});
          step_ = 0;
          follow({.scene = scene_.scene});
        }
        Q_EMIT edits_changed();
        Q_EMIT saved(file);
      });
}

}  // namespace twinrack::gui
