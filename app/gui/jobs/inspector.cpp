#include "app/gui/jobs/inspector.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QTextBrowser>
#include <utility>

#include <fmt/core.h>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/descriptions.hpp"
#include "app/gui/core/rich_text.hpp"
#include "app/gui/core/widgets.hpp"
#include "app/gui/jobs/inspector_pages.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {

Inspector::Inspector(ViewState& state, const QList<QAction*>& actions)
    : state_(state),
      title_(with_role(new_paragraph("inspector-title"), "heading")),
      status_(new_paragraph("inspector-status")),
      page_(new QTextBrowser) {
  setAccessibleName("Inspector");
  page_->setObjectName("inspector-page");
  page_->setAccessibleName("Explanation");
  page_->setOpenLinks(false);
  page_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  page_->document()->setDocumentMargin(0);
  auto* const column = new QVBoxLayout(this);
  auto* const buttons = new QHBoxLayout;
  for (QAction* action : actions) {
    QPushButton* const button = new_action_button(action, action->iconText());
    button->setToolTip(QString("%1 (%2)").arg(action->text(), action->shortcut().toString(QKeySequence::NativeText)));
    buttons->addWidget(button);
    button->setVisible(action->isEnabled());
    connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
  }
  buttons->addStretch();
  column->addWidget(title_);
  column->addWidget(status_);
  column->addLayout(buttons);
  column->addWidget(page_, 1);

  connect(page_, &QTextBrowser::anchorClicked, this, &Inspector::follow_link);
  const auto follow_clock = [this] {
    show_status();
    if (state_.selected_node()) show_page();
  };
  const Throttle now_and_then(this, 250, follow_clock);
  connect(&state, &ViewState::time_changed, this,
          [=, this] { state_.playing() ? now_and_then.start() : follow_clock(); });
  connect(&state, &ViewState::selection_changed, this, [this] { showEvent(nullptr); });
  connect(&state, &ViewState::look_changed, this, &Inspector::show_page);
}

void Inspector::showEvent(QShowEvent* /*event*/) {
  show_status();
  show_page();
}

void Inspector::show_status() {
  if (!state_.run() || !isVisible()) return;
  const RunData& shown = *state_.run();
  std::string text = fmt::format("This run\n{}, {} policy", counted(std::ssize(shown.run().cluster.nodes), "node"),
                                 to_string(shown.run().policy));
  if (const auto node = state_.selected_node()) text = describe_node(shown.playback, *node, state_.now());
  if (const AttemptId id = state_.selected_job(); id != no_attempt) {
    const Attempt& job = shown.playback.attempt(id);
    text =
        fmt::format("Job {} {}{}\n{}", to_string(job.id), one_line(job.name.str()),
                    job.number > 1 ? fmt::format(", attempt {}", job.number) : "", job_status(shown, id, state_.now()));
  }
  title_->setText(to_qt(text).section('\n', 0, 0));
  status_->setText(to_qt(text).section('\n', 1));
}

void Inspector::show_page() {
  if (!state_.run() || !isVisible()) return;
  const int request = ++request_;
  const SharedRun& run = state_.run();
  const Theme& theme = state_.theme();
  const auto show_if_wanted = [this, request](const QString& page) {
    if (request == request_) set_page(page);
  };
  if (const auto node = state_.selected_node()) {
    task_.start([run, theme, node, now = state_.now()] { return node_page(*run, *node, now, theme); }, show_if_wanted);
    return;
  }
  if (const AttemptId job = state_.selected_job(); job != no_attempt) {
    set_page(rich::quiet("Working it out…", theme));
    task_.start([run, theme, job] { return job_page(*run, job, theme); }, show_if_wanted);
    return;
  }
  const QString figures = run_page(*run, state_.baseline().get(), theme);
  const QString hint =
      "<p>" + rich::quiet("Click a job to see why it waited, or a node to drain it or fail it.", theme) + "</p>";
  if (!shown_page_.startsWith(figures)) set_page(figures + hint);
  diagnosis_task_.start([=] { return figures + findings_page(*run, theme) + hint; }, show_if_wanted);
}

void Inspector::set_page(const QString& page) {
  if (std::exchange(shown_page_, page) != page) page_->setHtml(page);
}

void Inspector::follow_link(const QUrl& link) {
  if (link.scheme() == "at") {
    state_.set_playing(false);
    state_.seek({link.path().toDouble()});
  } else if (const AttemptId job = link.path().toInt(); job < std::ssize(state_.run()->run().history.attempts)) {
    state_.select_job(job);
  }
}

}  // namespace twinrack::gui
