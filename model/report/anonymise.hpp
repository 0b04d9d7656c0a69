#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/report/report.hpp"

namespace twinrack::report {

/// How a report writes a user or an account. One that is only a number, as in SWF, gets its `kind` in front, so that it
/// cannot be taken for a figure.
std::string owner_text(std::string_view kind, std::string_view name);

/// Puts stand-ins for these names wherever one stands between word boundaries, as in a partition `smith_gpu`, and gives
/// the report a title that says nothing. Text that could hold other names, such as jobs' names, notes and paths, is for
/// the report's author to leave out.
void anonymise(Report& report, const std::vector<std::string>& users, const std::vector<std::string>& accounts);

}  // namespace twinrack::report
