#pragma once

#include <QObject>
#include <QString>
#include <QStringList>
#include <functional>
#include <memory>

#include "model/analysis/playback.hpp"

class QProcess;

namespace twinrack::gui {

/// A scene or a run folder, and the options of `twinrack run` that change it.
struct RunRequest {
  QString scene;  ///< Empty for the default.
  QStringList options;
};

/// Gets one run, from its folder or from a worker process, without making the interface thread wait. It ends with
/// `loaded` or `failed`. Destroying it ends the worker.
class RunLoader : public QObject {
  Q_OBJECT

public:
  /// `program` is `twinrack`.
  RunLoader(const QString& program, const RunRequest& request);
  ~RunLoader() override;

  /// 0 if no worker is running.
  qint64 worker_id() const;

Q_SIGNALS:
  /// In jobs.
  void progressed(qint64 done, qint64 total);
  void loaded(const std::shared_ptr<const twinrack::Playback>& playback);
  void failed(const QString& message, bool bad_input);

private:
  void start_worker(const QString& program, const RunRequest& request);
  void read_messages();
  void worker_ended();
  void index_in_background(std::function<Run()> read);

  QProcess* worker_ = nullptr;
  QString messages_;
};

}  // namespace twinrack::gui
