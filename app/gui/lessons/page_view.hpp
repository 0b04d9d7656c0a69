#pragma once

#include <QScrollArea>
#include <vector>

#include "app/gui/core/view_state.hpp"
#include "model/lessons/lesson_player.hpp"

class QBoxLayout;
class QLabel;
class QPushButton;

namespace twinrack::gui {

/// One step of a lesson, from its opening words to its explanation. It keeps the newest part in sight.
class PageView : public QScrollArea {
  Q_OBJECT

public:
  explicit PageView(const ViewState& state);

  void show_page(const lessons::Page& page);

Q_SIGNALS:
  void chosen(int choice);

private:
  struct ChoiceRow {
    QWidget* row = nullptr;
    QPushButton* button = nullptr;
    QLabel* text = nullptr;
  };

  void draw();
  void draw_choices();
  void scroll_to_news();
  void set_text(QLabel* label, std::string_view text, const QString& lead = {}) const;

  const ViewState& state_;
  lessons::Page page_;
  QLabel *say_, *question_, *task_, *remark_, *explanation_;
  QBoxLayout* choices_;
  std::vector<ChoiceRow> rows_;
  QWidget* news_ = nullptr;  ///< Null for the top.
};

}  // namespace twinrack::gui
