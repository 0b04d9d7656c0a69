#pragma once

#include <QWidget>

#include "app/gui/jobs/jobs_model.hpp"

class QLabel;
class QLineEdit;
class QTableView;

namespace twinrack::gui {

/// The jobs table with its filter. A row selects its job, and a double click takes the clock to its submission.
class JobsView : public QWidget {
  Q_OBJECT

public:
  explicit JobsView(ViewState& state);

  void focus_filter();

protected:
  void showEvent(QShowEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void show_look();
  void show_selection();

  ViewState& state_;
  JobsModel* model_;
  QTableView* table_;
  QLineEdit* filter_;
  QLabel* count_;
  bool following_state_ = false;
};

}  // namespace twinrack::gui
