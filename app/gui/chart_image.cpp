#include "app/gui/chart_image.hpp"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QPainter>

namespace twinrack::gui {
namespace {

QCategoryAxis* add_axis(QChart& chart, const ChartImage::Axis& wanted, Qt::Alignment side, const Theme& theme) {
  auto* const axis = new QCategoryAxis;
  axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
  axis->setStartValue(wanted.from - 1);
  QString distinct;
  for (const auto& [at, label] : wanted.ticks) {
    // Qt Charts reads labels as HTML and drops those that repeat.
    axis->append(label.toHtmlEscaped() + distinct, at);
    distinct += QChar(0x200b);
  }
  axis->setLabelsVisible(wanted.labelled);
  axis->setTruncateLabels(false);
  axis->setLabelsFont(theme.font(TextStyle::Small));
  axis->setLabelsColor(theme.muted);
  axis->setLineVisible(false);
  axis->setGridLinePen(QPen(theme.empty));
  chart.addAxis(axis, side);
  return axis;
}

}  // namespace

QPixmap ChartImage::render(QSize size, double pixel_ratio, const Theme& theme) const {
  QGraphicsScene scene;
  auto* const chart = new QChart;
  scene.addItem(chart);
  chart->setBackgroundVisible(false);
  chart->legend()->hide();
  const int margin = 4 * theme.em;  // Qt Charts hides the labels of a chart that it finds too small.
  chart->setMargins({margin, margin, margin, margin});
  chart->layout()->setContentsMargins(0, 0, 0, 0);
  QCategoryAxis* const across = add_axis(*chart, x, Qt::AlignBottom, theme);
  QCategoryAxis* const up = add_axis(*chart, y, Qt::AlignLeft, theme);
  const auto add_series = [&](QAbstractSeries* series) {
    chart->addSeries(series);
    series->attachAxis(across);
    series->attachAxis(up);
  };
  for (const Line& line : lines) {
    if (!line.filled) continue;
    auto* const area = new QAreaSeries;
    area->setUpperSeries(new QLineSeries(area));
    area->upperSeries()->replace(line.points);
    add_series(area);
    QColor tint = line.colour;
    tint.setAlphaF(0.16F);
    area->setBrush(tint);
    area->setPen(Qt::NoPen);
  }
  for (const Line& line : lines) {
    auto* const series = new QLineSeries;
    series->replace(line.points);
    add_series(series);
    series->setPen(QPen(line.colour, std::max(1.5, theme.em / 9.0), Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
  }
  across->setRange(x.from, x.to);
  up->setRange(y.from, y.to);
  // QChart::setPlotArea leaves the axes behind, so the chart is sized and moved until its own plot area is in place.
  chart->resize(plot.size() + QSizeF(20, 20) * theme.em);
  chart->layout()->activate();
  chart->resize(chart->size() + plot.size() - chart->plotArea().size());
  chart->layout()->activate();
  const QRectF wanted(chart->plotArea().topLeft() - plot.topLeft(), size);

  QPixmap image(size * pixel_ratio);
  image.setDevicePixelRatio(pixel_ratio);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  scene.render(&painter, QRectF({}, size), wanted);
  painter.end();
  return image;
}

}  // namespace twinrack::gui
