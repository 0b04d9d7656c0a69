#include "app/gui/what_if/verdict.hpp"

#include <fmt/core.h>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/descriptions.hpp"
#include "model/base/text.hpp"
#include "model/study/pairing.hpp"

namespace twinrack::gui {

std::string verdict_on(const Run& before, const Run& after) {
  const study::Pairing pairing = study::pair_jobs(before, after);
  if (!pairing.same_jobs) return "These are other jobs than the baseline's, so only the totals compare.";
  const study::Change change = study::change_between(before, after, pairing, false);
  std::string text;
  if (change.all.dropped > 0) {
    text += fmt::format("{} that ran in the baseline never start, which flatters the waits. ",
                        counted(change.all.dropped, "job"));
  }
  if (change.starved > 0)
    text += fmt::format("{} start only because submissions end. ", counted(change.starved, "job"));
  if (change.cut_short > 0) text += fmt::format("{} more are killed. ", grouped(change.cut_short));
  if (change.admitted > 0) text += fmt::format("{} that never started now do. ", counted(change.admitted, "job"));
  if (change.gained == 0 && change.lost == 0)
    return text + (text.empty() ? "No job's wait changes by more than a minute." : "No other job's wait changes.");
  return text + fmt::format(
                    "Of the {} in both runs, {} wait less and {} longer. It is one run of each, so a small difference "
                    "may be chance.",
                    counted(change.all.jobs, "job"), grouped(change.gained), grouped(change.lost));
}

VerdictLabel::VerdictLabel(Session& session) : session_(session) {
  setObjectName("verdict");
  setTextFormat(Qt::PlainText);
  setWordWrap(true);
  connect(&session.state(), &ViewState::run_changed, this, [this] {
    if (isVisible()) work_out();
  });
}

void VerdictLabel::showEvent(QShowEvent* /*event*/) { work_out(); }

void VerdictLabel::work_out() {
  task_.start([before = session_.state().baseline(),
               after = session_.state().run()] { return before ? verdict_on(before->run(), after->run()) : ""; },
              [this](const std::string& text) { setText(to_qt(text)); });
}

QStringList what_was_changed(const Session& session) {
  QStringList lines;
  for (const Supposition& part : session.what_if()) lines << to_qt(part.label).left(120);
  return lines;
}

}  // namespace twinrack::gui
