#pragma once

#include <QWidget>
#include <cstdint>
#include <memory>

#include "app/gui/run_loader.hpp"
#include "app/gui/view_state.hpp"

class QLabel;
class QMenu;
class QProgressBar;
class QPushButton;
class QStackedWidget;
class QToolButton;

namespace twinrack::gui {

enum class View : std::uint8_t { Cluster, Charts };

class MainWindow : public QWidget {
  Q_OBJECT

public:
  /// `worker_program` is `twinrack`.
  explicit MainWindow(QString worker_program);

  /// Returns at once, and gives up any run that is still on its way. The new one starts playing when it arrives.
  void open(const RunRequest& request);
  void show_view(View view);
  void set_dark(bool dark);

  ViewState& state() { return *state_; }
  /// 0 if no worker is running.
  qint64 worker_id() const { return loader_ ? loader_->worker_id() : 0; }

Q_SIGNALS:
  void opened();
  void failed(const QString& message, bool bad_input);

protected:
  void resizeEvent(QResizeEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

private:
  QWidget* build_bar();
  QMenu* build_scene_menu();
  QMenu* build_view_menu();
  QWidget* build_views();
  QWidget* build_message_page();

  void choose_file(bool as_log);
  void show_look();
  void show_message(const QString& headline, const QString& detail, bool waiting);
  void show_run();
  void show_about_run();

  QString worker_program_;
  RunRequest request_;
  std::unique_ptr<RunLoader> loader_;
  ViewState* state_;
  View view_ = View::Cluster;

  QStackedWidget* pages_ = nullptr;
  QWidget *transport_ = nullptr, *cluster_ = nullptr, *charts_ = nullptr;
  QToolButton *scene_ = nullptr, *notes_ = nullptr, *cluster_tab_ = nullptr, *charts_tab_ = nullptr;
  QLabel *headline_ = nullptr, *detail_ = nullptr;
  QProgressBar* progress_ = nullptr;
  QPushButton* back_ = nullptr;
};

}  // namespace twinrack::gui
