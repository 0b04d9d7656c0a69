#pragma once

#include <QObject>
#include <QPointer>
#include <functional>
#include <vector>

#include "app/gui/core/session.hpp"
#include "app/gui/core/tool_run.hpp"
#include "model/report/report.hpp"

namespace twinrack::gui {

/// A result that can be shown and saved.
struct Findings {
  /// Safe to call on any thread.
  std::function<report::Report(const report::Options&)> arrange;
  report::Report report;  ///< With the default options.
  /// For a study that ran here: its scene, and the variants that can be opened on it. A plan's choice comes first.
  SceneOptions scene;
  std::vector<Supposition> variants;
};

/// Gets one set of findings, with `twinrack` in a process of its own and the reading on another thread. It ends with
/// `found` or `failed`. Destroying it cancels it; a study keeps what it had simulated, and goes on from there the next
/// time.
class StudyJob : public QObject {
  Q_OBJECT

public:
  StudyJob(QString program, QObject* parent) : QObject(parent), program_(std::move(program)) {}

  /// A study file or a bundled name. `replicas` is 0 for as many as it says.
  void run_study(const std::string& name, int replicas);
  void compare(const SceneOptions& first, const SceneOptions& second, const std::string& change, int replicas);
  /// The folder of a comparison, a sweep or a plan.
  void open_result(const std::string& folder);
  void diagnose(SharedRun run);

  /// 0 while no process runs.
  qint64 process_id() const { return tool_ ? tool_->process_id() : 0; }

Q_SIGNALS:
  /// `seconds_left` is negative while it is not known.
  void progressed(int done, int total, int seconds_left, const QString& stage);
  void found(const twinrack::gui::Findings& findings);
  void failed(const twinrack::gui::Failure& failure);

private:
  /// What to run, and how to read what it leaves.
  struct Command {
    QStringList arguments;
    std::function<Findings()> read;
  };

  void run(const std::function<Command()>& prepare, int replicas);
  void read_progress(const QString& line);
  void find(const std::function<Findings()>& work);

  QString program_;
  QPointer<ToolRun> tool_;
};

}  // namespace twinrack::gui
