#include "app/gui/charts/series_painter.hpp"

#include <QAreaSeries>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QScatterSeries>
#include <QValueAxis>
#include <algorithm>

namespace twinrack::gui {
namespace {

/// Takes points as fractions of the plot. Labels are drawn by the caller, since Qt Charts reads them as HTML, and takes
/// longer over them than over the lines.
class Plotter {
public:
  Plotter(const QSizeF& size, double em)
      : size_(size), em_(em), chart_(new QChart), across_(new QValueAxis), up_(new QValueAxis) {
    scene_.setItemIndexMethod(QGraphicsScene::NoIndex);
    scene_.addItem(chart_);
    chart_->setBackgroundVisible(false);
    chart_->legend()->hide();
    for (const auto& [axis, side, length] :
         {std::tuple(across_, Qt::AlignBottom, size.width()), {up_, Qt::AlignLeft, size.height()}}) {
      axis->setVisible(false);
      axis->setRange(-margin() / length, 1 + margin() / length);
      chart_->addAxis(axis, side);
    }
  }

  void line(const QList<QPointF>& points, const QColor& colour, Qt::PenStyle style = Qt::SolidLine) {
    auto* const series = new QLineSeries;
    series->replace(points);
    series->setPen(QPen(colour, std::max(1.5, em_ / 9), style, Qt::FlatCap, Qt::BevelJoin));
    add(series);
  }

  void area(const QList<QPointF>& upper, const QList<QPointF>& lower, const QColor& colour) {
    auto* const series = new QAreaSeries;
    series->setUpperSeries(new QLineSeries(series));
    series->setLowerSeries(new QLineSeries(series));
    series->upperSeries()->replace(upper);
    series->lowerSeries()->replace(lower);
    add(series);
    series->setBrush(colour);
    series->setPen(Qt::NoPen);
  }

  void dots(const QList<QPointF>& points, const QColor& colour) {
    auto* const series = new QScatterSeries;
    series->replace(points);
    series->setMarkerSize(0.7 * em_);
    add(series);
    series->setBrush(colour);
    series->setPen(Qt::NoPen);
  }

  void paint(QPainter& painter, const QRectF& plot) {
    const QRectF whole = QRectF({}, size_).adjusted(0, 0, 2 * margin(), 2 * margin());
    chart_->resize(whole.size());
    chart_->setPlotArea(whole);
    chart_->layout()->activate();
    scene_.render(&painter, plot.adjusted(-margin(), -margin(), margin(), margin()), whole, Qt::IgnoreAspectRatio);
  }

private:
  /// So that a line or a dot on the edge is not cut.
  double margin() const { return std::round(0.4 * em_); }

  void add(QAbstractSeries* series) {
    chart_->addSeries(series);
    series->attachAxis(across_);
    series->attachAxis(up_);
  }

  QSizeF size_;
  double em_;
  QGraphicsScene scene_;
  QChart* chart_;
  QValueAxis *across_, *up_;
};

QList<QPointF> as_parts(QList<QPointF> points, const Chart& chart) {
  for (QPointF& point : points) point = {chart.x.part(point.x()), chart.y.part(point.y())};
  return points;
}

QList<QPointF> floor_under(const QList<QPointF>& points) { return {{points.front().x(), 0}, {points.back().x(), 0}}; }

}  // namespace

void paint_series(QPainter& painter, const Chart& chart, const QRectF& plot, double em) {
  using enum Series::Style;
  Plotter plotter(plot.size(), em);
  QList<QPointF> stack;
  const auto bar_count = static_cast<double>(std::ranges::count(chart.series, Bars, &Series::style));
  const double bar_height =
      std::min(0.7, 1.6 * em * bar_count * std::abs(chart.y.to - chart.y.from) / plot.height()) / bar_count;
  double bar_top = -bar_height * bar_count / 2;
  for (const Series& series : chart.series) {
    if (series.points.empty()) continue;
    QList<QPointF> points = as_parts(series.points, chart);
    QColor tint = series.colour;
    tint.setAlphaF(0.16F);
    switch (series.style) {
      case Area: plotter.area(points, floor_under(points), tint); [[fallthrough]];
      case Line: plotter.line(points, series.colour); break;
      case Dashed: plotter.line(points, series.colour, Qt::DashLine); break;
      case Dots: plotter.dots(points, series.colour); break;
      case Stacked:
        for (qsizetype i = 0; i < stack.size(); ++i) points[i].ry() += stack[i].y();
        plotter.area(points, stack.empty() ? floor_under(points) : stack, series.colour);
        stack = points;
        break;
      case Bars:
        for (const QPointF& bar : series.points) {
          const auto edge = [&](double y) { return as_parts({{0, bar.y() + y}, {bar.x(), bar.y() + y}}, chart); };
          plotter.area(edge(bar_top), edge(bar_top + bar_height), series.colour);
        }
        bar_top += bar_height;
        break;
    }
  }
  plotter.paint(painter, plot);
}

}  // namespace twinrack::gui
