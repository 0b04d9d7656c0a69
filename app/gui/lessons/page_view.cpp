#include "app/gui/lessons/page_view.hpp"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QLabel>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>
#include <algorithm>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/rich_text.hpp"
#include "app/gui/core/widgets.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {
namespace {

using lessons::Phase;

QLabel* new_lesson_text(const QString& name) {
  QLabel* const label = new_paragraph(name);
  label->setTextFormat(Qt::RichText);
  return label;
}

/// A bar at the left edge, on a tint of its colour.
QString barred(const QColor& colour, const Theme& theme) {
  return QString("border-left: 3px solid %1; background: %2; padding: %3px;")
      .arg(colour.name(), mixed(theme.card, colour, 0.1).name())
      .arg(theme.em / 3);
}

}  // namespace

PageView::PageView(const ViewState& state)
    : state_(state),
      say_(new_lesson_text("lesson-say")),
      question_(new_lesson_text("lesson-question")),
      task_(new_lesson_text("lesson-task")),
      remark_(new_lesson_text("lesson-remark")),
      explanation_(new_lesson_text("lesson-explanation")),
      choices_(new QVBoxLayout) {
  auto* const form = new QWidget;
  form->setObjectName("form");
  auto* const column = new QVBoxLayout(form);
  column->setContentsMargins(0, 0, 4, 0);
  column->addWidget(say_);
  column->addWidget(question_);
  column->addLayout(choices_);
  choices_->setSpacing(3);
  for (QLabel* label : {task_, remark_, explanation_}) column->addWidget(label);
  column->addStretch();
  setWidget(form);
  setWidgetResizable(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setAccessibleName("The lesson's step");
  connect(&state, &ViewState::look_changed, this, &PageView::draw);
  // The labels have their heights only after the next layout.
  connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, &PageView::scroll_to_news, Qt::QueuedConnection);
}

void PageView::show_page(const lessons::Page& page) {
  if (page == page_) return;
  const bool is_new_step = page.step != page_.step || page.say != page_.say || (!page.chosen && page_.chosen);
  page_ = page;
  news_ = is_new_step ? nullptr : page.remark.empty() ? task_ : remark_;
  draw();
  QMetaObject::invokeMethod(this, &PageView::scroll_to_news, Qt::QueuedConnection);
}

void PageView::scroll_to_news() { verticalScrollBar()->setValue(news_ == nullptr ? 0 : news_->y()); }

void PageView::set_text(QLabel* label, std::string_view text, const QString& lead) const {
  static const QRegularExpression command("`([^`]*)`");
  const Theme& theme = state_.theme();
  const QString as_command =
      QString("<span style=\"font-family: '%1', monospace; color: %2\">")
          .arg(QFontDatabase::systemFont(QFontDatabase::FixedFont).family(), theme.accent.name()) +
      "\\1</span>";
  QString html;
  for (const std::string_view paragraph : split(text, "\n")) {
    html += QString("<p style='margin: %1px 0 0 0'>").arg(html.isEmpty() ? 0 : theme.em / 2) +
            (html.isEmpty() && !lead.isEmpty() ? "<b>" + lead + "</b> " : "") +
            rich::text(paragraph).replace(command, as_command) + "</p>";
  }
  label->setText(html);
  label->setVisible(!html.isEmpty());
}

void PageView::draw() {
  const Theme& theme = state_.theme();
  widget()->layout()->setSpacing(theme.em * 2 / 3);
  set_text(say_, page_.say);
  set_text(question_, page_.question, page_.task.empty() ? "Question:" : "Predict:");
  set_text(task_, page_.phase == Phase::Predicting ? "" : page_.task, "Your turn:");
  set_text(remark_, page_.remark);
  set_text(explanation_, page_.explanation);
  task_->setStyleSheet(barred(page_.phase == Phase::Acting ? theme.accent : theme.wire, theme));
  remark_->setStyleSheet(page_.is_passed()                  ? "font-weight: bold;"
                         : page_.phase == Phase::Correcting ? barred(theme.down, theme)
                                                            : barred(theme.drained, theme));
  draw_choices();
}

void PageView::draw_choices() {
  const Theme& theme = state_.theme();
  for (auto choice = static_cast<int>(rows_.size()); choice < std::ssize(page_.choices); ++choice) {
    const QString letter(lessons::letter_of(choice));
    const ChoiceRow added{new QWidget,
                          new_push_button("choice-" + letter, letter, this, [=, this] { Q_EMIT chosen(choice); }),
                          new_lesson_text("choice-text-" + letter)};
    auto* const row = new QHBoxLayout(added.row);
    row->setContentsMargins({});
    row->addWidget(added.button);
    row->addWidget(added.text, 1);
    choices_->addWidget(added.row);
    rows_.push_back(added);
  }
  for (int choice = 0; const auto& [row, button, text] : rows_) {
    row->setVisible(choice < std::ssize(page_.choices));
    if (choice < std::ssize(page_.choices)) {
      const bool is_refuted = std::ranges::count(page_.refuted, choice) > 0;
      set_text(text, page_.choices[choice]);
      text->setStyleSheet(is_refuted ? "text-decoration: line-through; color: " + theme.muted.name() : "");
      button->setAccessibleName(to_qt(page_.choices[choice]));
      button->setFixedWidth(theme.em * 5 / 2);
      button->setEnabled(page_.takes_an_answer() && !is_refuted);
      button->setStyleSheet(
          page_.chosen != choice || is_refuted
              ? ""
              : QString("background: %1; color: %2;").arg(theme.accent.name(), ink_on(theme.accent).name()));
    }
    ++choice;
  }
}

}  // namespace twinrack::gui
