#include "app/gui/core/run_data.hpp"

#include <algorithm>
#include <future>
#include <utility>

#include <fmt/core.h>

#include "model/analysis/run_wording.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {
namespace {

std::vector<std::string> notes_on(const Run& run, const Summary& summary) {
  std::vector<std::string> notes = notes_of(run);
  if (const auto rejected = summary.jobs_in(JobState::Rejected); rejected > 0) {
    notes.insert(notes.begin(), fmt::format("{} rejected, most with: {}", counted(rejected, "job"),
                                            summary.rejection_reasons.front().reason.str()));
  }
  return notes;
}

Seconds pace_for(const Playback& playback) {
  constexpr double submissions_per_second = 2.5;
  constexpr double shortest_showing_seconds = 30;
  double submissions = 0;
  std::int64_t last_number = -1;
  for (const Playback::Event& event : playback.submissions(playback.span())) {
    // An array is one submission.
    const std::int64_t number = playback.attempt(event.attempt).id.number;
    if (std::exchange(last_number, number) != number) ++submissions;
  }
  const double showing = std::max(shortest_showing_seconds, submissions / submissions_per_second);
  return (playback.span().to - playback.span().from) / showing;
}

}  // namespace

RunData::RunData(Run played, const RunData* earlier)
    : playback(std::move(played)), use(playback), natural_pace(pace_for(playback)) {
  std::future<AllocationCurves> curves = std::async(std::launch::async, [this] { return allocation_curves(playback); });
  const History& history = run().history;
  for (const ColourBy by : {ColourBy::Account, ColourBy::User, ColourBy::Partition})
    colourings.at(static_cast<std::size_t>(by)) =
        Owners(history, by, earlier != nullptr ? &earlier->owners(by) : nullptr);
  colourings.back() = Owners(history, use);
  summary = summarise(run());
  notes = notes_on(run(), summary);
  const auto starts = playback.starts({never * -1});
  has_backfill = !starts.empty() && starts.back().backfilled_so_far > 0;
  allocation = curves.get();
}

const Diagnosis& RunData::diagnosis() const {
  std::call_once(diagnosed_, [this] { diagnosis_ = diagnose(run()); });
  return diagnosis_;
}

}  // namespace twinrack::gui
