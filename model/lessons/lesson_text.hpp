#pragma once

#include <string>
#include <string_view>

namespace twinrack::lessons {

/// What a lesson says, for a terminal of 80 columns: behind a bar that tells it from the commands' output. A command
/// between backticks stays on one line.
std::string set_apart(std::string_view said);

}  // namespace twinrack::lessons
