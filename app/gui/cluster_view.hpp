#pragma once

#include <QPixmap>
#include <QWidget>
#include <optional>
#include <string>

#include "app/gui/picture.hpp"
#include "app/gui/view_state.hpp"

namespace twinrack::gui {

/// Users, login node, queue and nodes, with jobs moving between them. Pointing describes, and a click selects a job.
class ClusterView : public QWidget {
  Q_OBJECT

public:
  explicit ClusterView(ViewState& state);

  /// What is shown now. Only while a run is open.
  Picture picture();
  /// What the note beside the pointer says; empty if there is none.
  QString hover_text();

protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

private:
  void forget_frame();
  void forget_layout();
  void paint_scenery_once();
  void paint_hover_note(Canvas& canvas);

  ViewState& state_;
  std::optional<ClusterLayout> layout_;
  std::optional<ClusterFrame> frame_;
  QPixmap scenery_;
  TextCache text_cache_;
  std::optional<QPointF> pointer_;
};

}  // namespace twinrack::gui
