#pragma once

#include <QWidget>
#include <optional>

namespace twinrack::gui {

/// A painted view that tells a click from a drag, and knows where the pointer is.
class PointerView : public QWidget {
public:
  PointerView();

protected:
  /// Nothing while the pointer is elsewhere, or drags.
  std::optional<QPointF> pointer() const { return dragging_ ? std::nullopt : pointer_; }

  virtual void pointed(std::optional<QPointF> /*point*/) { update(); }
  /// With either button. A right click then goes on to the window's context menu.
  virtual void clicked(QPointF /*point*/, Qt::MouseButton /*button*/) {}
  virtual void dragged(QPointF /*start*/, QPointF /*from*/, QPointF /*to*/) {}
  /// `factor` is above 1 for a turn away from the user.
  virtual void wheeled(double /*factor*/, QPointF /*point*/, Qt::KeyboardModifiers /*keys*/) {}

private:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void leaveEvent(QEvent* event) override;

  std::optional<QPointF> pointer_, pressed_;
  bool dragging_ = false;
};

}  // namespace twinrack::gui
