#pragma once

#include <QWidget>

#include "app/gui/core/session.hpp"
#include "app/gui/window/workspace.hpp"

class QLabel;
class QMenu;
class QSettings;
class QStackedWidget;
class QToolButton;

namespace twinrack::gui {

class Actions;
class Banner;
class Documents;

/// The bar and the workspace. window_parts.cpp fills the workspace, and window_menus.cpp the menus.
class MainWindow : public QWidget {
  Q_OBJECT

public:
  /// `worker_program` is `twinrack`.
  explicit MainWindow(QString worker_program);
  ~MainWindow() override;

  Session& session() { return session_; }
  ViewState& state() { return session_.state(); }
  Workspace& workspace() { return *workspace_; }
  Documents& documents() { return *documents_; }
  void set_look(Look look);

  /// The size, the layout, the look and the recent files.
  void store(QSettings& settings);
  void restore(const QSettings& settings);

protected:
  void resizeEvent(QResizeEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

private:
  QWidget* build_bar();
  QWidget* build_empty_page();
  void build_scene_menu();
  void build_act_menu();
  void build_view_menu();
  void add_time_actions(QMenu& menu);
  void add_zoom_actions(QMenu& menu);
  void add_look_actions(QMenu& menu);
  /// Its key works while the menu is closed too.
  QAction* add_action(QMenu& menu, const char* name, const QString& text, const QKeySequence& key,
                      const std::function<void()>& run);
  void add_parts();
  void add_part(Workspace::Place place, const QString& title, QWidget* part, const QKeySequence& key = {});
  void add_view_tools();

  void show_look();
  void show_title();
  void show_notes();

  Session session_;
  Workspace* workspace_;
  Documents* documents_;
  Actions* actions_;
  Banner* banner_;
  QMenu *scene_menu_, *act_menu_, *view_menu_, *parts_menu_ = nullptr;
  QStackedWidget* pages_ = nullptr;
  QWidget* transport_ = nullptr;
  QToolButton *scene_ = nullptr, *notes_ = nullptr;
  int views_ = 0;
  bool may_close_ = false;
};

}  // namespace twinrack::gui
