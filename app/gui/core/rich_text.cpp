#include "app/gui/core/rich_text.hpp"

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/figures.hpp"

namespace twinrack::gui::rich {

QString text(std::string_view plain) { return to_qt(plain).toHtmlEscaped().replace('\n', "<br>"); }

QString heading(std::string_view plain) { return "<p style='margin: 10px 0 2px 0'><b>" + text(plain) + "</b></p>"; }

QString line(const QString& pieces) { return "<p style='margin: 3px 0'>" + pieces + "</p>"; }

QString paragraph(std::string_view plain) { return line(text(plain)); }

QString quiet(std::string_view plain, const Theme& theme) {
  return "<span style='color: " + theme.muted.name() + "'>" + text(plain) + "</span>";
}

QString link(const QString& target, std::string_view plain) {
  return "<a style='text-decoration: none' href='" + target + "'>" + text(plain) + "</a>";
}

QString figures(const RunData& run, const RunData* baseline, const Theme& theme, bool brief) {
  const std::vector<Figure> after = figures_of(run);
  const std::vector<Figure> before = baseline != nullptr ? figures_of(*baseline) : after;
  const auto cell = [](const QString& content) { return "<td align='right'><nobr>" + content + "</nobr></td>"; };
  const int size = theme.font(baseline != nullptr ? TextStyle::Small : TextStyle::Body).pixelSize();
  QString table = QString("<table width='100%' cellspacing='0' cellpadding='2' style='font-size: %1px'>").arg(size);
  if (baseline != nullptr)
    table += "<tr><td></td>" + cell(quiet("Baseline", theme)) + cell(quiet("What if", theme)) + "<td></td></tr>";
  for (std::size_t i = 0; i < after.size(); ++i) {
    if ((!before[i].value && !after[i].value) || (brief && !after[i].is_headline)) continue;
    table += "<tr><td>" + quiet(after[i].name, theme) + "</td>";
    if (baseline != nullptr) table += cell(text(before[i].text));
    table += cell(text(after[i].text));
    if (baseline != nullptr) table += cell("<b>" + text(change_text(before[i], after[i])) + "</b>");
    table += "</tr>";
  }
  return table + "</table>";
}

}  // namespace twinrack::gui::rich
