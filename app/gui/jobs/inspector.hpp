#pragma once

#include <QWidget>

#include "app/gui/core/background.hpp"
#include "app/gui/core/view_state.hpp"

class QLabel;
class QTextBrowser;

namespace twinrack::gui {

/// The selected job or node: how it stands now, what can be done to it, and why things went as they did. With nothing
/// selected, the run's figures.
class Inspector : public QWidget {
  Q_OBJECT

public:
  /// Each of `actions` gets a button while it is enabled.
  Inspector(ViewState& state, const QList<QAction*>& actions);

protected:
  void showEvent(QShowEvent* event) override;

private:
  void show_status();
  void show_page();
  void set_page(const QString& page);
  void follow_link(const QUrl& link);

  ViewState& state_;
  QLabel *title_, *status_;
  QTextBrowser* page_;
  QString shown_page_;
  int request_ = 0;                   ///< Tells a page that comes late from the one that is wanted.
  LatestTask task_, diagnosis_task_;  ///< Two, so that a click does not wait for the diagnosis.
};

}  // namespace twinrack::gui
