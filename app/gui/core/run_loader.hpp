#pragma once

#include "app/gui/core/run_data.hpp"
#include "app/gui/core/tool_run.hpp"
#include "model/formats/scene_file.hpp"

namespace twinrack::gui {

/// Gets one run, from its folder or from a worker process, without making the interface thread wait. It ends with
/// `loaded` or `failed`. Destroying it ends the worker.
class RunLoader : public QObject {
  Q_OBJECT

public:
  /// `program` is `twinrack`. Colours follow those of `earlier`, which may be null.
  RunLoader(const QString& program, const SceneOptions& options, SharedRun earlier, QObject* parent);

  /// 0 if no worker is running.
  qint64 worker_id() const { return worker_ != nullptr ? worker_->process_id() : 0; }
  /// Ends the worker, says no more, and deletes itself. Safe in a slot of its own signals.
  void abandon();

Q_SIGNALS:
  /// In jobs.
  void progressed(qint64 done, qint64 total);
  void loaded(const twinrack::gui::SharedRun& run);
  void failed(const twinrack::gui::Failure& failure);

private:
  void index_in_background(const std::function<Run()>& read);

  SharedRun earlier_;
  ToolRun* worker_ = nullptr;
};

/// What follows `twinrack run`.
QStringList argument_list(const SceneOptions& options);

}  // namespace twinrack::gui
