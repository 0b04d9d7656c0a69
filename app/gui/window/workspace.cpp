#include "app/gui/window/workspace.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>
#include <algorithm>

#include "app/gui/core/widgets.hpp"

namespace twinrack::gui {
namespace {

constexpr std::array place_names{"centre", "side", "bottom"};

}  // namespace

Workspace::Workspace(ViewState& state)
    : state_(state),
      across_(new QSplitter(Qt::Horizontal)),
      down_(new QSplitter(Qt::Vertical)),
      tabs_(new QHBoxLayout),
      tools_(new QHBoxLayout),
      toggles_(new QHBoxLayout) {
  for (std::size_t place = 0; place < stacks_.size(); ++place) {
    QStackedWidget* const stack = stacks_.at(place) = new QStackedWidget;
    stack->setObjectName(place_names.at(place));
    // Or the largest page would set the least size of the window.
    stack->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    stack->setMinimumSize(80, 60);
  }
  down_->addWidget(stack_at(Place::Centre));
  down_->addWidget(stack_at(Place::Bottom));
  across_->addWidget(down_);
  across_->addWidget(stack_at(Place::Side));
  stack_at(Place::Side)->hide();
  stack_at(Place::Bottom)->hide();
  for (QSplitter* splitter : {across_, down_}) {
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    splitter->setStretchFactor(0, 1);
  }
  connect(across_, &QSplitter::splitterMoved, this,
          [this] { side_width_ = 1.0 * across_->sizes().back() / state_.theme().em; });
  connect(down_, &QSplitter::splitterMoved, this,
          [this] { bottom_height_ = 1.0 * down_->sizes().back() / state_.theme().em; });
  connect(&state, &ViewState::look_changed, this, &Workspace::size_panels);

  auto* const bar = new QWidget;
  bar->setObjectName("tabs");
  bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* const row = new QHBoxLayout(bar);
  row->setContentsMargins(8, 0, 8, 1);
  row->setSpacing(2);
  row->addLayout(tabs_);
  row->addStretch();
  row->addLayout(tools_);
  row->addLayout(toggles_);
  auto* const column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(bar);
  column->addWidget(across_, 1);
}

QAction* Workspace::add(Place place, const QString& title, QWidget* part, const QKeySequence& key) {
  const QString name = title.toLower().replace(' ', '-');
  auto* const action = new QAction(title, this);
  action->setObjectName(name);
  action->setShortcut(key);
  action->setCheckable(true);
  action->setToolTip(QString("%1 (%2)").arg(title, key.toString(QKeySequence::NativeText)));
  connect(action, &QAction::triggered, this, [=, this](bool on) {
    show_part(name, on || place == Place::Centre);
    if (part->isVisible()) part->setFocus();
  });
  QToolButton* const button = new_tool_button(name + "-tab", title);
  button->setDefaultAction(action);
  button->setFocusPolicy(Qt::TabFocus);
  if (place == Place::Centre) button->setProperty("role", "tab");
  (place == Place::Centre ? tabs_ : toggles_)->addWidget(button);
  connect(action, &QAction::visibleChanged, button, [=] { button->setVisible(action->isVisible()); });
  stack_at(place)->addWidget(part);
  parts_.push_back({place, part, action});
  return action;
}

void Workspace::add_tool(QWidget* tool) { tools_->addWidget(tool); }

void Workspace::show_part(const QString& name, bool shown) {
  const auto part = std::ranges::find(parts_, name, [](const Part& each) { return each.action->objectName(); });
  if (part == parts_.end() || (!shown && shown_at(part->place) != name)) return;
  for (const Part& each : parts_) {
    if (each.place == part->place) each.action->setChecked(shown && &each == &*part);
  }
  stack_at(part->place)->setCurrentWidget(part->widget);
  stack_at(part->place)->setVisible(shown);
  size_panels();
  if (part->place == Place::Centre) Q_EMIT view_changed();
}

QStringList Workspace::names(bool panels) const {
  QStringList all;
  for (const Part& part : parts_) {
    if ((part.place != Place::Centre) == panels) all << part.action->objectName();
  }
  return all;
}

QString Workspace::shown_at(Place place) const {
  const QStackedWidget* const stack = stack_at(place);
  const auto part = std::ranges::find(parts_, stack->currentWidget(), &Part::widget);
  return part == parts_.end() || (place != Place::Centre && stack->isHidden()) ? QString() : part->action->objectName();
}

QWidget* Workspace::centre() const { return stack_at(Place::Centre); }

void Workspace::resizeEvent(QResizeEvent* /*event*/) { size_panels(); }

void Workspace::size_panels() {
  const int em = state_.theme().em;
  const int side = std::min(qRound(side_width_ * em), width() / 2);
  const int bottom = std::min(qRound(bottom_height_ * em), across_->height() * 2 / 3);
  across_->setSizes({across_->width() - side - 1, side});
  down_->setSizes({across_->height() - bottom - 1, bottom});
}

void Workspace::store(QSettings& settings) const {
  for (const Place place : {Place::Centre, Place::Side, Place::Bottom})
    settings.setValue(place_names.at(static_cast<std::size_t>(place)), shown_at(place));
  settings.setValue("side_width", side_width_);
  settings.setValue("bottom_height", bottom_height_);
}

void Workspace::restore(const QSettings& settings) {
  side_width_ = std::clamp(settings.value("side_width", side_width_).toDouble(), 10.0, 100.0);
  bottom_height_ = std::clamp(settings.value("bottom_height", bottom_height_).toDouble(), 5.0, 100.0);
  for (const Part& part : parts_) {
    const QVariant wanted = settings.value(place_names.at(static_cast<std::size_t>(part.place)));
    const bool is_wanted = wanted == part.action->objectName() && part.action->isVisible();
    if (wanted.isValid() && (is_wanted || part.place != Place::Centre)) show_part(part.action->objectName(), is_wanted);
  }
}

}  // namespace twinrack::gui
