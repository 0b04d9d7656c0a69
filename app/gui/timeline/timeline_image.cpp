#include "app/gui/timeline/timeline_image.hpp"

#include <algorithm>
#include <cmath>

namespace twinrack::gui {
namespace {

/// Adds up colours by the area that they cover in each pixel.
class Coverage {
public:
  explicit Coverage(QSize size) : size_(size), sums_(static_cast<std::size_t>(size.width()) * size.height()) {}

  void add(QRectF rect, const QColor& colour, float cover) {
    rect &= QRectF({}, size_);
    const QRect pixels = rect.toAlignedRect();
    const Sum paint{static_cast<float>(colour.red()), static_cast<float>(colour.green()),
                    static_cast<float>(colour.blue()), 1};
    const auto part = [](int pixel, double from, double to) {
      return static_cast<float>(std::min(pixel + 1.0, to) - std::max<double>(pixel, from));
    };
    for (int y = pixels.top(); y <= pixels.bottom(); ++y) {
      const float down = cover * part(y, rect.top(), rect.bottom());
      Sum* const line = &sums_[static_cast<std::size_t>(y) * size_.width()];
      for (int x = pixels.left(); x <= pixels.right(); ++x) {
        const float area = down * part(x, rect.left(), rect.right());
        for (std::size_t channel = 0; channel < paint.size(); ++channel) line[x][channel] += paint[channel] * area;
      }
    }
  }

  QImage over(const QColor& ground) const {
    QImage image(size_, QImage::Format_RGB32);
    const std::array<float, 3> free{static_cast<float>(ground.red()), static_cast<float>(ground.green()),
                                    static_cast<float>(ground.blue())};
    auto* pixel = reinterpret_cast<QRgb*>(image.bits());
    for (const Sum& sum : sums_) {
      const float rest = std::max(0.F, 1 - sum[3]);
      const float scale = 1 / (sum[3] + rest);
      const auto channel = [&](std::size_t i) { return qRound((sum[i] + free[i] * rest) * scale); };
      *pixel++ = qRgb(channel(0), channel(1), channel(2));
    }
    return image;
  }

private:
  using Sum = std::array<float, 4>;  ///< Red, green, blue and the area.

  QSize size_;
  std::vector<Sum> sums_;
};

/// Sharp edges and a seam to the neighbours, where there is room.
QRectF with_seams(QRectF rect) {
  if (rect.width() >= 5)
    rect = {QPointF(std::round(rect.left()), rect.top()), QPointF(std::round(rect.right()) - 1, rect.bottom())};
  if (rect.height() >= 5)
    rect = {QPointF(rect.left(), std::round(rect.top())), QPointF(rect.right(), std::round(rect.bottom()) - 1)};
  return rect;
}

/// The times at which the job had its cores: it gives them up while it is suspended.
void for_each_spell(const Playback& playback, AttemptId id, auto visit) {
  const Attempt& job = playback.attempt(id);
  Seconds from = job.start;
  if (!playback.run().history.interruptions.empty()) {
    for (const Interruption& stop : playback.interruptions_of(id)) {
      if (stop.suspended) visit(Interval{std::exchange(from, stop.when.to), stop.when.from});
    }
  }
  if (from < job.end) visit(Interval{from, job.end});
}

void paint_closures(Canvas& canvas, const TimelineWindow& window, const History& history) {
  const Theme& theme = canvas.theme;
  for (const Outage& outage : history.outages) {
    if (!outage.when.overlaps(window.range)) continue;
    const bool down = outage.health == NodeHealth::Down;
    paint_closure(canvas, window.visible_rect(outage.when, outage.node, outage.node + 1),
                  down ? theme.down : theme.drained,
                  std::string(down ? "down" : "drained") + (outage.reason.empty() ? "" : ": ") + outage.reason.str());
  }
  for (const Reservation& reservation : history.reservations) {
    if (!reservation.when.overlaps(window.range)) continue;
    for (auto first = reservation.nodes.begin(); first != reservation.nodes.end();) {
      auto last = first;
      while (last + 1 != reservation.nodes.end() && last[1] == last[0] + 1) ++last;
      paint_closure(canvas, window.visible_rect(reservation.when, *first, *last + 1), theme.reserved,
                    reservation.name.str());
      first = last + 1;
    }
  }
}

}  // namespace

QRectF TimelineWindow::rect(Interval when, double top_row, double bottom_row) const {
  const auto corner = [&](Seconds moment, double row) {
    return plot.topLeft() +
           QPointF(plot.width() * ((moment - range.from) / (range.to - range.from)), (row - first_row) * row_height());
  };
  return {corner(when.from, top_row), corner(when.to, bottom_row)};
}

QRectF TimelineWindow::visible_rect(Interval when, double top_row, double bottom_row) const {
  const Seconds width = range.to - range.from;
  return rect({std::max(when.from, range.from - width), std::min(when.to, range.to + width)}, top_row, bottom_row) &
         plot.adjusted(-3, -3, 3, 3);
}

void for_each_rect(const TimelineWindow& window, const Lanes::Piece& piece, Interval when,
                   const std::function<void(const QRectF& rect, float cover)>& paint) {
  const int first = std::max(piece.first_node, static_cast<int>(window.first_row));
  const int end =
      std::min(piece.first_node + piece.node_count, static_cast<int>(std::ceil(window.first_row + window.rows)));
  const float cover = piece.bottom - piece.top;
  if (first >= end || !when.overlaps(window.range)) return;
  if (cover == 1 || window.row_height() < 2) return paint(window.visible_rect(when, first, end), cover);
  for (int node = first; node < end; ++node)
    paint(window.visible_rect(when, node + double{piece.top}, node + double{piece.bottom}), 1);
}

void paint_closure(Canvas& canvas, const QRectF& rect, const QColor& colour, std::string_view words) {
  if (rect.isEmpty()) return;
  QColor tint = colour;
  const bool is_tiny = std::min(rect.width(), rect.height()) < 4;
  tint.setAlphaF(is_tiny ? 1 : 0.18F);
  canvas.fillRect(rect, tint);
  if (is_tiny) return;
  canvas.fillRect(rect.toRect(), QBrush(colour, Qt::BDiagPattern));
  canvas.rounded(rect.toRect(), 0, Qt::NoBrush, QPen(colour));
  QRectF tag(0, 0, canvas.width_of(words, TextStyle::SmallStrong) + 0.6 * canvas.em, 1.1 * canvas.em);
  if (words.empty() || tag.width() + 4 > rect.width() || tag.height() > rect.height()) return;
  tag.moveCenter(rect.center());
  canvas.rounded(tag, 0.2 * canvas.em, canvas.theme.card);
  canvas.label(tag, words, TextStyle::SmallStrong, colour, Qt::AlignHCenter);
}

QImage render_timeline(const Lanes& lanes, TimelineWindow window, double pixel_ratio, const Theme& theme, ColourBy by) {
  const RunData& data = *lanes.run();
  const Owners& owners = data.owners(by);
  window.plot.moveTopLeft({});
  TimelineWindow in_pixels = window;
  in_pixels.plot.setSize((window.plot.size() * pixel_ratio).toSize());
  Coverage coverage(in_pixels.plot.size().toSize());
  std::vector<std::pair<QRectF, AttemptId>> labels;
  for (const AttemptId id : data.playback.allocated_during(window.range)) {
    const QColor& colour = theme.colour_of(owners, owners.slot_of(id));
    const std::function<void(const QRectF&, float)> add = [&](const QRectF& rect, float cover) {
      coverage.add(cover == 1 ? with_seams(rect) : rect, colour, cover);
      const QRectF room(rect.topLeft() / pixel_ratio, rect.size() / pixel_ratio);
      if (cover == 1 && room.width() > 2 * theme.em && room.height() >= theme.em) labels.emplace_back(room, id);
    };
    for_each_spell(data.playback, id, [&](Interval when) {
      for (const Lanes::Piece& piece : lanes.pieces_of(id)) for_each_rect(in_pixels, piece, when, add);
    });
  }

  QImage image = coverage.over(mixed(theme.node, theme.empty, 0.3));
  image.setDevicePixelRatio(pixel_ratio);
  TextCache cache;
  Canvas canvas(&image, theme, cache);
  for (const auto& [room, id] : labels) {
    const Attempt& job = data.playback.attempt(id);
    const QColor ink = ink_on(theme.colour_of(owners, owners.slot_of(id)));
    const auto label = [&, inner = room.adjusted(2, 0, -3, 0)](const std::string& text) {
      return canvas.label_if_it_fits(inner, text, TextStyle::Small, ink, Qt::AlignHCenter) > 0;
    };
    if (!label(to_string(job.id) + ' ' + job.name.str())) label(to_string(job.id));
  }
  paint_closures(canvas, window, data.run().history);
  canvas.end();
  return image;
}

}  // namespace twinrack::gui
