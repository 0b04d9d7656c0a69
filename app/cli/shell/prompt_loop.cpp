#include "app/cli/shell/prompt_loop.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <iostream>

#include <boost/scope_exit.hpp>
#include <unistd.h>

#include "app/cli/shell/line_editor.hpp"
#include "app/cli/terminal.hpp"
#include "model/formats/text_file.hpp"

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

/// Ctrl-C ends the line, and not the session.
Reply enter_until_interrupted(Shell& shell, const std::function<Reply()>& enter) {
  static std::atomic<Shell*> at_work;
  at_work = &shell;
  const auto before = std::signal(SIGINT, [](int) { at_work.load()->break_off(); });
  BOOST_SCOPE_EXIT_ALL(&) { std::signal(SIGINT, before); };
  return enter();
}

void answer_a_person(Shell& shell, const std::function<Reply(std::string_view)>& enter) {
  LineEditor editor([&](std::string_view line) { return shell.completions(line); });

  while (!shell.is_over()) {
    const LineEditor::Line line = editor.read(shell.prompt());
    if (line.is_interrupted || (line.is_end && shell.prompt() == "> ")) {
      shell.interrupt(shell.now());
      continue;
    }
    editor.remember(line.text);
    const Reply reply = enter_until_interrupted(shell, [&] { return enter(line.is_end ? "exit" : line.text); });
    print_reply(reply, true);
    if (reply.edit) retype_file(shell, *reply.edit, editor);
  }
}

void answer_a_pipe(Shell& shell, const std::function<Reply(std::string_view)>& enter) {
  std::string buffer(Shell::longest_input, '\0');
  for (int number = 1; !shell.is_over() && std::cin.peek() != EOF; ++number) {
    if (!std::cin.getline(buffer.data(), std::ssize(buffer)))
      throw InputError({Symbol("standard input"), number}, "this line is over 1 MB long; give the commands as text");
    std::string lines(buffer.data(), std::cin.gcount() - (std::cin.eof() ? 0 : 1));
    if (lines.starts_with("\ufeff")) lines.erase(0, 3);
    // The line ends of Windows and of old Macs.
    if (!lines.ends_with('\r')) lines += '\n';
    std::ranges::replace(lines, '\r', '\n');
    for_each_line(lines, [&](std::string_view line, int /*number*/) {
      const Reply reply = enter(line);
      print_reply(reply, false);
      if (reply.edit) print_diagnostic("an editor needs a terminal; from a pipe, write `cat > FILE <<EOF`\n");
    });
  }
  if (shell.prompt() != "> ") return;
  throw InputError({},
                   "the input ends inside a quote, a loop or a here-document, so its last lines were not carried out");
}

}  // namespace

void read_and_answer(Shell& shell, const std::function<Reply(std::string_view)>& enter) {
  isatty(STDIN_FILENO) != 0 ? answer_a_person(shell, enter) : answer_a_pipe(shell, enter);
}

}  // namespace twinrack::cli
