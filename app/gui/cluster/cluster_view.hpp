#pragma once

#include <QPixmap>
#include <optional>

#include "app/gui/cluster/picture.hpp"
#include "app/gui/core/background.hpp"
#include "app/gui/core/pointer_view.hpp"
#include "app/gui/core/view_state.hpp"

namespace twinrack::gui {

/// Users, login node, queue and nodes, with jobs moving between them. Pointing describes, a click selects, the wheel
/// zooms and a drag pans.
class ClusterView : public PointerView {
  Q_OBJECT

public:
  explicit ClusterView(ViewState& state);

  /// What is shown now. Only while a run is open.
  Picture picture();
  /// What the note beside the pointer says; empty if there is none.
  QString hover_text();

  /// About the selected node, or else the pointer or the middle. Above 1 is closer.
  void zoom(double factor);
  void pan(double part);
  void show_all() { aim({}); }

protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void clicked(QPointF point, Qt::MouseButton button) override;
  void dragged(QPointF start, QPointF from, QPointF to) override;
  void wheeled(double factor, QPointF point, Qt::KeyboardModifiers keys) override;

private:
  void outdate_frame();
  void forget_frame();
  void forget_layout();
  void renew_frame(Seconds pace);
  void aim(Camera camera);
  void paint_scenery_once();

  ViewState& state_;
  Theme theme_;  ///< The window's, but smaller where panels leave little room.
  Camera camera_;
  std::optional<ClusterLayout> layout_;
  std::optional<ClusterFrame> frame_;
  bool frame_is_stale_ = true;
  int frames_made_here_ = 0;  ///< Tells a frame from another thread that has been overtaken.
  LatestTask frame_task_;
  QPixmap scenery_;
  TextCache text_cache_;
};

}  // namespace twinrack::gui
