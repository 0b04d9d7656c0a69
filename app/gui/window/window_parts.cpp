#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>

#include "app/gui/acting/actions.hpp"
#include "app/gui/charts/charts_view.hpp"
#include "app/gui/cluster/cluster_view.hpp"
#include "app/gui/core/widgets.hpp"
#include "app/gui/hardware/hardware_view.hpp"
#include "app/gui/jobs/inspector.hpp"
#include "app/gui/jobs/jobs_view.hpp"
#include "app/gui/lessons/lesson_panel.hpp"
#include "app/gui/live/live_mode.hpp"
#include "app/gui/studies/studies_view.hpp"
#include "app/gui/terminal/terminal_panel.hpp"
#include "app/gui/timeline/timeline_view.hpp"
#include "app/gui/what_if/what_if_panel.hpp"
#include "app/gui/window/documents.hpp"
#include "app/gui/window/main_window.hpp"

namespace twinrack::gui {
namespace {

using Place = Workspace::Place;

/// A view above a strip of charts, which gives way where there is little room.
class WithStrip : public QWidget {
public:
  WithStrip(const ViewState& state, QWidget* view, QWidget* strip) : state_(state), strip_(strip) {
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(view, 1);
    column->addWidget(strip);
    column->setSizeConstraint(QLayout::SetNoConstraint);
    connect(&state, &ViewState::look_changed, this, [this] { resizeEvent(nullptr); });
  }

protected:
  void resizeEvent(QResizeEvent* /*event*/) override {
    const int em = state_.theme().em;
    strip_->setFixedHeight(10 * em);
    strip_->setVisible(height() >= 41 * em);
  }

private:
  const ViewState& state_;
  QWidget* strip_;
};

QWidget* queue_strip(ViewState& state) {
  auto* const chart = new TimeChart(state, queue_chart);
  chart->set_left_margin(TimelineView::left_margin);
  auto* const strip = new QWidget;
  auto* const row = new QHBoxLayout(strip);
  row->addWidget(chart);
  const auto set_margins = [row, &state] { row->setContentsMargins(QMargins(1, 0, 1, 1) * state.theme().gap()); };
  QObject::connect(&state, &ViewState::look_changed, strip, set_margins);
  set_margins();
  return strip;
}

}  // namespace

void MainWindow::add_part(Place place, const QString& title, QWidget* part, const QKeySequence& key) {
  QAction* const action =
      workspace_->add(place, title, part, place == Place::Centre ? QKeySequence(QString::number(++views_)) : key);
  parts_menu_->addAction(action);
  addAction(action);
}

void MainWindow::add_parts() {
  auto* const cluster = new ClusterView(state());
  auto* const timeline = new TimelineView(state());
  auto* const jobs = new JobsView(state());
  for (QWidget* view : std::initializer_list<QWidget*>{cluster, timeline, jobs}) {
    view->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(view, &QWidget::customContextMenuRequested, this,
            [=, this](QPoint point) { act_menu_->popup(view->mapToGlobal(point)); });
  }
  add_part(Place::Centre, "Cluster", new WithStrip(state(), cluster, new ChartsView(state(), ChartsView::Set::Strip)));
  add_part(Place::Centre, "Timeline", new WithStrip(state(), timeline, queue_strip(state())));
  add_part(Place::Centre, "Charts", new ChartsView(state(), ChartsView::Set::All));
  add_part(Place::Centre, "Jobs", jobs);
  add_part(Place::Centre, "Hardware", new HardwareView(session_));
  auto* const studies = new StudiesView(session_);
  connect(studies, &StudiesView::scene_wanted, documents_, &Documents::open);
  connect(studies, &StudiesView::variant_applied, this, [this] { workspace_->show_part("cluster"); });
  connect(documents_, &Documents::study_opened, this, [this, studies](const QString& file) {
    workspace_->show_part("studies");
    studies->open_study(file);
  });
  add_part(Place::Centre, "Studies", studies);
  add_part(Place::Centre, "Compare",
           new_comparison_view(session_, new ChartsView(state(), ChartsView::Set::Comparison)));
  add_part(Place::Side, "What if",
           new_what_if_panel(session_, {findChild<QAction*>("save-as"), findChild<QAction*>("copy-command")}),
           Qt::Key_E);
  add_part(Place::Side, "Inspector", new Inspector(state(), actions_->on_selection()), Qt::Key_I);
  add_live_mode(*this, *scene_menu_, [this](QWidget* panel) { add_part(Place::Side, "Live", panel); });
  auto* const terminal = new TerminalPanel(session_);
  add_part(Place::Bottom, "Terminal", terminal, Qt::CTRL | Qt::Key_T);
  auto* const lesson = new LessonPanel(session_, *terminal, findChild<QAction*>("projector"));
  add_part(Place::Side, "Lesson", lesson, Qt::Key_L);
  connect(lesson, &LessonPanel::wanted, documents_, &Documents::open);
  connect(lesson, &LessonPanel::started, this, [this] {
    for (const char* panel : {"lesson", "terminal"}) workspace_->show_part(panel);
  });
  workspace_->show_part("cluster");
  workspace_->show_part("inspector");

  auto* const compare = findChild<QAction*>("compare");
  compare->setVisible(false);
  connect(&state(), &ViewState::run_changed, this, [this, compare] {
    compare->setVisible(state().baseline() != nullptr);
    if (!state().baseline() && workspace_->shown_at(Place::Centre) == "compare") workspace_->show_part("cluster");
  });
  // Any other panel is in the middle of something.
  connect(&state(), &ViewState::selected, this, [this] {
    if (const QString side = workspace_->shown_at(Place::Side); side.isEmpty() || side == "what-if")
      workspace_->show_part("inspector");
  });
}

void MainWindow::add_view_tools() {
  notes_ = new_tool_button("notes", "Notes on this run");
  notes_->hide();
  connect(notes_, &QToolButton::clicked, this, &MainWindow::show_notes);
  workspace_->add_tool(notes_);

  auto* const colours = new QMenu(this);
  for (std::size_t by = 0; by < colour_by_names.size(); ++by)
    colours->addAction("By " + to_qt(colour_by_names.at(by)), this,
                       [this, by] { state().colour_by(static_cast<ColourBy>(by)); });
  auto* const classes = new QMenu(this);
  for (std::size_t by = 0; by < classifiers.size(); ++by) {
    classes->addAction("By " + to_qt(classifiers.at(by).words), this, [this, by] {
      for (ChartsView* charts : findChildren<ChartsView*>()) charts->class_waits_by(by);
    });
  }
  QToolButton* const colour = new_tool_button("colour", "Colour", colours);
  QToolButton* const waits = new_tool_button("waits-by", "Waits", classes);
  workspace_->add_tool(colour);
  workspace_->add_tool(waits);
  const auto show_tools = [=, this] {
    const QString view = workspace_->shown_at(Place::Centre);
    colour->setVisible(view == "cluster" || view == "timeline");
    waits->setVisible(view == "charts" || view == "compare");
  };
  connect(workspace_, &Workspace::view_changed, this, show_tools);
  show_tools();
}

}  // namespace twinrack::gui
