#pragma once

#include <QSize>
#include <QString>

#include "app/gui/charts/chart.hpp"
#include "app/gui/core/theme.hpp"

namespace twinrack::gui {

/// A column for each series if they have the same x, or else a row for each point.
std::string chart_csv(const Chart& chart);

/// As PNG, SVG or CSV, by the file's suffix. Replaces only an earlier export. Throws InputError or std::system_error.
void export_chart(const Chart& chart, const Theme& theme, const QString& file);

}  // namespace twinrack::gui
