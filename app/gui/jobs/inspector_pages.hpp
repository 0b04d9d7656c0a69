#pragma once

#include <QString>

#include "app/gui/core/run_data.hpp"
#include "app/gui/core/theme.hpp"

/// What the inspector says, as Qt's rich text. Users' text is escaped, and the only links are "job:ATTEMPT" and
/// "at:SECONDS". These can take long, and run on any thread.
namespace twinrack::gui {

/// `twinrack explain`'s answer.
QString job_page(const RunData& data, AttemptId attempt, const Theme& theme);
QString node_page(const RunData& data, NodeId node, Seconds now, const Theme& theme);
/// For when nothing is selected. `baseline` may be null.
QString run_page(const RunData& data, const RunData* baseline, const Theme& theme);
/// What most held the run's jobs up, and whom.
QString findings_page(const RunData& data, const Theme& theme);

}  // namespace twinrack::gui
