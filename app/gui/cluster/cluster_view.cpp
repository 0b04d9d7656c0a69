#include "app/gui/cluster/cluster_view.hpp"

#include <QMouseEvent>
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "app/gui/core/descriptions.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {

ClusterView::ClusterView(ViewState& state) : state_(state) {
  setAccessibleName("Cluster");
  connect(&state, &ViewState::opened, this, [this] { camera_ = {}; });
  connect(&state, &ViewState::run_changed, this, &ClusterView::forget_frame);
  connect(&state, &ViewState::look_changed, this, &ClusterView::forget_frame);
  connect(&state, &ViewState::time_changed, this, &ClusterView::outdate_frame);
  connect(&state, &ViewState::pace_changed, this, &ClusterView::outdate_frame);
  connect(&state, &ViewState::selection_changed, this, [this] { update(); });
}

void ClusterView::outdate_frame() {
  frame_is_stale_ = true;
  update();
}

void ClusterView::forget_frame() {
  frame_.reset();
  forget_layout();
}

void ClusterView::forget_layout() {
  layout_.reset();
  scenery_ = {};
  update();
}

// A frame looks at every job that runs or waits. With very many, the last one stays until another thread has the next.
void ClusterView::renew_frame(Seconds pace) {
  constexpr double most_jobs_here = 25'000;
  const auto make = [run = state_.run(), by = state_.owners().by(), now = state_.now(), pace] {
    return ClusterFrame(*run, run->owners(by), now, pace);
  };
  if (!frame_ || frame_->running + state_.run()->allocation.pending.at(state_.now()) <= most_jobs_here) {
    ++frames_made_here_;
    frame_ = make();
    return;
  }
  frame_task_.start(make, [this, made = frames_made_here_](ClusterFrame frame) {
    if (!frame_ || made != frames_made_here_) return;
    frame_ = std::move(frame);
    // While playing, the next tick paints it.
    if (!state_.playing()) update();
  });
}

Picture ClusterView::picture() {
  const RunData& run = *state_.run();
  const Owners& owners = state_.owners();
  const Look look = state_.theme().look;
  if (!layout_) {
    theme_ = make_theme(look, std::clamp(std::min(width() / 76, height() / 31), 8, state_.theme().em));
    layout_.emplace(run.run().cluster, static_cast<int>(owners.labels().size()), size(), theme_.em);
    camera_ = layout_->look_through(camera_);
  }
  const Seconds pace = look.reduced_motion ? Seconds{} : state_.speed().per_second;
  if (std::exchange(frame_is_stale_, false) || !frame_) renew_frame(pace);
  // A selected job that has ended must not leave all the others faded.
  AttemptId selected = state_.selected_job();
  if (selected != no_attempt &&
      !Interval{run.playback.attempt(selected).submit, run.playback.attempt(selected).end}.contains(state_.now())) {
    selected = no_attempt;
  }
  return {run,
          run.playback,
          owners,
          *layout_,
          *frame_,
          selected,
          state_.selected_node(),
          look.reduced_motion ? 0 : state_.now() / pace};
}

QString ClusterView::hover_text() { return pointer() ? to_qt(text_at(picture(), *pointer())) : QString(); }

void ClusterView::paint_scenery_once() {
  if (!scenery_.isNull() && scenery_.devicePixelRatio() == devicePixelRatio()) return;
  const Picture shown = picture();
  scenery_ = QPixmap(size() * devicePixelRatio());
  scenery_.setDevicePixelRatio(devicePixelRatio());
  scenery_.fill(theme_.page);
  Canvas canvas(&scenery_, theme_, text_cache_);
  paint_scenery(canvas, shown);
}

void ClusterView::paintEvent(QPaintEvent* /*event*/) {
  if (!state_.run()) return;
  paint_scenery_once();
  const Picture shown = picture();
  Canvas canvas(this, theme_, text_cache_);
  canvas.drawPixmap(0, 0, scenery_);
  paint_users(canvas, shown);
  paint_queue(canvas, shown);
  paint_nodes(canvas, shown);
  paint_loads(canvas, shown);
  paint_flights(canvas, shown);
  if (state_.present() && state_.now() > *state_.present()) {
    canvas.rounded(shown.layout.nodes.adjusted(-3, -3, 3, 3), 0.6 * canvas.em, Qt::NoBrush,
                   QPen(theme_.reserved, 2, Qt::DashLine));
  }
  canvas.note(hover_text(), pointer().value_or(QPointF()), size());
  // A screen reader would drown in sixty changes a second.
  if (state_.playing()) return;
  setAccessibleDescription(
      to_qt(fmt::format("{}: {} running, {} pending, {} suspended", counted(std::ssize(shown.cluster().nodes), "node"),
                        grouped(shown.frame.running), grouped(shown.frame.pending), grouped(shown.frame.suspended))));
}

void ClusterView::resizeEvent(QResizeEvent* /*event*/) { forget_layout(); }

void ClusterView::aim(Camera camera) {
  if (!state_.run()) return;
  picture();
  camera_ = layout_->look_through(camera);
  scenery_ = {};
  update();
}

void ClusterView::zoom(double factor) {
  if (!state_.run()) return;
  const ClusterLayout& layout = picture().layout;
  QPointF about = pointer().value_or(QPointF());
  if (const auto node = state_.selected_node()) about = layout.node_cell(*node).center();
  aim(layout.zoomed(factor, layout.nodes.contains(about) ? about : layout.nodes.center()));
}

void ClusterView::pan(double part) {
  if (state_.run()) aim(picture().layout.panned({-part * picture().layout.nodes.width(), 0}));
}

void ClusterView::wheeled(double factor, QPointF point, Qt::KeyboardModifiers /*keys*/) {
  if (state_.run() && picture().layout.nodes.contains(point)) aim(picture().layout.zoomed(factor, point));
}

void ClusterView::dragged(QPointF start, QPointF from, QPointF to) {
  if (state_.run() && picture().layout.nodes.contains(start)) aim(picture().layout.panned(to - from));
}

void ClusterView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (!state_.run()) return;
  const ClusterLayout& layout = picture().layout;
  const std::optional<NodeId> node = layout.node_at(event->position());
  if (!node) return;
  const Camera close_up = layout.close_up(*node);
  aim(camera_.scale < 0.9 * close_up.scale ? close_up : Camera{});
  state_.select_node(*node);
}

void ClusterView::clicked(QPointF point, Qt::MouseButton button) {
  if (!state_.run()) return;
  const AttemptId job = job_at(picture(), point);
  if (const auto node = picture().layout.node_at(point); node && job == no_attempt) return state_.select_node(*node);
  state_.select_job(job == state_.selected_job() && button == Qt::LeftButton ? no_attempt : job);
}

}  // namespace twinrack::gui
