#pragma once

#include <QObject>

#include "app/gui/core/session.hpp"

class QMenu;

namespace twinrack::gui {

/// Opening and saving, with the question before edits are lost, and the list of recent files.
class Documents : public QObject {
  Q_OBJECT

public:
  Documents(Session& session, QWidget* window);

  /// Asks first if edits would be lost.
  void open(const SceneOptions& scene);
  /// By what they hold: a scene, a run folder, a cluster's description, a log, accounts or a batch script. A log keeps
  /// the cluster that was last opened by itself, and a cluster keeps such a log.
  void open_files(const QStringList& files, const SceneOptions& on_top_of);
  void save(bool ask_for_name, const std::function<void()>& then = {});
  void save_run();
  /// Calls `then` at once if nothing would be lost, or else once the user has saved or discarded.
  void when_edits_are_safe(const std::function<void()>& then);

  /// The latest first. Each is a scene's file or run folder, or its other files.
  const QList<QStringList>& recent() const { return recent_; }
  void set_recent(const QList<QStringList>& recent) { recent_ = recent; }
  void list_recent_in(QMenu& menu);

Q_SIGNALS:
  void script_opened(const QString& file);
  void study_opened(const QString& file);
  void said(const QString& text);

private:
  void remember(const QStringList& files);

  Session& session_;
  QWidget* window_;
  QString saved_as_;
  std::function<void()> after_saving_;
  QList<QStringList> recent_;
};

/// What `files` amount to, on top of `scene`. Reads them, so it can take long. Throws InputError.
struct OpenedFiles {
  std::optional<SceneOptions> scene;
  QString script, study;
};
OpenedFiles understand_files(const QStringList& files, const SceneOptions& scene);

}  // namespace twinrack::gui
