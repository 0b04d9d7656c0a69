#include "app/gui/charts/chart_widget.hpp"

#include <QContextMenuEvent>
#include <QMenu>
#include <QRegularExpression>
#include <QToolButton>
#include <utility>

#include <fmt/core.h>

#include "app/gui/charts/chart_export.hpp"
#include "app/gui/charts/series_painter.hpp"
#include "app/gui/core/widgets.hpp"
#include "model/analysis/wording.hpp"

namespace twinrack::gui {
namespace {

/// Whether series have taken so long in this turn of the event loop that more must wait for the next.
bool is_over_budget() {
  constexpr qint64 budget_ms = 3;
  static QElapsedTimer since_first;
  if (since_first.isValid()) return since_first.elapsed() >= budget_ms;
  since_first.start();
  QTimer::singleShot(0, [] { since_first.invalidate(); });
  return false;
}

/// Keeps its memory if it can: fresh pages cost more than painting them.
void wipe(QPixmap& image, QSize size, double pixel_ratio, const QColor& colour) {
  if (image.size() != size * pixel_ratio) image = QPixmap(size * pixel_ratio);
  image.setDevicePixelRatio(pixel_ratio);
  image.fill(colour);
}

}  // namespace

ChartWidget::ChartWidget(ViewState& state) : state_(state) {
  auto* const menu = new QMenu(this);
  for (const QString& format : {QString("PNG"), QString("SVG"), QString("CSV")}) {
    menu->addAction(QString("Export as %1…").arg(format), this, [this, format] {
      const QString suffix = "." + format.toLower();
      const auto save = [this, shown = chart()](const QString& file) {
        if (const auto failure = failure_of([&] { export_chart(shown, state_.theme(), file); }))
          tell(this, "Not exported", failure->message);
      };
      const QString name = to_qt(chart_.title).toLower().replace(QRegularExpression("\\W+"), "-");
      choose_file(this, FileChoice::Save, "Export the chart", QString("%1 (*%2)").arg(format, suffix), save,
                  name + suffix);
    });
  }
  export_ = new_tool_button("export", "Export the chart", menu);
  export_->setParent(this);
  export_->setText("⋯");
  export_->setToolTip("Export as PNG, SVG or CSV");
  export_->setStyleSheet("padding: 0");
  retry_.setSingleShot(true);
  connect(&retry_, &QTimer::timeout, this, [this] { update(); });
  connect(&state, &ViewState::range_changed, this, [this] { since_zoom_.start(); });
  connect(&state, &ViewState::look_changed, this, [this] {
    drawn_ = {};
    outdate();
  });
}

void ChartWidget::set_chart(Chart chart) {
  chart_ = std::move(chart);
  if (const QString name = to_qt(chart_.title); name != accessibleName()) setAccessibleName(name);
  frame_.reset();
  drawn_.is_current = false;
  if (!outdated_) update();
}

void ChartWidget::outdate() {
  outdated_ = true;
  frame_.reset();
  drawn_.is_current = false;
  update();
}

const Chart& ChartWidget::chart() {
  if (outdated_) renew();
  outdated_ = false;
  return chart_;
}

const ChartFrame& ChartWidget::frame() {
  const Chart& shown = chart();
  if (frame_) return *frame_;
  QPixmap ruler(1, 1);
  Canvas canvas(&ruler, state_.theme(), text_cache_);
  is_composed_ = false;
  return frame_.emplace(canvas, shown, rect(), left_margin_);
}

QRectF ChartWidget::plot() { return frame().plot(); }

void ChartWidget::draw_series() {
  const QRectF area = plot();
  const double margin = state_.theme().em;
  wipe(drawn_.image, (area.size() + QSizeF(2, 2) * margin).toSize(), devicePixelRatio(), Qt::transparent);
  QPainter painter(&drawn_.image);
  painter.setRenderHint(QPainter::Antialiasing);
  paint_series(painter, chart_, {QPointF(margin, margin), area.size()}, state_.theme().em);
  const auto value_at = [&](double x, double y) {
    return QPointF(chart_.x.value(x / area.width()), chart_.y.value(y / area.height()));
  };
  drawn_.top_left = value_at(-margin, area.height() + margin);
  drawn_.bottom_right = value_at(area.width() + margin, -margin);
  drawn_.is_current = true;
  drawn_.age.start();
  is_composed_ = false;
}

void ChartWidget::compose() {
  wipe(picture_, size(), devicePixelRatio(), state_.theme().page);
  Canvas canvas(&picture_, state_.theme(), text_cache_);
  frame_->paint(canvas);
  if (!drawn_.is_current) canvas.setClipRect(frame_->plot().toRect());
  const QRectF target(frame_->position(drawn_.top_left), frame_->position(drawn_.bottom_right));
  if (drawn_.is_current) {
    canvas.drawPixmap(target.topLeft().toPoint(), drawn_.image);
  } else if (!drawn_.image.isNull()) {
    canvas.setRenderHint(QPainter::Antialiasing, false);
    canvas.drawPixmap(target, drawn_.image, drawn_.image.rect());
  }
}

void ChartWidget::paintEvent(QPaintEvent* /*event*/) {
  const ChartFrame& shown = frame();
  if (drawn_.image.devicePixelRatio() != devicePixelRatio()) drawn_.is_current = false;
  constexpr qint64 calm_ms = 50, oldest_ms = 1'500;
  const bool is_zooming = since_zoom_.isValid() && since_zoom_.elapsed() < calm_ms && !drawn_.image.isNull() &&
                          drawn_.age.elapsed() < oldest_ms;
  if (!drawn_.is_current && !is_zooming && !is_over_budget()) draw_series();
  waiting_.reset();
  if (!drawn_.is_current) {
    waiting_.emplace();
    retry_.start(is_zooming ? calm_ms : 0);
  }
  if (!std::exchange(is_composed_, true)) compose();
  Canvas canvas(this, state_.theme(), text_cache_);
  canvas.drawPixmap(0, 0, picture_);
  paint_over(canvas, shown);
}

void ChartWidget::paint_over(Canvas& canvas, const ChartFrame& /*frame*/) {
  canvas.note(hover_text(), pointer().value_or(QPointF()), size());
}

QString ChartWidget::hover_text() {
  if (!pointer() || !plot().contains(*pointer())) return {};
  double nearest = 3.0 * state_.theme().em;
  std::string text;
  for (const Series& series : chart_.series) {
    if (series.name.empty() && chart_.series.size() > 1 && series.notes.empty()) continue;
    for (qsizetype i = 0; i < series.points.size(); ++i) {
      const QPointF point = series.points[i];
      QPointF place = frame_->position(point);
      if (series.style == Series::Style::Bars) place.setX(std::lerp(pointer()->x(), place.x(), 0.01));
      const double distance = QLineF(place, *pointer()).length();
      if (distance >= nearest) continue;
      nearest = distance;
      const auto words = [](const Axis& axis, double value) {
        return axis.text ? axis.text(value) : fmt::format("{:g}", value);
      };
      text = i < std::ssize(series.notes)
                 ? series.notes[i]
                 : fmt::format("{}\n{}, {}", one_line(series.name.empty() ? chart_.title : series.name),
                               words(chart_.x, point.x()), words(chart_.y, point.y()));
    }
  }
  return to_qt(text);
}

void ChartWidget::resizeEvent(QResizeEvent* /*event*/) {
  const int em = state_.theme().em;
  export_->setGeometry(width() - 2 * em, em / 4, 7 * em / 4, 3 * em / 2);
  outdate();
}

void ChartWidget::hideEvent(QHideEvent* /*event*/) { waiting_.reset(); }

void ChartWidget::mouseDoubleClickEvent(QMouseEvent* /*event*/) { Q_EMIT double_clicked(); }

void ChartWidget::contextMenuEvent(QContextMenuEvent* event) { export_->menu()->popup(event->globalPos()); }

}  // namespace twinrack::gui
