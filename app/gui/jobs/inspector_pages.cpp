#include "app/gui/jobs/inspector_pages.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "app/gui/core/descriptions.hpp"
#include "app/gui/core/rich_text.hpp"
#include "model/analysis/explanation_text.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {
namespace {

constexpr std::size_t most_listed = 12;

QString job_link(const Playback& playback, AttemptId id) {
  return rich::link(QString("job:%1").arg(id), job_text(playback.attempt(id)));
}

QString moment_link(Seconds moment, std::string_view words) {
  return moment == never ? QString()
                         : rich::link("at:" + QString::number(moment.value, 'g', 17), words) + "&nbsp;&nbsp; ";
}

QString job_list(const Playback& playback, const std::vector<AttemptId>& jobs) {
  QString page;
  for (std::size_t i = 0; i < std::min(jobs.size(), most_listed); ++i) page += rich::line(job_link(playback, jobs[i]));
  return jobs.size() > most_listed
             ? page + rich::paragraph("and " + grouped(static_cast<long long>(jobs.size() - most_listed)) + " more")
             : page;
}

std::vector<AttemptId> blockers_in(const Explanation& explanation) {
  std::vector<AttemptId> blockers;
  for (const Stretch& stretch : explanation.stretches) {
    for (const Cause& cause : stretch.causes) {
      if (!cause.blockers.empty() && std::ranges::count(blockers, cause.blockers.front()) == 0)
        blockers.push_back(cause.blockers.front());
    }
  }
  return blockers;
}

QString other_attempts(const Playback& playback, AttemptId id) {
  const std::vector<Attempt>& attempts = playback.run().history.attempts;
  QString links;
  int count = 0;
  for (AttemptId other = 0; other < std::ssize(attempts) && std::cmp_less(count, most_listed); ++other) {
    if (other == id || attempts[other].id != attempts[id].id) continue;
    ++count;
    links += rich::line(rich::link(QString("job:%1").arg(other), fmt::format("Attempt {}: {}", attempts[other].number,
                                                                             to_string(attempts[other].state))));
  }
  return links.isEmpty() ? links : rich::heading("Its other attempts") + links;
}

}  // namespace

QString job_page(const RunData& data, AttemptId attempt, const Theme& theme) {
  const Playback& playback = data.playback;
  const Attempt& job = playback.attempt(attempt);
  const Explanation explanation = explain(playback, attempt);
  const std::vector<Paragraph> paragraphs = paragraphs_of(data.run(), explanation);
  QString page = rich::line("<b>" + rich::text(explanation.summary) + "</b>") +
                 rich::line(rich::quiet("Go to its ", theme) + moment_link(job.submit, "submission") +
                            moment_link(job.start, "start") + moment_link(job.end, "end"));
  for (const Paragraph& paragraph : std::span(paragraphs).subspan(1)) {
    page += paragraph.heading.empty() ? "<p style='font-size: 3px; margin: 0'>&nbsp;</p>"
                                      : rich::heading(paragraph.heading);
    for (const auto& [label, text] : paragraph.lines) {
      if (text != explanation.summary)
        page += rich::line((label.empty() ? QString() : rich::quiet(label + ' ', theme)) + rich::text(text));
    }
  }
  if (const std::vector<AttemptId> blockers = blockers_in(explanation); !blockers.empty())
    page += rich::heading("In its way") + job_list(playback, blockers);
  return page + other_attempts(playback, attempt);
}

QString node_page(const RunData& data, NodeId node, Seconds now, const Theme& theme) {
  const Run& run = data.run();
  const NodeGroup& group = run.cluster.group_of(node);
  std::vector<std::string_view> partitions;
  for (const Partition& partition : run.cluster.partitions) {
    if (std::ranges::binary_search(partition.nodes, node)) partitions.emplace_back(partition.name.str());
  }
  QString page = rich::line(rich::quiet("Has ", theme) + rich::text(hardware_text(run.cluster, group))) +
                 rich::line(rich::quiet("Partitions ", theme) +
                            rich::text(partitions.empty() ? "none" : fmt::to_string(fmt::join(partitions, ", "))));
  const std::vector<AttemptId> jobs = jobs_on(data.playback, node, now);
  page += rich::heading("Jobs on it now") + (jobs.empty() ? rich::paragraph("None") : job_list(data.playback, jobs));

  constexpr std::size_t most_looked_at = 100'000, most_next = 6;
  const auto starts = data.playback.starts({now + Seconds{1e-6}});
  QStringList next;
  for (const Playback::Event& start : starts.first(std::min(starts.size(), most_looked_at))) {
    if (std::cmp_less(next.size(), most_next) && share_on(data.playback, start.attempt, node) != nullptr)
      next << rich::line(rich::quiet(clock_text(run, start.at) + ' ', theme) + job_link(data.playback, start.attempt));
  }
  if (!next.empty()) page += rich::heading("Next to start on it") + next.join("");

  QStringList closures;
  const auto add = [&](Interval when, const std::string& what) {
    closures << rich::line(
        moment_link(when.from, clock_text(run, when.from)) +
        rich::text(what + (when.to == never ? "" : ", for " + format_duration(when.to - when.from))));
  };
  for (const Outage& outage : run.history.outages) {
    if (outage.node == node) add(outage.when, outage.health == NodeHealth::Down ? "Down" : "Drained");
  }
  for (const Reservation& reservation : run.history.reservations) {
    if (std::ranges::binary_search(reservation.nodes, node))
      add(reservation.when, "Reserved for " + one_line(reservation.name.str()));
  }
  return closures.empty() ? page
                          : page + rich::heading("Outages and reservations") + closures.mid(0, most_listed).join("");
}

QString run_page(const RunData& data, const RunData* baseline, const Theme& theme) {
  const Run& run = data.run();
  QString page = rich::figures(data, baseline, theme);
  if (!run.demand.is_plain()) page += rich::heading("Demand") + rich::paragraph(demand_text(run.demand));
  return page;
}

QString findings_page(const RunData& data, const Theme& theme) {
  const Diagnosis& diagnosis = data.diagnosis();
  const std::vector<Attempt>& attempts = data.run().history.attempts;
  // One for each user, or the tasks of one array would fill the list.
  std::unordered_map<Symbol, std::pair<double, AttemptId>> by_user;
  for (AttemptId id = 0; id < std::ssize(attempts); ++id) {
    const Attempt& job = attempts[id];
    if (job.started() && job.start > job.submit)
      by_user[job.user] = std::max(by_user[job.user], {(job.start - job.submit).value, id});
  }
  std::vector<std::pair<double, AttemptId>> longest;
  longest.reserve(by_user.size());
  for (const auto& [user, wait] : by_user) longest.push_back(wait);
  std::ranges::sort(longest, std::greater());
  longest.resize(std::min<std::size_t>(longest.size(), 6));
  QString page = rich::heading(diagnosis.bottleneck.headline) + rich::paragraph(diagnosis.bottleneck.text);
  if (!longest.empty()) page += rich::heading("Who waited longest");
  for (const auto& [wait, id] : longest)
    page += rich::line(job_link(data.playback, id) + rich::quiet(' ' + format_duration({wait}), theme));
  return page;
}

}  // namespace twinrack::gui
