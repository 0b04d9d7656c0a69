#pragma once

#include <QList>
#include <QObject>

#include "app/gui/core/session.hpp"

class QAction;
class QMenu;

namespace twinrack::gui {

/// What a person can do to the cluster at the clock's moment. Each becomes a Slurm command in the scene.
class Actions : public QObject {
public:
  /// Its dialogs belong to `window`.
  Actions(Session& session, QWidget* window);

  void add_to(QMenu& menu) const;
  /// Those that apply to the selected job or node. They are enabled only while they can.
  const QList<QAction*>& on_selection() const { return on_selection_; }
  /// `script` may be empty.
  void ask_to_submit(const QString& script);

private:
  QAction* add(const char* name, const QString& text, const QString& brief, const QKeySequence& key,
               const std::function<void()>& run);
  void add_for_job(const char* name, const QString& verb, const QKeySequence& key, const char* command);
  void add_for_node(const char* name, const QString& verb, const QKeySequence& key, const char* change);
  void ask_to_reserve();
  void enable();

  Session& session_;
  QWidget* window_;
  QAction *submit_, *reserve_;
  QList<QAction*> on_selection_;
  std::optional<JobId> submitted_;  ///< To be selected once the run has it.
};

}  // namespace twinrack::gui
