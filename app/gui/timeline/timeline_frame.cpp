#include <algorithm>
#include <cmath>

#include "app/gui/charts/chart.hpp"
#include "app/gui/timeline/timeline_view.hpp"

namespace twinrack::gui {
namespace {

void paint_ruler(Canvas& canvas, const Run& run, const TimelineWindow& window) {
  const double em = canvas.em;
  const QRectF& plot = window.plot;
  const Axis axis = time_axis(run.calendar, window.range, plot.width() / (7 * em));
  for (const Axis::Tick& tick : axis.ticks) {
    const double x = std::round(plot.left() + plot.width() * axis.part(tick.at));
    canvas.fillRect(QRectF(x, plot.top() - 1.3 * em, 1, 1.3 * em), canvas.theme.line);
    canvas.label_if_it_fits({QPointF(x + 0.3 * em, plot.top() - 1.5 * em), plot.topRight()}, tick.label,
                            TextStyle::Small, canvas.theme.muted);
  }
}

void paint_node_names(Canvas& canvas, const Cluster& cluster, const TimelineWindow& window, double left) {
  const double em = canvas.em;
  const auto stride = static_cast<int>(std::ceil(1.05 * em / window.row_height()));
  const int step = stride > 1 ? 2 * stride : 1;
  for (int node = static_cast<int>(window.first_row) / step * step; node < std::ssize(cluster.nodes); node += step) {
    const QRectF row = window.rect(window.range, node, node + 1) & window.plot;
    if (node > window.first_row + window.rows) break;
    if (row.height() < std::min(em, 0.9 * window.row_height())) continue;
    const double y = std::clamp(row.center().y(), window.plot.top() + em / 2,
                                std::max(window.plot.top() + em / 2, window.plot.bottom() - em / 2));
    canvas.label({QPointF(left, y - em), QPointF(window.plot.left() - 0.4 * em, y + em)}, cluster.nodes[node].name,
                 TextStyle::Small, canvas.theme.muted, Qt::AlignRight);
  }
}

void paint_timeline_key(Canvas& canvas, const ViewState& state, QRectF rest) {
  const Theme& theme = canvas.theme;
  const double em = canvas.em;
  const Run& run = state.run()->run();
  const auto entry = [&](std::string_view text, auto paint_sample) {
    const double width = std::min(canvas.width_of(text, TextStyle::Small) + 1, 9 * em);
    if (1.5 * em + width > rest.width()) return;
    paint_sample(QRectF(rest.left(), rest.center().y() - 0.5 * em, 1.1 * em, em).toRect());
    canvas.label({rest.left() + 1.4 * em, rest.top(), width, rest.height()}, text, TextStyle::Small, theme.muted);
    rest.setLeft(rest.left() + width + 2.2 * em);
  };
  const auto closure = [&](std::string_view text, const QColor& colour) {
    entry(text, [&](const QRectF& sample) { paint_closure(canvas, sample, colour, ""); });
  };
  if (run.policy != Policy::Fcfs)
    entry("backfill's plan", [&](const QRectF& sample) { paint_plan(canvas, sample, theme.owners[0], ""); });
  if (!run.history.reservations.empty()) closure("reserved", theme.reserved);
  if (std::ranges::count(run.history.outages, NodeHealth::Down, &Outage::health) > 0) closure("down", theme.down);
  if (std::ranges::count(run.history.outages, NodeHealth::Drained, &Outage::health) > 0)
    closure("drained", theme.drained);
  const Owners& owners = state.owners();
  for (int slot = 0; slot < std::ssize(owners.labels()); ++slot)
    entry(owners.labels()[slot], [&](const QRectF& sample) { canvas.fillRect(sample, theme.colour_of(owners, slot)); });
}

}  // namespace

void paint_plan(Canvas& canvas, const QRectF& rect, const QColor& colour, std::string_view words) {
  QColor ground = canvas.theme.card;
  ground.setAlphaF(0.93F);
  const QRect box = rect.toRect();
  const int edge = std::min(box.width(), box.height()) > 8 ? 2 : 1;
  canvas.fillRect(box, ground);
  for (const QRect& side :
       {QRect(box.left(), box.top(), box.width(), edge), QRect(box.left(), box.bottom() - edge + 1, box.width(), edge),
        QRect(box.left(), box.top(), edge, box.height()), QRect(box.right() - edge + 1, box.top(), edge, box.height())})
    canvas.fillRect(side, colour);
  if (box.width() > 2 * canvas.em)
    canvas.label_if_it_fits(rect.adjusted(3, 0, -3, 0), words, TextStyle::Small, canvas.theme.text, Qt::AlignHCenter);
}

void paint_timeline_frame(Canvas& canvas, const ViewState& state, const TimelineWindow& window, const QRectF& card) {
  const Run& run = state.run()->run();
  const double left = card.left() + 0.7 * canvas.em;
  canvas.card(card);
  canvas.label({QPointF(left, card.top() + 0.3 * canvas.em), window.plot.topLeft()}, "Nodes", TextStyle::Strong,
               canvas.theme.text);
  paint_ruler(canvas, run, window);
  paint_node_names(canvas, run.cluster, window, left - 0.4 * canvas.em);
  paint_timeline_key(canvas, state, {QPointF(left, window.plot.bottom()), card.bottomRight()});
}

}  // namespace twinrack::gui
