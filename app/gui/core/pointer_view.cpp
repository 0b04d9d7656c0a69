#include "app/gui/core/pointer_view.hpp"

#include <QApplication>
#include <QMouseEvent>
#include <cmath>
#include <utility>

namespace twinrack::gui {

PointerView::PointerView() {
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMouseTracking(true);
  // A click takes the keys back from a form or the terminal.
  setFocusPolicy(Qt::ClickFocus);
}

void PointerView::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) pointer_ = pressed_ = event->position();
  if (event->button() == Qt::RightButton) clicked(event->position(), Qt::RightButton);
}

void PointerView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF point = event->position();
  if (pressed_ && (dragging_ || (point - *pressed_).manhattanLength() >= QApplication::startDragDistance()))
    dragged(*pressed_, std::exchange(dragging_, true) ? pointer_.value_or(point) : *pressed_, point);
  pointer_ = point;
  pointed(pointer());
}

void PointerView::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || !std::exchange(pressed_, std::nullopt)) return;
  if (!std::exchange(dragging_, false)) clicked(event->position(), Qt::LeftButton);
  pointed(pointer());
}

void PointerView::wheelEvent(QWheelEvent* event) {
  constexpr double notch = 120, per_notch = 1.3;
  // With Alt, some systems report the wheel as turning sideways.
  const int turn = event->angleDelta().y() != 0 ? event->angleDelta().y() : event->angleDelta().x();
  wheeled(std::pow(per_notch, turn / notch), event->position(), event->modifiers());
}

void PointerView::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  pointed(std::nullopt);
}

}  // namespace twinrack::gui
