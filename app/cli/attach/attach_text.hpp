#pragma once

#include <string>

#include "app/cli/attach/attach_questions.hpp"

namespace twinrack::cli {

/// The cluster, its jobs, and what could not be seen.
std::string state_text(const live::Report& report);
/// The coming starts, the utilisation ahead and the drift.
std::string forecast_text(const live::Report& report);
/// One line, for each later look.
std::string update_text(const live::Report& report);
std::string answers_text(const Answers& answers, const live::Report& report);

}  // namespace twinrack::cli
