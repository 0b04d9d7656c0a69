#include "app/cli/shell/line_editor.hpp"

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdio>

#include <fmt/format.h>
#include <histedit.h>

#include "app/cli/terminal.hpp"
#include "model/base/text.hpp"
#include "model/commands/shell/shell.hpp"

namespace twinrack::cli {

struct LineEditor::State {
  Completer completer;
  std::string prompt;
  std::unique_ptr<::History, void (*)(::History*)> history{history_init(), history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor{nullptr, el_end};

  static State& of(EditLine* editor) {
    void* state = nullptr;
    el_get(editor, EL_CLIENTDATA, &state);
    return *static_cast<State*>(state);
  }
  static char* prompt_of(EditLine* editor) { return of(editor).prompt.data(); }

  static unsigned char complete(EditLine* editor, int /*key*/) {
    const LineInfo* const info = el_line(editor);
    const std::string line(info->buffer, info->cursor);
    const std::vector<std::string> words = of(editor).completer(line);
    if (words.empty()) return CC_REFRESH_BEEP;
    const std::string added = completed_part(line, words);
    if (!added.empty()) return el_insertstr(editor, added.c_str()) == 0 ? CC_REFRESH : CC_ERROR;
    print_result(fmt::format("\n{}\n", fmt::join(words, "  ")));
    return CC_REDISPLAY;
  }
};

LineEditor::LineEditor(Completer completer) : state_(std::make_unique<State>(State{std::move(completer)})) {
  // So that a pasted dash arrives whole, whatever the locale.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  state_->editor.reset(el_init("twinrack", stdin, stdout, stderr));
  EditLine* const editor = state_->editor.get();
  constexpr int remembered_lines = 1'000;
  HistEvent event;
  history(state_->history.get(), &event, H_SETSIZE, remembered_lines);
  history(state_->history.get(), &event, H_SETUNIQUE, 1);
  el_set(editor, EL_CLIENTDATA, state_.get());
  el_set(editor, EL_PROMPT, State::prompt_of);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_SIGNAL, 1);
  el_set(editor, EL_HIST, history, state_->history.get());
  el_set(editor, EL_ADDFN, "complete", "Complete the word", State::complete);
  el_set(editor, EL_BIND, "^I", "complete", nullptr);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
}

LineEditor::~LineEditor() = default;

LineEditor::Line LineEditor::read(const std::string& prompt, const std::string& start) {
  // While a line is read, Ctrl-C only drops it.
  struct sigaction drop_line {};
  struct sigaction before {};
  drop_line.sa_handler = [](int) {};
  sigaction(SIGINT, &drop_line, &before);
  state_->prompt = prompt;
  std::string keys = start;
  std::ranges::replace(keys, '\t', ' ');
  std::erase_if(keys, [](unsigned char key) { return key < ' ' || key == 0x7f; });
  if (!keys.empty()) el_push(state_->editor.get(), keys.c_str());
  int length = 0;
  const char* const text = el_gets(state_->editor.get(), &length);
  const bool is_interrupted = text == nullptr && length < 0 && errno == EINTR;
  sigaction(SIGINT, &before, nullptr);
  if (text == nullptr) print_result("\n");
  const std::string_view line = text == nullptr ? "" : text;
  return {std::string(line.substr(0, line.rfind('\n'))), text == nullptr && !is_interrupted, is_interrupted};
}

void LineEditor::remember(const std::string& line) {
  HistEvent event;
  if (!trimmed(line).empty()) history(state_->history.get(), &event, H_ENTER, line.c_str());
}

}  // namespace twinrack::cli
