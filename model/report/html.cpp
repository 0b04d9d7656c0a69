#include "model/report/html.hpp"

#include <array>

#include <fmt/format.h>

#include "model/report/charts/drawing.hpp"

namespace twinrack::report {
namespace {

/// That of the text, so that a chart's letters are the same size on the screen as on A4 or Letter.
constexpr double chart_width = 720;

constexpr std::string_view style = R"(
@page { margin: 16mm 15mm; @bottom-right { content: counter(page) " / " counter(pages); font: 8pt sans-serif; color: #566377 } }
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact }
html { font: 15px/1.5 system-ui, "Segoe UI", "Helvetica Neue", Arial, sans-serif; color: #18212e; background: #eef1f5 }
body { max-width: 900px; margin: 2rem auto; padding: 3rem 3.5rem; background: #fff; overflow-wrap: break-word }
h1 { font-size: 1.8rem; line-height: 1.2; margin: .2rem 0 .3rem }
h2 { font-size: 1.2rem; margin: 2.2rem 0 .7rem; padding-bottom: .25rem; border-bottom: 1px solid #d0d7e0; break-after: avoid }
p, ul { margin: .6rem 0 }
h2 + p { break-after: avoid }
ul { padding-left: 1.2rem }
li { margin: .2rem 0 }
.kind { margin: 0; font-size: .8rem; font-weight: 600; letter-spacing: .08em; text-transform: uppercase; color: #0072b2 }
.aside { margin: .3rem 0; font-size: .85rem; color: #566377 }
.answer { margin: 1.3rem 0 .8rem; padding: .9rem 1.2rem; border-left: 5px solid #0072b2; background: #eef5fb }
.answer strong { display: block; font-size: 1.3rem; line-height: 1.3 }
.answer p { margin: .3rem 0 0 }
.caution { margin: .8rem 0; padding: .5rem 1.2rem; border-left: 5px solid #e69f00; background: #fdf6e7; font-size: .9rem }
.figures { display: flex; flex-wrap: wrap; gap: .7rem; margin: 1rem 0; break-inside: avoid }
.figures div { flex: 1 1 8rem; padding: .6rem .8rem; border: 1px solid #d0d7e0; border-radius: 6px }
.figures dt, .figures small { display: block; font-size: .8rem; font-weight: 400; line-height: 1.3; color: #566377 }
.figures dd { margin: 0; font-size: 1.25rem; font-weight: 600 }
figure { margin: 1.2rem 0; break-inside: avoid }
figcaption { margin-bottom: .3rem; font-weight: 600 }
svg { display: block; width: 100%; height: auto; overflow: visible }
.table { margin: 1rem 0; overflow-x: auto }
.short { break-inside: avoid }
table { width: 100%; border-collapse: collapse; font-size: .85rem; line-height: 1.3; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .45rem; border-bottom: 1px solid #e6eaf0; text-align: right; vertical-align: top; unicode-bidi: isolate }
th { border-bottom-color: #9aa7b8; font-weight: 600; color: #566377; vertical-align: bottom }
td { white-space: nowrap }
td small { display: block; color: #566377 }
.words { text-align: left; white-space: normal }
td.long { min-width: 7rem; overflow-wrap: anywhere }
tr { break-inside: avoid }
.strong td { font-weight: 600; background: #eef5fb }
.heading td { padding-top: .7rem; font-weight: 600 }
.heading { break-after: avoid }
section:last-of-type { break-inside: avoid }
footer { margin-top: 2rem; break-before: avoid }
@media print { html { font-size: 9.5pt; background: none } body { max-width: none; margin: 0; padding: 0 } .table { overflow: visible } }
@media screen and (max-width: 700px) { body { margin: 0; padding: 1rem } }
)";

/// Good for an element's content and for a quoted attribute. All text goes through here.
std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    switch (letter) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '"': html += "&quot;"; break;
      case '\'': html += "&#39;"; break;
      default: html += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return html;
}

/// Nothing for empty text.
std::string element(std::string_view tag, std::string_view text, std::string_view kind = "") {
  if (text.empty()) return "";
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, kind.empty() ? "" : fmt::format(R"( class="{}")", kind),
                     escaped(text));
}

std::string svg_of(const Drawing::Shape& shape) {
  using enum Drawing::Kind;
  const std::string colour = fmt::format("#{:06x}", colour_of(shape.ink));
  if (shape.points.empty()) return "";
  const auto [x, y] = shape.points.front();
  if (shape.kind == Text || shape.kind == BoldText) {
    constexpr std::array anchors{"", R"( text-anchor="middle")", R"( text-anchor="end")"};
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" fill="{}"{}{}>{}</text>)", x, y, colour,
                       anchors.at(static_cast<std::size_t>(shape.anchor)),
                       shape.kind == BoldText ? R"( font-weight="600")" : "", escaped(shape.text));
  }
  const std::string hint = element("title", shape.text);
  if (shape.kind == Dot)
    return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:g}" fill="{}">{}</circle>)", x, y, shape.size, colour,
                       hint);
  std::string points;
  for (const Drawing::Point& point : shape.points) points += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  if (shape.kind == Area) return fmt::format(R"(<polygon points="{}" fill="{}">{}</polygon>)", points, colour, hint);
  return fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="{:g}"{}/>)", points, colour,
                     shape.size, shape.kind == DashedLine ? R"( stroke-dasharray="5 4")" : "");
}

std::string html_of(const Chart& chart) {
  const Drawing drawing = draw(chart, chart_width);
  std::string html = "<figure>" + element("figcaption", chart.title) +
                     fmt::format(R"(<svg viewBox="0 0 {:.0f} {:.0f}" font-size="{:g}" role="img" aria-label="{}">)",
                                 drawing.width, drawing.height, text_height, escaped(chart.title));
  for (const Drawing::Shape& shape : drawing.shapes) html += svg_of(shape) + '\n';
  return html + "</svg></figure>\n";
}

std::string html_of(const Paragraph& paragraph) { return element("p", paragraph.text); }

std::string html_of(const List& list) {
  std::string items;
  for (const std::string& item : list.items) items += element("li", item);
  return items.empty() ? "" : "<ul>\n" + items + "</ul>\n";
}

std::string cell_of(std::string_view text, bool is_words) {
  constexpr std::size_t long_text = 24;
  if (is_words)
    return fmt::format(R"(<td class="words{}">{}</td>)", text.size() > long_text ? " long" : "", escaped(text));
  // A figure's interval goes below it.
  const std::size_t interval = text.find(" (");
  if (interval == std::string_view::npos || !text.ends_with(')')) return "<td>" + escaped(text) + "</td>";
  return fmt::format("<td>{} <small>{}</small></td>", escaped(text.substr(0, interval)),
                     escaped(text.substr(interval + 1)));
}

std::string html_of(const Table& table) {
  constexpr std::size_t most_rows_kept_together = 14;
  std::string html = fmt::format(R"(<div class="table{}"><table><thead><tr>)",
                                 table.rows.size() <= most_rows_kept_together ? " short" : "");
  for (std::size_t i = 0; i < table.columns.size(); ++i)
    html += fmt::format("<th{}>{}</th>", i < table.text_columns ? R"( class="words")" : "", escaped(table.columns[i]));
  html += "</tr></thead><tbody>\n";
  for (const auto& [cells, tone] : table.rows) {
    constexpr std::array openings{"<tr>", R"(<tr class="strong">)", R"(<tr class="heading">)"};
    html += openings.at(static_cast<std::size_t>(tone));
    for (std::size_t i = 0; i < table.columns.size(); ++i)
      html += cell_of(i < cells.size() ? cells[i] : "", i < table.text_columns);
    html += "</tr>\n";
  }
  return html + "</tbody></table>" + element("p", table.note, "aside") + "</div>\n";
}

}  // namespace

std::string to_html(const Report& report) {
  std::string html = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
{}
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>{}</style>
</head>
<body>
)",
                                 html_mark, escaped(report.title), style);
  html += "<header>" + element("p", "Simulated " + report.kind, "kind") + element("h1", report.title) +
          element("p", report.subtitle, "aside") + "</header>\n";
  html += R"(<div class="answer">)" + element("strong", report.headline) + element("p", report.answer) + "</div>\n";
  html += element("p", report.caution, "caution") + R"(<dl class="figures">)";
  for (const auto& [label, value, remark] : report.figures)
    html += "<div>" + element("dt", label) + "<dd>" + escaped(value) + element("small", remark) + "</dd></div>\n";
  html += "</dl>\n";
  for (const Section& section : report.sections) {
    html += "<section>" + element("h2", section.title);
    for (const auto& block : section.blocks)
      html += std::visit([](const auto& content) { return html_of(content); }, block);
    html += "</section>\n";
  }
  return html + element("footer", "Made by twinrack, a digital twin of a Slurm cluster.", "aside") +
         "</body>\n</html>\n";
}

}  // namespace twinrack::report
