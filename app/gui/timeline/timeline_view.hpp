#pragma once

#include "app/gui/core/background.hpp"
#include "app/gui/core/pointer_view.hpp"
#include "app/gui/core/view_state.hpp"
#include "app/gui/timeline/timeline_image.hpp"
#include "model/scheduler/promise.hpp"

namespace twinrack::gui {

/// Nodes against time. The picture is rendered on another thread, and until it comes the last one is stretched into
/// place. A frame adds only the clock, the selection and backfill's plans.
class TimelineView : public PointerView {
  Q_OBJECT

public:
  /// In em: the room for the nodes' names.
  static constexpr double left_margin = 6;

  explicit TimelineView(ViewState& state);

  TimelineWindow visible_part() const;
  /// What the note beside the pointer says; empty if there is none.
  QString hover_text() const;
  /// Above 1 shows fewer nodes.
  void zoom_rows(double factor, std::optional<double> about_row = {});
  void show_all_rows();

protected:
  void paintEvent(QPaintEvent* event) override;
  void pointed(std::optional<QPointF> point) override;
  void clicked(QPointF point, Qt::MouseButton button) override;
  void dragged(QPointF start, QPointF from, QPointF to) override;
  void wheeled(double factor, QPointF point, Qt::KeyboardModifiers keys) override;

private:
  struct Rendered {
    std::shared_ptr<const Lanes> lanes;
    TimelineWindow window;
    QImage image;
  };

  void set_rows(double first, double count);
  void ask_for_picture();
  void ask_for_plans();
  bool has_lanes() const { return rendered_.lanes && rendered_.lanes->run() == state_.run(); }
  std::optional<NodeId> node_at(QPointF point) const;
  AttemptId job_at(QPointF point) const;
  const Promise* plan_at(QPointF point) const;
  void paint_plans(Canvas& canvas) const;
  void paint_selection(Canvas& canvas) const;

  ViewState& state_;
  double first_row_ = 0, rows_ = 0;  ///< No rows stands for all.
  Rendered rendered_;
  std::vector<Promise> plans_;
  bool picture_is_stale_ = true, plans_are_stale_ = true;
  QPixmap frame_;  ///< The card, the ruler, the names and the key.
  LatestTask picture_task_, plans_task_;
  TextCache text_cache_;
};

/// All that lies around the plot.
void paint_timeline_frame(Canvas& canvas, const ViewState& state, const TimelineWindow& window, const QRectF& card);
void paint_plan(Canvas& canvas, const QRectF& rect, const QColor& colour, std::string_view words);

}  // namespace twinrack::gui
