#pragma once

#include <QJsonObject>
#include <QTemporaryDir>

#include "app/gui/core/session.hpp"

class QProcess;

namespace twinrack::gui {

/// Keeps the session on a real cluster. `twinrack attach` does the looking, and each of its snapshots, with the hours
/// before it, goes under the session's edits. Opening another scene ends it.
class LiveLink : public QObject {
  Q_OBJECT

public:
  LiveLink(Session& session, QObject* parent);
  ~LiveLink() override;

  /// `options` go to `twinrack attach`. A failure is the session's.
  void attach(const QStringList& options);
  /// The last snapshot stays open.
  void detach();

  bool attached() const { return process_ != nullptr; }
  /// What `twinrack attach --json` said of the snapshot that is shown. Empty until there is one.
  const QJsonObject& report() const { return shown_; }
  /// Why the cluster does not answer; empty while it does.
  const QString& stale_because() const { return stale_because_; }
  /// Whether a scene is one of its snapshots, which last only as long as it does.
  bool owns(const QString& scene) const { return scene.startsWith(folder_.path()); }

Q_SIGNALS:
  void changed();

private:
  void read_reports();
  void process_ended();
  void load_latest();
  void show_loaded(bool is_first);

  Session& session_;
  QTemporaryDir folder_;
  QProcess* process_ = nullptr;
  QString out_, stale_because_;
  QJsonObject waiting_, loading_, shown_;
  int attaches_ = 0, looks_ = 0;
};

}  // namespace twinrack::gui
