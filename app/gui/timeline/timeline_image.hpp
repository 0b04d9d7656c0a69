#pragma once

#include <QImage>

#include "app/gui/core/canvas.hpp"
#include "app/gui/timeline/lanes.hpp"

namespace twinrack::gui {

/// A part of nodes against time, laid over a rectangle.
struct TimelineWindow {
  Interval range;
  double first_row = 0, rows = 1;
  QRectF plot;

  double row_height() const { return plot.height() / rows; }
  Seconds moment_at(double x) const {
    return range.from + (range.to - range.from) * ((x - plot.left()) / plot.width());
  }
  double row_at(double y) const { return first_row + (y - plot.top()) / row_height(); }
  QRectF rect(Interval when, double top_row, double bottom_row) const;
  /// The same, cut to a little more than the plot.
  QRectF visible_rect(Interval when, double top_row, double bottom_row) const;
};

/// Calls `paint` with each rectangle of the piece that is in sight. Rows too low to tell apart share one, and
/// `cover` is then the part of it that the piece fills.
void for_each_rect(const TimelineWindow& window, const Lanes::Piece& piece, Interval when,
                   const std::function<void(const QRectF& rect, float cover)>& paint);

/// Jobs, outages and reservations. Each pixel is the mean of all that lies in it, so no job is too small to count. It
/// may take a tenth of a second, and can run on any thread.
QImage render_timeline(const Lanes& lanes, TimelineWindow window, double pixel_ratio, const Theme& theme, ColourBy by);

/// How an outage or a reservation looks.
void paint_closure(Canvas& canvas, const QRectF& rect, const QColor& colour, std::string_view words);

}  // namespace twinrack::gui
