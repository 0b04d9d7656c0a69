#include "app/cli/shell/prompt_loop.hpp"

#include <cstdio>
#include <iostream>
#include <optional>

#include <unistd.h>

#include "app/cli/shell/line_editor.hpp"
#include "app/cli/terminal.hpp"

namespace twinrack::cli {
namespace {

void print_reply(const Reply& reply, bool is_interactive) {
  if (reply.clears && is_interactive) print_bytes("\033[H\033[2J");
  for (const Printed& part : reply.printed) part.is_error ? print_diagnostic(part.text) : print_result(part.text);
}

/// An editor that needs nothing but the line editor, so that no program of this machine is started.
void retype_file(Shell& shell, const std::string& name, LineEditor& editor) {
  const auto files = shell.files();
  std::string_view old = files.contains(name) ? std::string_view(files.at(name).text) : "";
  print_result("Editing " + name +
               " a line at a time: change a line, or press Enter to keep it.\n"
               "Ctrl-D on an empty line after the last one saves the file, and Ctrl-C leaves it as it was.\n");
  std::string text;
  for (int number = 1;; ++number) {
    const std::string_view kept = old.substr(0, old.find('\n'));
    old.remove_prefix(std::min(kept.size() + 1, old.size()));
    const LineEditor::Line line =
        editor.read(std::to_string(number) + "| ", std::string(kept.substr(0, kept.find('\r'))));
    if (line.is_interrupted) return;
    if (line.is_end) break;
    text += line.text + '\n';
  }
  try {
    shell.write_file(name, text.append(old));
  } catch (const CommandError& error) {
    print_error(error.what());
  }
}

int answer_a_person(Shell& shell, const std::function<Reply(std::string_view)>& enter) {
  LineEditor editor([&](std::string_view line) { return shell.completions(line); });
  int status = 0;
  while (!shell.is_over()) {
    const LineEditor::Line line = editor.read(shell.prompt());
    if (line.is_interrupted || (line.is_end && shell.prompt() == "> ")) {
      shell.interrupt(shell.now());
      continue;
    }
    editor.remember(line.text);
    const Reply reply = enter(line.is_end ? "exit" : line.text);
    print_reply(reply, true);
    if (reply.edit) retype_file(shell, *reply.edit, editor);
    status = reply.status;
  }
  return status;
}

int answer_a_pipe(Shell& shell, const std::function<Reply(std::string_view)>& enter) {
  int status = 0;
  for (std::string line; !shell.is_over() && std::getline(std::cin, line);) {
    const Reply reply = enter(line.starts_with("\ufeff") ? line.substr(3) : line);
    print_reply(reply, false);
    if (reply.edit) print_diagnostic("an editor needs a terminal; from a pipe, write `cat > FILE <<EOF`\n");
    status = reply.status;
  }
  if (shell.prompt() != "> ") return status;
  throw InputError({},
                   "the input ends inside a quote, a loop or a here-document, so its last lines were not carried out");
}

}  // namespace

int read_and_answer(Shell& shell, const std::function<Reply(std::string_view)>& enter) {
  return isatty(STDIN_FILENO) != 0 ? answer_a_person(shell, enter) : answer_a_pipe(shell, enter);
}

}  // namespace twinrack::cli
