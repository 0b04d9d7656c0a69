#pragma once

#include <QString>
#include <string_view>

#include "app/gui/core/run_data.hpp"
#include "app/gui/core/theme.hpp"

/// Pieces of Qt's rich text. All take plain text, and escape it.
namespace twinrack::gui::rich {

QString text(std::string_view plain);
QString heading(std::string_view plain);
/// The one exception: a paragraph of pieces that are rich already.
QString line(const QString& pieces);
QString paragraph(std::string_view plain);
QString quiet(std::string_view plain, const Theme& theme);
QString link(const QString& target, std::string_view plain);
/// A run's figures, or only the headline ones; with a baseline, its own too and the change.
QString figures(const RunData& run, const RunData* baseline, const Theme& theme, bool brief = false);

}  // namespace twinrack::gui::rich
