#include "app/gui/charts/chart_export.hpp"

#include <QBuffer>
#include <QFileInfo>
#include <QSvgGenerator>
#include <algorithm>

#include <fmt/format.h>

#include "app/gui/charts/chart_frame.hpp"
#include "app/gui/charts/series_painter.hpp"
#include "app/gui/core/png_file.hpp"
#include "model/base/input_error.hpp"
#include "model/formats/csv_cell.hpp"
#include "model/formats/own_file.hpp"

namespace twinrack::gui {
namespace {

constexpr QSize export_size(1000, 450);
constexpr int export_em = 16;

void paint_whole(QPaintDevice* device, const Chart& chart, const Theme& theme) {
  TextCache cache;
  Canvas canvas(device, theme, cache);
  canvas.fillRect(QRect({}, export_size), theme.card);
  const ChartFrame frame(canvas, chart, QRectF({}, export_size));
  frame.paint(canvas);
  paint_series(canvas, chart, frame.plot(), canvas.em);
}

std::string value_text(const Axis& axis, double value) { return axis.text ? csv_cell(axis.text(value)) : ""; }

}  // namespace

std::string chart_csv(const Chart& chart) {
  std::vector<const Series*> named;
  for (const Series& series : chart.series) {
    if (!series.name.empty() || chart.series.size() == 1) named.push_back(&series);
  }
  const std::string x = chart.x.column.empty() ? "x" : chart.x.column;
  const std::string y = chart.y.column.empty() ? "y" : chart.y.column;
  const bool is_wide =
      chart.x.column == "time_s" && !named.empty() && std::ranges::all_of(named, [&](const Series* series) {
        return std::ranges::equal(series->points, named.front()->points, {}, &QPointF::x, &QPointF::x);
      });
  if (!is_wide) {
    std::string text = fmt::format("series,{},{},x_label,y_label\n", csv_cell(x), csv_cell(y));
    for (const Series* series : named) {
      for (const QPointF& point : series->points) {
        text += fmt::format("{},{:.10g},{:.10g},{},{}\n", csv_cell(series->name), point.x(), point.y(),
                            value_text(chart.x, point.x()), value_text(chart.y, point.y()));
      }
    }
    return text;
  }
  std::string text = x + ",date";
  for (const Series* series : named) text += ',' + csv_cell(fmt::format("{} ({})", series->name, y));
  for (qsizetype i = 0; i < named.front()->points.size(); ++i) {
    const double moment = named.front()->points[i].x();
    text += fmt::format("\n{:.3f},{}", moment, value_text(chart.x, moment));
    for (const Series* series : named) text += fmt::format(",{:.8g}", series->points[i].y());
  }
  return text + '\n';
}

void export_chart(const Chart& chart, const Theme& theme, const QString& file) {
  const Theme large = make_theme(theme.look, export_em);
  const QString suffix = QFileInfo(file).suffix().toLower();
  if (suffix == "csv") {
    const std::string text = chart_csv(chart);
    write_own_file(file.toStdString(), text, std::string_view(text).substr(0, text.find('\n') + 1));
  } else if (suffix == "png") {
    QImage image(export_size * 2, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    paint_whole(&image, chart, large);
    write_png(std::move(image), file);
  } else if (suffix == "svg") {
    constexpr std::string_view mark = "A chart from twinrack";
    QBuffer bytes;
    QSvgGenerator svg;
    svg.setOutputDevice(&bytes);
    svg.setViewBox(QRect({}, export_size));
    // Qt 6.4 does not escape the title, so users' text stays out of it.
    svg.setTitle(to_qt(mark));
    paint_whole(&svg, chart, large);
    write_own_file(file.toStdString(), bytes.data().toStdString(), mark);
  } else {
    throw InputError({Symbol(file.toStdString())}, "the name should end in .png, .svg or .csv");
  }
}

}  // namespace twinrack::gui
