#include "app/gui/terminal/terminal_panel.hpp"

#include <QBoxLayout>
#include <QSplitter>
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "app/gui/core/canvas.hpp"
#include "app/gui/terminal/console.hpp"
#include "app/gui/terminal/script_editor.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/scene_output.hpp"
#include "model/formats/scene_work.hpp"

namespace twinrack::gui {
namespace {

/// A Shell's default scene is not the window's.
SceneOptions with_its_name(SceneOptions scene) {
  if (scene.scene.empty() && scene.workload.empty())
    scene.scene = find_bundled(Bundled::Scene, default_scene).value_or("");
  return scene;
}

Console::Ink ink_for(const Printed& part) {
  if (part.text.starts_with("hint:") || part.text.starts_with("note:")) return Console::Ink::Hint;
  return part.is_error ? Console::Ink::Error : Console::Ink::Output;
}

}  // namespace

struct TerminalPanel::Answer {
  std::shared_ptr<Shell> shell;
  std::optional<Reply> reply;
  Seconds began;
  std::map<std::string, HomeFile> files;
};

TerminalPanel::TerminalPanel(Session& session)
    : session_(session),
      driver_(session.state()),
      console_(new Console(session.state())),
      editor_(new ScriptEditor(session.state())) {
  auto* const parts = new QSplitter;
  parts->addWidget(console_);
  parts->addWidget(editor_);
  parts->setChildrenCollapsible(false);
  parts->setHandleWidth(1);
  parts->setSizes({6'500, 3'500});
  editor_->hide();
  auto* const row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(parts);
  setFocusProxy(console_);

  connect(console_, &Console::entered, this,
          [this](const QString& line) { line.isEmpty() && next_prompt_ ? skip() : type(line); });
  connect(console_, &Console::completion_wanted, this, &TerminalPanel::complete);
  connect(console_, &Console::interrupted, this, &TerminalPanel::interrupt);
  // Going back, or far ahead, takes the simulation a moment, which passes while the line is typed.
  connect(console_, &Console::typing, this, [this] {
    if (is_idle() &&
        (session_.state().playing() || !shell_ || std::abs((shell_->now() - session_.state().now()).value) >= 1))
      work({});
  });
  connect(editor_, &ScriptEditor::submitted, this, [this](const QString& name) {
    type("sbatch " + to_qt(shell_word(name.toStdString())));
    console_->setFocus();
  });
  connect(editor_, &ScriptEditor::closed, this, [this] {
    editor_->hide();
    console_->setFocus();
  });

  connect(&session.state(), &ViewState::opened, this, &TerminalPanel::start_again);
  connect(&session, &Session::opened, this, [this] {
    if (isVisible() && !shell_ && !is_working_) work({}, false);
  });
  connect(&session, &Session::recomputed, this, [this] {
    // A new run of the same settings means that the scene's files were read again.
    is_stale_ |= !std::exchange(expects_run_, false) && argument_list(window_scene()) == synchronised_;
    play_if_ready();
  });
  connect(&session, &Session::failed, this, &TerminalPanel::skip);
  connect(&session.state(), &ViewState::time_changed, this, [this] {
    if (driver_.is_active()) reveal(session_.state().now());
  });
  connect(&driver_, &ClockDriver::finished, this, [this] {
    reveal(never);
    go_on();
  });
}

TerminalPanel::~TerminalPanel() {
  if (shell_) shell_->break_off();
}

void TerminalPanel::showEvent(QShowEvent* /*event*/) {
  if (!shell_ && !is_working_ && session_.state().run()) work({}, false);
}

void TerminalPanel::start_again() {
  if (shell_) std::exchange(shell_, nullptr)->break_off();
  delete std::exchange(task_owner_, nullptr);
  driver_.abandon();
  is_working_ = expects_run_ = is_stale_ = false;
  lines_.clear();
  unrevealed_.clear();
  to_play_.reset();
  next_prompt_.reset();
  console_->clear();
  console_->set_prompt({});
  editor_->forget_all();
  editor_->hide();
}

void TerminalPanel::type(const QString& line) {
  lines_.push_back({line});
  go_on();
}

void TerminalPanel::send(const QString& line) {
  lines_.push_back({line, false});
  go_on();
}

void TerminalPanel::print(const QString& text) {
  console_->append(text.endsWith('\n') ? text : text + '\n', Console::Ink::Hint);
}

void TerminalPanel::go_on() {
  if (is_working_ || lines_.empty() || !session_.state().run()) return;
  if (!shell_) return work({}, false);
  // Typing ahead cuts the play short. That comes back here.
  if (to_play_ || driver_.is_active()) return skip();
  const Line line = lines_.front();
  lines_.pop_front();
  if (line.is_shown) console_->append(console_->prompt() + line.text + '\n', Console::Ink::Typed);
  constexpr int longest_label = 40;
  label_ = line.text.simplified().left(longest_label);
  work([enter = interceptor_, text = line.text.toStdString()](Shell& shell) {
    Reply reply = enter ? enter(shell, text) : shell.enter(text);
    if (shell.is_over()) shell.log_in_again();
    return reply;
  });
}

SceneOptions TerminalPanel::window_scene() const {
  SceneOptions scene = with_its_name(session_.options());
  for (const Document& measured : measurements_of(session_.state().run()->run()).children)
    scene.settings.push_back(appending("measurements", measured));
  return scene;
}

void TerminalPanel::work(const Task& task, bool follows_clock) {
  ViewState& state = session_.state();
  if (follows_clock) state.set_playing(false);
  is_working_ = true;
  if (task_owner_ == nullptr) task_owner_ = new QObject(this);
  const SceneOptions scene = window_scene();
  const bool has_changed = std::exchange(synchronised_, argument_list(scene)) != synchronised_;
  const auto answer_in_background =
      [=, known = shell_, changes = editor_->take_changes(), is_stale = std::exchange(is_stale_, false),
       options = Shell::Options{with_its_name(session_.scene()), session_.program().toStdString()}, now = state.now()] {
        Answer answer{known ? known : std::make_shared<Shell>(options)};
        Shell& shell = *answer.shell;
        if (is_stale) shell.reread();
        if (follows_clock || !known)
          shell.change_scene(has_changed || !known ? scene : shell.scene(), follows_clock ? now : Seconds{});
        answer.began = shell.now();
        for (const auto& [name, text] : changes) shell.write_file(name, text);
        if (task) answer.reply = task(shell);
        answer.files = shell.files();
        return answer;
      };
  in_background(task_owner_, answer_in_background, [this](Outcome<Answer> outcome) {
    is_working_ = false;
    if (outcome.value) return take(std::move(*outcome.value));
    console_->append("twinrack: " + outcome.failure.message + '\n', Console::Ink::Error);
    synchronised_.clear();
    lines_.clear();
    Q_EMIT answered();
  });
}

void TerminalPanel::take(Answer answer) {
  const bool is_first = !std::exchange(shell_, answer.shell);
  editor_->show_files(std::move(answer.files));
  if (!answer.reply) {
    console_->set_prompt(to_qt(shell_->prompt()),
                         is_first ? "help lists the commands, and nano FILE edits a script" : "");
    return go_on();
  }
  const Reply& reply = *answer.reply;
  if (reply.clears) console_->clear();
  if (reply.edit) edit(to_qt(*reply.edit));
  const Interval when{std::min(answer.began, shell_->now()), shell_->now()};
  const bool submits = std::ranges::any_of(shell_->state().jobs, [&](const JobRecord& job) {
    return !job.typed.empty() && !job.on_login_node() && job.submit == when.from + Seconds{1};
  });
  unrevealed_.assign(reply.printed.begin(), reply.printed.end());
  next_prompt_ = to_qt(shell_->prompt());
  playing_from_ = when.from;
  if (when.to != answer.began) to_play_ = {when, submits};
  tell_session(shell_->scene());
  // What takes only the second in which it is typed is answered at once.
  const bool is_brief = when.to - when.from <= Seconds{1};
  if (!is_brief) console_->set_prompt({}, "time passes: Enter skips ahead, Ctrl+C interrupts");
  reveal(is_brief ? never : when.from + Seconds{1});
  play_if_ready();
  go_on();
}

/// Ctrl-C, and a lesson that goes back, also take settings away.
void TerminalPanel::tell_session(const SceneOptions& scene) {
  const std::set<std::string> wanted(scene.settings.begin(), scene.settings.end());
  // What was done elsewhere in the window since the Shell was given the line is not the Shell's to take away.
  const auto was_dropped = [&](const std::string& setting) {
    return !wanted.contains(setting) && synchronised_.contains(to_qt(setting));
  };
  const bool was_in_step = argument_list(window_scene()) == synchronised_;
  while (!session_.undo_label().isEmpty() && std::ranges::any_of(session_.options().settings, was_dropped)) {
    expects_run_ = true;
    session_.undo();
  }
  const std::vector<std::string> present = window_scene().settings;
  std::multiset<std::string> known(present.begin(), present.end());
  std::vector<std::string> added;
  for (const std::string& setting : scene.settings) {
    if (known.extract(setting).empty()) added.push_back(setting);
  }
  expects_run_ |= !added.empty();
  if (!added.empty()) session_.act(label_, added);
  if (was_in_step) synchronised_ = argument_list(window_scene());
}

void TerminalPanel::play_if_ready() {
  if (!to_play_ || session_.busy()) return;
  const Unplayed unplayed = *std::exchange(to_play_, std::nullopt);
  driver_.play(unplayed.when, unplayed.submits);
}

void TerminalPanel::skip() {
  if (!to_play_) return driver_.finish();
  session_.state().advance_to(std::exchange(to_play_, std::nullopt)->when.to);
  reveal(never);
  go_on();
}

void TerminalPanel::reveal(Seconds until) {
  while (!unrevealed_.empty() && unrevealed_.front().at <= until) {
    const Console::Ink ink = ink_for(unrevealed_.front());
    std::string text;
    for (; !unrevealed_.empty() && unrevealed_.front().at <= until && ink_for(unrevealed_.front()) == ink;
         unrevealed_.pop_front())
      text += unrevealed_.front().text;
    console_->append(to_qt(text), ink);
  }
  if (until != never || !next_prompt_) return;
  console_->set_prompt(*std::exchange(next_prompt_, std::nullopt));
  Q_EMIT answered();
}

void TerminalPanel::complete(const QString& line) {
  if (shell() == nullptr) return;
  const std::vector<std::string> words = shell_->completions(line.toStdString());
  const std::string added = completed_part(line.toStdString(), words);
  console_->insert(to_qt(added));
  if (added.empty() && !words.empty())
    console_->append(to_qt(fmt::format("{}\n", fmt::join(words, "  "))), Console::Ink::Output);
}

void TerminalPanel::interrupt() {
  lines_.clear();
  if (is_working_ && shell_) return shell_->break_off();
  if (shell() == nullptr || (!next_prompt_ && shell_->prompt() != "> ")) return;
  const Seconds moment = next_prompt_ ? std::max(session_.state().now(), playing_from_) : shell_->now();
  driver_.abandon();
  to_play_.reset();
  unrevealed_.clear();
  label_ = "Ctrl+C";
  work([moment](Shell& shell) { return shell.interrupt(moment); }, false);
}

void TerminalPanel::edit(const QString& name) {
  editor_->show();
  editor_->open(name);
}

}  // namespace twinrack::gui
