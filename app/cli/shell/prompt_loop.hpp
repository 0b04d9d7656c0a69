#pragma once

#include <functional>
#include <string_view>

#include "model/commands/shell/shell.hpp"

namespace twinrack::cli {

/// Hands each line of standard input to `enter` and prints the reply, until the input or the shell is over. At a
/// terminal there is a prompt, with editing, history and completion.
void read_and_answer(Shell& shell, const std::function<Reply(std::string_view)>& enter);

}  // namespace twinrack::cli
