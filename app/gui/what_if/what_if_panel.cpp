#include "app/gui/what_if/what_if_panel.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QPushButton>
#include <QScrollArea>

#include "app/gui/core/rich_text.hpp"
#include "app/gui/core/widgets.hpp"
#include "app/gui/what_if/verdict.hpp"
#include "app/gui/what_if/what_if_form.hpp"

namespace twinrack::gui {

QWidget* new_what_if_panel(Session& session, const QList<QAction*>& actions) {
  QLabel* const changes = new_paragraph("changes");
  QLabel* const figures = new_paragraph("what-if-figures");
  figures->setTextFormat(Qt::RichText);
  auto* const content = new QWidget;
  content->setObjectName("form");
  auto* const column = new QVBoxLayout(content);
  column->addWidget(new WhatIfForm(session));
  column->addWidget(with_role(new_label("changes-title", "What was changed"), "heading"));
  column->addWidget(changes);
  column->addWidget(figures);
  column->addWidget(new VerdictLabel(session));
  column->addStretch();
  auto* const scroll = new QScrollArea;
  scroll->setWidget(content);
  scroll->setWidgetResizable(true);
  scroll->setFocusPolicy(Qt::NoFocus);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

  QPushButton* const reset =
      new_push_button("reset", "Reset", &session, [&session] { session.suppose("Reset the what-if", {}); });
  auto* const buttons = new QHBoxLayout;
  buttons->setContentsMargins(column->contentsMargins() - QMargins(0, column->contentsMargins().top(), 0, 0));
  buttons->addWidget(reset);
  for (QAction* action : actions) buttons->addWidget(new_action_button(action, action->iconText()));
  auto* const panel = new QWidget;
  panel->setAccessibleName("What if");
  auto* const whole = new QVBoxLayout(panel);
  whole->setContentsMargins({});
  whole->addWidget(scroll, 1);
  whole->addLayout(buttons);

  const auto show = [=, &session] {
    const ViewState& state = session.state();
    const QStringList lines = what_was_changed(session);
    changes->setText(lines.empty()
                         ? "Nothing yet. Change a figure above, and the same jobs run again beside the baseline."
                         : lines.join('\n'));
    reset->setEnabled(!lines.empty());
    figures->setText(state.run() ? rich::figures(*state.run(), state.baseline().get(), state.theme(), true)
                                 : QString());
  };
  QObject::connect(&session, &Session::edits_changed, panel, show);
  QObject::connect(&session.state(), &ViewState::run_changed, panel, show);
  QObject::connect(&session.state(), &ViewState::look_changed, panel, show);
  show();
  return panel;
}

}  // namespace twinrack::gui
