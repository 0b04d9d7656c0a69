#include "app/gui/timeline/timeline_view.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "app/gui/charts/time_chart.hpp"
#include "app/gui/core/descriptions.hpp"
#include "model/analysis/planned_starts.hpp"
#include "model/analysis/wording.hpp"

namespace twinrack::gui {
namespace {

QRectF timeline_card(const QWidget& view, const Theme& theme) {
  return view.rect() - QMargins(1, 1, 1, 1) * theme.gap();
}

}  // namespace

TimelineView::TimelineView(ViewState& state) : state_(state) {
  setAccessibleName("Timeline");
  const auto redraw = [this] {
    picture_is_stale_ = true;
    update();
  };
  connect(&state, &ViewState::opened, this, [this] {
    first_row_ = rows_ = 0;
    rendered_ = {};
  });
  connect(&state, &ViewState::run_changed, this, [this] {
    plans_.clear();
    set_rows(first_row_, rows_);
  });
  connect(&state, &ViewState::range_changed, this, redraw);
  connect(&state, &ViewState::look_changed, this, redraw);
  connect(&state, &ViewState::time_changed, this, [this] {
    plans_are_stale_ = true;
    update();
  });
  for (const auto signal : {&ViewState::selection_changed, &ViewState::hover_changed})
    connect(&state, signal, this, [this] { update(); });
}

TimelineWindow TimelineView::visible_part() const {
  const double em = state_.theme().em;
  const QRectF plot(timeline_card(*this, state_.theme()).adjusted(left_margin * em, 2 * em, -em, -2.1 * em).toRect());
  const auto nodes = static_cast<double>(std::max<std::size_t>(1, state_.run()->run().cluster.nodes.size()));
  return {state_.range(), first_row_, rows_ > 0 ? rows_ : nodes, plot};
}

void TimelineView::set_rows(double first, double count) {
  const auto nodes = static_cast<double>(state_.run()->run().cluster.nodes.size());
  rows_ = count <= 0 || count >= nodes ? 0 : std::max(1.0, count);
  first_row_ = rows_ == 0 ? 0 : std::clamp(first, 0.0, nodes - rows_);
  picture_is_stale_ = true;
  update();
}

void TimelineView::zoom_rows(double factor, std::optional<double> about_row) {
  if (!state_.run()) return;
  const TimelineWindow part = visible_part();
  const double about = about_row.value_or(part.first_row + part.rows / 2);
  factor = std::min(factor, part.rows);
  set_rows(about - (about - part.first_row) / factor, part.rows / factor);
}

void TimelineView::show_all_rows() {
  if (state_.run()) set_rows(0, 0);
}

void TimelineView::ask_for_picture() {
  picture_task_.start(
      [run = state_.run(), known = has_lanes() ? rendered_.lanes : nullptr, part = visible_part(),
       ratio = devicePixelRatio(), theme = state_.theme(), by = state_.owners().by()] {
        const std::shared_ptr<const Lanes> lanes = known ? known : std::make_shared<const Lanes>(run);
        return Rendered{lanes, part, render_timeline(*lanes, part, ratio, theme, by)};
      },
      [this](Rendered rendered) {
        if (rendered.lanes->run() != state_.run()) return;
        rendered_ = std::move(rendered);
        update();
      });
}

void TimelineView::ask_for_plans() {
  plans_task_.start(
      [run = state_.run(), now = state_.now()] { return std::pair(run, planned_starts(run->playback, now)); },
      [this](std::pair<SharedRun, std::vector<Promise>> planned) {
        if (planned.first != state_.run()) return;
        plans_ = std::move(planned.second);
        // While playing, the next frame is on its way.
        if (!state_.playing()) update();
      });
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
  if (!state_.run()) return;
  const Theme& theme = state_.theme();
  const TimelineWindow part = visible_part();
  if (part.plot.isEmpty()) return;
  if (const QSize pixels = size() * devicePixelRatio();
      std::exchange(picture_is_stale_, false) || frame_.size() != pixels) {
    ask_for_picture();
    if (frame_.size() != pixels) frame_ = QPixmap(pixels);
    frame_.setDevicePixelRatio(devicePixelRatio());
    frame_.fill(theme.page);
    Canvas canvas(&frame_, theme, text_cache_);
    paint_timeline_frame(canvas, state_, part, timeline_card(*this, theme));
  }
  if (std::exchange(plans_are_stale_, false)) ask_for_plans();

  Canvas canvas(this, theme, text_cache_);
  canvas.drawPixmap(0, 0, frame_);
  canvas.setClipRect(part.plot.toRect());
  canvas.setRenderHint(QPainter::Antialiasing, false);
  if (rendered_.image.isNull()) {
    canvas.label(part.plot, "Drawing…", TextStyle::Body, theme.muted, Qt::AlignHCenter);
  } else {
    const TimelineWindow& old = rendered_.window;
    const QRectF place = part.rect(old.range, old.first_row, old.first_row + old.rows);
    const QRectF seen = place & part.plot;
    const QTransform to_pixels =
        QTransform::fromTranslate(-place.left(), -place.top()) *
        QTransform::fromScale(rendered_.image.width() / place.width(), rendered_.image.height() / place.height());
    if (!seen.isEmpty()) canvas.drawImage(QRectF(seen.toRect()), rendered_.image, to_pixels.mapRect(seen));
  }
  paint_time_marks(canvas, state_, part.plot, 0.55F);
  paint_plans(canvas);
  paint_selection(canvas);
  canvas.setClipping(false);
  canvas.setRenderHint(QPainter::Antialiasing);
  canvas.note(hover_text(), pointer().value_or(QPointF()), size());
}

void TimelineView::paint_plans(Canvas& canvas) const {
  const TimelineWindow part = visible_part();
  const Owners& owners = state_.owners();
  int room = 3'000;
  for (const Promise& plan : plans_) {
    if (!plan.when.overlaps(part.range)) continue;
    const std::string id = to_string(state_.playback()->attempt(plan.attempt).id);
    for (const Share& share : plan.shares) {
      QRectF rect = part.visible_rect({std::max(plan.when.from, state_.now()), std::max(plan.when.to, state_.now())},
                                      share.first_node, share.first_node + share.node_count);
      if (rect.isEmpty()) continue;
      if (--room == 0) return;
      rect.setSize(rect.size().expandedTo({1, 1}));
      paint_plan(canvas, rect, canvas.theme.colour_of(owners, owners.slot_of(plan.attempt)), id);
    }
  }
}

void TimelineView::paint_selection(Canvas& canvas) const {
  const TimelineWindow part = visible_part();
  canvas.setPen(QPen(canvas.theme.text, 2));
  canvas.setBrush(Qt::NoBrush);
  if (const auto node = state_.selected_node()) canvas.drawRect(part.rect(part.range, *node, *node + 1));
  const AttemptId id = state_.selected_job();
  if (id == no_attempt || !has_lanes()) return;
  const Attempt& job = state_.playback()->attempt(id);
  for (const Lanes::Piece& piece : rendered_.lanes->pieces_of(id))
    for_each_rect(part, piece, {job.start, job.end},
                  [&](const QRectF& rect, float /*cover*/) { canvas.drawRect(rect); });
}

std::optional<NodeId> TimelineView::node_at(QPointF point) const {
  const TimelineWindow part = visible_part();
  const auto node = static_cast<NodeId>(part.row_at(point.y()));
  const bool is_in_rows = point.y() >= part.plot.top() && point.y() < part.plot.bottom();
  return is_in_rows && node < std::ssize(state_.run()->run().cluster.nodes) ? std::optional(node) : std::nullopt;
}

const Promise* TimelineView::plan_at(QPointF point) const {
  const TimelineWindow part = visible_part();
  for (const Promise& plan : plans_) {
    for (const Share& share : plan.shares) {
      if (part.visible_rect(plan.when, share.first_node, share.first_node + share.node_count).contains(point))
        return &plan;
    }
  }
  return nullptr;
}

AttemptId TimelineView::job_at(QPointF point) const {
  const TimelineWindow part = visible_part();
  const std::optional<NodeId> node = node_at(point);
  if (!node || !part.plot.contains(point) || !has_lanes()) return no_attempt;
  if (const Promise* plan = plan_at(point)) return plan->attempt;
  const double within = part.row_at(point.y()) - *node;
  const Seconds moment = part.moment_at(point.x());
  for (const AttemptId id : jobs_on(*state_.playback(), *node, moment)) {
    for (const Lanes::Piece& piece : rendered_.lanes->pieces_of(id)) {
      const bool has_node = piece.first_node <= *node && *node < piece.first_node + piece.node_count;
      if (has_node && piece.top <= within && within < piece.bottom && !state_.playback()->is_suspended(id, moment))
        return id;
    }
  }
  return no_attempt;
}

QString TimelineView::hover_text() const {
  const TimelineWindow part = visible_part();
  if (!pointer() || !part.plot.contains(*pointer())) return {};
  const RunData& shown = *state_.run();
  if (const Promise* plan = plan_at(*pointer())) {
    return to_qt(fmt::format("Planned for {}, if jobs use their whole limits\n\n{}",
                             clock_text(shown.run(), plan->when.from),
                             describe_job(shown, plan->attempt, state_.now())));
  }
  const Seconds moment = part.moment_at(pointer()->x());
  const std::optional<NodeId> node = node_at(*pointer());
  if (!node) return {};
  const AttemptId job = job_at(*pointer());
  return to_qt(
      fmt::format("{}\n\n{}", moment_text(shown.run(), moment),
                  job != no_attempt ? describe_job(shown, job, moment) : describe_node(shown.playback, *node, moment)));
}

void TimelineView::pointed(std::optional<QPointF> point) {
  if (!state_.run()) return;
  const TimelineWindow part = visible_part();
  state_.hover(point && part.plot.contains(*point) ? std::optional(part.moment_at(point->x())) : std::nullopt);
  update();
}

void TimelineView::clicked(QPointF point, Qt::MouseButton /*button*/) {
  if (!state_.run()) return;
  if (point.y() < visible_part().plot.top()) return dragged(point, point, point);
  const AttemptId job = job_at(point);
  const std::optional<NodeId> node = node_at(point);
  if (node && job == no_attempt) return state_.select_node(*node);
  state_.select_job(job);
}

void TimelineView::dragged(QPointF start, QPointF from, QPointF to) {
  if (!state_.run()) return;
  const TimelineWindow part = visible_part();
  if (start.y() < part.plot.top())
    return state_.seek(std::clamp(part.moment_at(to.x()), part.range.from, part.range.to));
  state_.pan((from.x() - to.x()) / part.plot.width());
  set_rows(first_row_ + (from.y() - to.y()) / part.row_height(), rows_);
}

void TimelineView::wheeled(double factor, QPointF point, Qt::KeyboardModifiers keys) {
  if (!state_.run()) return;
  const TimelineWindow part = visible_part();
  if (keys.testFlag(Qt::ShiftModifier) || point.x() < part.plot.left())
    return zoom_rows(factor, part.row_at(point.y()));
  state_.zoom(factor, part.moment_at(point.x()));
}

}  // namespace twinrack::gui
