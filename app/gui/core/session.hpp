#pragma once

#include <list>
#include <map>

#include "app/gui/core/run_loader.hpp"
#include "app/gui/core/view_state.hpp"

namespace twinrack::gui {

/// One part of a what-if.
struct Supposition {
  std::string field, value;  ///< The form's field that it came from, if any, and what was entered there.
  std::string label;         ///< "n: nodes 20 → 24"
  std::vector<std::string> settings;

  bool operator==(const Supposition&) const = default;
};

/// The open scene and what was done to it. An edit is only a list of `--set` settings. After each, workers play the
/// scene again, and the result replaces the run in the ViewState. Nothing here waits.
class Session : public QObject {
  Q_OBJECT

public:
  /// `program` is `twinrack`.
  explicit Session(QString program);

  ViewState& state() { return state_; }
  const QString& program() const { return program_; }

  /// The present scene and its edits stay until the new one has arrived. It then starts playing.
  void open(const SceneOptions& scene);
  /// Puts another scene under the same edits and clock, as when a live cluster has moved on.
  void follow(const SceneOptions& scene);
  /// Tries again to open what last failed to, or else reads the scene's files again.
  void reload();
  /// Gives up what is on its way. An edit that was waiting for it is undone.
  void cancel();
  bool busy() const { return !loaders_.empty(); }
  std::vector<qint64> worker_ids() const;

  /// As it was opened; with what was done on the cluster, which is the baseline; and with the what-if too.
  const SceneOptions& scene() const { return scene_; }
  SceneOptions baseline_options() const;
  SceneOptions options() const;
  /// So that kernels in the loop take the times that the window shows, and are not run again.
  SceneOptions with_measurements(SceneOptions scene) const;

  /// The moment at which an action happens: the next whole second. Takes the clock there.
  Seconds acting_time();
  /// Something done on the cluster: see `appending` and `event_setting`. If the scene is refused for it, it is undone.
  void act(const QString& label, const std::vector<std::string>& settings);
  const std::vector<Supposition>& what_if() const { return steps_[step_].what_if; }
  /// Replaces the what-if. Changes that follow each other under one label are undone together.
  void suppose(const QString& label, std::vector<Supposition> what_if);

  /// Empty if there is nothing to undo, or to redo.
  QString undo_label() const { return step_ > 0 ? steps_[step_].label : QString(); }
  QString redo_label() const { return step_ + 1 < steps_.size() ? steps_[step_ + 1].label : QString(); }
  void undo();
  void redo();

  bool has_unsaved_edits() const { return !steps_[step_].same_edits(saved_); }
  /// Ends with `saved` or `failed`.
  void save(const QString& file);

Q_SIGNALS:
  void opened();
  /// The run now shown is that of the present edits.
  void recomputed();
  /// The run now shown is of another scene than before, or of one that was read again.
  void scene_changed();
  void edits_changed();
  void busy_changed();
  void progressed(qint64 done, qint64 total);
  void saved(const QString& file);
  /// `remedy` says what became of the edits, and what to do.
  void failed(const twinrack::gui::Failure& failure, const QString& remedy);

private:
  struct Step {
    QString label;
    std::vector<std::string> actions;
    std::vector<Supposition> what_if;

    bool same_edits(const Step& other) const { return actions == other.actions && what_if == other.what_if; }
  };

  void push(Step step);
  void go_to(std::size_t step);
  void recompute();
  void load(const SceneOptions& scene);
  void abandon_all_but(const QList<QStringList>& wanted);
  SharedRun known_run(const SceneOptions& scene) const;
  void arrived(const QStringList& key, const SharedRun& run);
  void give_up(const QStringList& key, const Failure& failure);

  QString program_;
  ViewState state_;
  SceneOptions scene_;
  std::optional<SceneOptions> opening_, failed_to_open_;
  std::vector<Step> steps_{1};
  std::size_t step_ = 0;
  Step shown_, saved_;
  bool scene_is_new_ = false;
  bool untried_ = false;  ///< Whether the last step is new, and so to blame if the scene is refused.
  /// Of kernels in the loop. A rerun takes these, so that an edit does not change the past.
  std::vector<std::string> measurements_;
  std::map<QStringList, RunLoader*> loaders_;
  std::list<std::pair<QStringList, SharedRun>> recent_runs_;  ///< The latest first. They make undo instant.
};

}  // namespace twinrack::gui
