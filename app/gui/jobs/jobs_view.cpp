#include "app/gui/jobs/jobs_view.hpp"

#include <QAbstractItemDelegate>
#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTableView>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/descriptions.hpp"
#include "app/gui/core/widgets.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {
namespace {

/// Qt's own delegate shapes every cell's text anew, which takes two frames for a screenful.
class CellPainter : public QAbstractItemDelegate {
public:
  CellPainter(const ViewState& state, JobsModel* model) : QAbstractItemDelegate(model), state_(state), model_(model) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const Theme& theme = state_.theme();
    const bool selected = option.state.testFlag(QStyle::State_Selected);
    painter->fillRect(option.rect, selected               ? mixed(theme.card, theme.accent, 0.25)
                                   : index.row() % 2 == 0 ? theme.card
                                                          : theme.node);
    if (const AttemptId id = model_->attempt_in(index.row()); index.column() == JobsModel::Id && id != no_attempt) {
      painter->fillRect(QRect(option.rect.topLeft(), QSize(theme.em / 4, option.rect.height() - 1)),
                        theme.colour_of(state_.owners(), state_.owners().slot_of(id)));
    }
    const QRect room = option.rect.adjusted(theme.em / 2, 0, -theme.em / 3, 0);
    if (font_.pixelSize() != theme.font(TextStyle::Small).pixelSize()) font_ = theme.font(TextStyle::Small);
    const QStaticText text = cache_.line(index.data().toString().left(200), font_, room.width());
    const bool at_right = (index.data(Qt::TextAlignmentRole).toInt() & Qt::AlignRight) != 0;
    painter->setFont(font_);
    painter->setPen(theme.text);
    painter->drawStaticText(at_right ? room.right() - qRound(text.size().width()) : room.left(),
                            room.center().y() - qRound(text.size().height() / 2), text);
  }
  QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override { return {}; }

private:
  const ViewState& state_;
  JobsModel* model_;
  mutable TextCache cache_;
  mutable QFont font_;
};

}  // namespace

JobsView::JobsView(ViewState& state)
    : state_(state),
      model_(new JobsModel(state)),
      table_(new QTableView),
      filter_(new QLineEdit),
      count_(with_role(new_label("job-count"), "quiet")) {
  model_->setParent(this);
  filter_->setObjectName("filter");
  filter_->setAccessibleName("Filter the jobs");
  filter_->setPlaceholderText("Filter by id, name, user, account, partition, outcome or reason");
  auto* const scope = new QComboBox;
  scope->setObjectName("scope");
  scope->setAccessibleName("Which jobs");
  scope->addItems({"All jobs", "Pending now", "Running now"});
  const auto apply_filter = [this, scope] {
    model_->filter(filter_->text(), static_cast<JobsModel::Scope>(scope->currentIndex()));
  };
  connect(filter_, &QLineEdit::textChanged, this, apply_filter);
  connect(scope, &QComboBox::currentIndexChanged, this, apply_filter);

  table_->setObjectName("jobs");
  table_->setAccessibleName("Jobs");
  table_->setModel(model_);
  table_->setItemDelegate(new CellPainter(state, model_));
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setShowGrid(false);
  table_->setTabKeyNavigation(false);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  table_->verticalHeader()->setMinimumSectionSize(1);
  table_->horizontalHeader()->setHighlightSections(false);
  table_->horizontalHeader()->setMinimumSectionSize(1);
  table_->horizontalHeader()->setSortIndicator(JobsModel::Submitted, Qt::AscendingOrder);
  table_->setSortingEnabled(true);
  table_->viewport()->installEventFilter(this);

  auto* const column = new QVBoxLayout(this);
  auto* const row = new QHBoxLayout;
  row->addWidget(filter_, 1);
  row->addWidget(scope);
  row->addWidget(count_);
  column->addLayout(row);
  column->addWidget(table_, 1);

  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& rows) {
    if (!following_state_ && !rows.empty()) state_.select_job(model_->attempt_in(rows.front().top()));
  });
  connect(table_, &QTableView::activated, this, [this](const QModelIndex& index) {
    if (const AttemptId id = model_->attempt_in(index.row()); id != no_attempt)
      state_.seek(state_.playback()->attempt(id).submit);
  });
  connect(model_, &JobsModel::modelReset, this, [this] {
    count_->setText(
        to_qt(grouped(model_->rowCount()) + " of " + counted(std::ssize(state_.run()->run().history.attempts), "row")));
    show_selection();
  });
  const Throttle follow_clock(this, 200, [this] {
    if (!isVisible()) return;
    model_->refresh();
    table_->viewport()->update(table_->columnViewportPosition(JobsModel::Now), 0, table_->columnWidth(JobsModel::Now),
                               table_->height());
  });
  connect(&state, &ViewState::time_changed, this, [follow_clock] { follow_clock.start(); });
  connect(&state, &ViewState::run_changed, this, [this] {
    if (isVisible()) model_->refresh();
  });
  connect(&state, &ViewState::selection_changed, this, &JobsView::show_selection);
  connect(&state, &ViewState::look_changed, this, &JobsView::show_look);
  show_look();
}

void JobsView::focus_filter() {
  filter_->setFocus();
  filter_->selectAll();
}

void JobsView::show_look() {
  const int gap = state_.theme().gap();
  layout()->setContentsMargins(gap, gap, gap, gap);
  layout()->setSpacing(gap);
  table_->verticalHeader()->setDefaultSectionSize(state_.theme().em * 7 / 4);
  table_->viewport()->update();
}

void JobsView::show_selection() {
  const int row = isVisible() ? model_->row_of(state_.selected_job()) : -1;
  const QScopedValueRollback following(following_state_, true);
  if (row < 0) return table_->selectionModel()->clear();
  table_->selectionModel()->setCurrentIndex(model_->index(row, 0),
                                            QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void JobsView::showEvent(QShowEvent* /*event*/) {
  model_->refresh();
  show_selection();
}

bool JobsView::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::Resize) return false;
  double part = 0;
  int left = 0;
  for (int column = 0; column < JobsModel::ColumnCount; ++column) {
    part += JobsModel::width_of(column);
    const int right = qRound(part * table_->viewport()->width());
    table_->setColumnWidth(column, right - std::exchange(left, right));
  }
  return false;
}

}  // namespace twinrack::gui
