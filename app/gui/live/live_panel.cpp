#include "app/gui/live/live_panel.hpp"

#include <QBoxLayout>
#include <QInputDialog>
#include <QJsonArray>
#include <QPushButton>
#include <QScrollBar>
#include <QTextBrowser>
#include <QToolButton>

#include <fmt/core.h>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/rich_text.hpp"
#include "app/gui/core/widgets.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/live/clock_text.hpp"

namespace twinrack::gui {
namespace {

constexpr int most_starts_listed = 30;

std::string text_in(const QJsonValue& value) { return value.toString().toStdString(); }

/// A time of the report, on the cluster's clock.
std::string clock_of(const QJsonObject& report, const QJsonValue& time) {
  const Calendar calendar{parse_iso_date(text_in(report["time_zero"])).value_or(0)};
  return live::clock_text(calendar, {time.toDouble(never.value)});
}

QString table_row(const QString& first, std::initializer_list<QString> others) {
  QString row = "<tr><td>" + first + "</td>";
  for (const QString& cell : others) row += "<td align=right style='white-space:nowrap'>" + cell + "</td>";
  return row + "</tr>";
}

QString remark(std::string_view text, const Theme& theme) {
  return "<p style='margin: 3px 0'>" + rich::quiet(text, theme) + "</p>";
}

QString table_of(const QString& rows) { return "<table width=100% cellpadding=2 cellspacing=0>" + rows + "</table>"; }

QString starts_page(const QJsonObject& report, const Theme& theme) {
  QString rows;
  int listed = 0;
  for (const auto& entry : report["starts"].toArray()) {
    const QJsonObject job = entry.toObject();
    if (job["start_s"].isNull() || listed == most_starts_listed) break;
    ++listed;
    const std::string low = clock_of(report, job["start_low_s"]);
    const std::string high = clock_of(report, job["start_high_s"]);
    const QString name = job["name"].toString().simplified().left(16);
    rows += table_row(
        rich::link(job["job_id"].toString(), text_in(job["job_id"])) + ' ' + rich::text(name.toStdString()),
        {rich::text(clock_of(report, job["start_s"])), rich::text(low == high ? "" : fmt::format("{}–{}", low, high))});
  }
  const int others = report["pending"].toInt() - listed;
  const std::string basis = report["draws"].toInt() == 0
                                ? "By time limits, as too few past jobs are known."
                                : "From the runtimes of " + counted(report["past_jobs"].toInteger(), "past job") + '.';
  return rich::heading("Next starts") + (listed == 0 ? QString() : table_of(rows)) +
         remark((others == 0 ? "" : counted(others, "other job") + " pending. ") + basis + " No new jobs are assumed.",
                theme);
}

QString drift_page(const QJsonObject& drift, const Theme& theme) {
  const QString heading = rich::heading("Median error of forecasts");
  if (drift["jobs_scored"].toInt() == 0) return heading + remark("No job with a forecast has started yet.", theme);
  const QJsonObject errors = drift[drift["common"]["forecasts"].toInt() > 0 ? "common" : "all"].toObject();
  QString rows;
  for (const auto& [name, key] :
       {std::pair{"This forecast", "by_habits"}, {"By time limits", "by_limits"}, {"squeue --start", "by_slurm"}}) {
    const QJsonValue median = errors[key]["median_error_s"];
    rows += table_row(name, {rich::text(median.isDouble() ? format_duration({median.toDouble()}) : "none given")});
  }
  return heading + table_of(rows) + remark("Over " + counted(errors["forecasts"].toInteger(), "forecast") + '.', theme);
}

std::string status_of(const LiveLink& link) {
  if (link.report().isEmpty()) return "Attaching…";
  const std::string seen = clock_of(link.report(), 0);
  if (!link.attached()) return "Detached at " + seen;
  return link.stale_because().isEmpty() ? "Live at " + seen : "Stale since " + seen;
}

QString live_page(const LiveLink& link, const Theme& theme) {
  const QJsonObject& report = link.report();
  if (report.isEmpty()) return rich::paragraph("No cluster is attached.");
  QString page = rich::heading(text_in(report["cluster"]) + ": " + status_of(link));
  if (!link.stale_because().isEmpty())
    page += rich::paragraph("The cluster does not answer: " + link.stale_because().toStdString() +
                            ". Following resumes when it does.");
  page += rich::paragraph(std::to_string(report["running"].toInt()) + " running, " +
                          std::to_string(report["pending"].toInt()) +
                          " pending. What you change here is only simulated, from now on.");
  if (!report["not_visible"].toArray().isEmpty()) page += rich::heading("Not visible");
  for (const auto& gap : report["not_visible"].toArray()) page += remark(text_in(gap), theme);
  return page + drift_page(report["drift"].toObject(), theme) + starts_page(report, theme);
}

void select_by_id(ViewState& state, const QString& text) {
  const std::vector<Attempt>& attempts = state.run()->run().history.attempts;
  const auto found = std::ranges::find(attempts, parse_job_id(text.toStdString()).value_or(JobId{}), &Attempt::id);
  if (found != attempts.end()) state.select_job(static_cast<AttemptId>(found - attempts.begin()));
}

}  // namespace

QWidget* new_live_panel(LiveLink& link, ViewState& state) {
  auto* const page = new QTextBrowser;
  page->setObjectName("live-page");
  page->setAccessibleName("The live cluster");
  page->setFrameShape(QFrame::NoFrame);
  page->setOpenLinks(false);
  QObject::connect(page, &QTextBrowser::anchorClicked, page,
                   [&state](const QUrl& job) { select_by_id(state, job.toString()); });
  QPushButton* const detach = new_push_button("detach", "Detach", &link, [&link] { link.detach(); });
  auto* const panel = new QWidget;
  auto* const column = new QVBoxLayout(panel);
  column->addWidget(page, 1);
  column->addWidget(detach, 0, Qt::AlignRight);
  const auto show = [=, &link, &state] {
    const int scrolled = page->verticalScrollBar()->value();
    page->setHtml(live_page(link, state.theme()));
    page->verticalScrollBar()->setValue(scrolled);
    detach->setEnabled(link.attached());
  };
  QObject::connect(&link, &LiveLink::changed, panel, show);
  QObject::connect(&state, &ViewState::look_changed, panel, show);
  show();
  return panel;
}

QWidget* new_live_badge(LiveLink& link, ViewState& state) {
  QToolButton* const badge = new_tool_button("live-now", "Go to the cluster's present");
  QObject::connect(badge, &QToolButton::clicked, badge, [&state] {
    state.set_playing(false);
    state.advance_to(state.present().value_or(state.now()));
  });
  const auto show = [badge, &link, &state] {
    badge->setVisible(link.attached() || !link.report().isEmpty());
    const bool is_stale = !link.stale_because().isEmpty();
    badge->setText((is_stale ? "⚠ " : "● ") + to_qt(status_of(link)));
    const Theme& theme = state.theme();
    badge->setStyleSheet("color: " + (is_stale ? theme.down : link.attached() ? theme.accent : theme.muted).name());
  };
  QObject::connect(&link, &LiveLink::changed, badge, show);
  QObject::connect(&state, &ViewState::look_changed, badge, show);
  badge->hide();
  return badge;
}

void ask_where_to_attach(QWidget* parent, const std::function<void(const QStringList&)>& then) {
  auto* const dialog = new QInputDialog(parent);
  dialog->setObjectName("attach-dialog");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Attach to a cluster");
  dialog->setLabelText(
      "The login node, as your ssh knows it. Leave it empty if this is one.\ntwinrack only reads from the cluster.");
  dialog->setOkButtonText("Attach");
  QObject::connect(dialog, &QInputDialog::textValueSelected, parent, [then](const QString& host) {
    then(host.trimmed().isEmpty() ? QStringList() : QStringList{"--ssh=" + host.trimmed()});
  });
  dialog->open();
}

}  // namespace twinrack::gui
