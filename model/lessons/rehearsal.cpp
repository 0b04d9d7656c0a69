#include "model/lessons/rehearsal.hpp"

#include <fmt/core.h>

#include "model/lessons/lesson_player.hpp"
#include "model/lessons/lesson_text.hpp"

namespace twinrack::lessons {
namespace {

class Rehearser {
public:
  explicit Rehearser(const Lesson& lesson)
      : shell_({.scene = {.scene = lesson.file.string()}}), player_(lesson, LessonPlayer::Detours::Accept) {}

  Rehearsal play() && {
    unseen_id_ = shell_.state().unused_id;
    record(player_.enter(shell_, "restart"));
    while (play_step()) {
      ++result_.steps_passed;
      if (page().phase == Phase::Finished) break;
      type("next");
    }
    return std::move(result_);
  }

private:
  const Page& page() const { return player_.page(); }
  const LessonStep& step() const { return player_.lesson().steps[page().step]; }
  bool meets_checks() const { return player_.right_choices().has_value(); }

  void fault(std::string_view text) {
    result_.faults.push_back(located(step().where, fmt::format("step {}: {}", page().step + 1, text)));
  }

  void record(const LessonPlayer::Turn& turn) {
    result_.transcript += turn.reply.text() + set_apart(turn.said);
    if (turn.said.find(unknown_figure) != std::string::npos)
      fault("a figure in its text has no value, as of a job that has not started or ended");
  }

  void type(const std::string& line) {
    result_.transcript += fmt::format("{}{}\n", shell_.prompt(), line);
    record(player_.enter(shell_, line));
  }

  void try_mistakes() {
    for (const std::vector<Prose>& mistake : step().mistakes) {
      for (const Prose& line : mistake) player_.enter(shell_, player_.filled_in(line, shell_));
      if (meets_checks()) {
        fault(fmt::format("the mistake `{}` passes the checks", player_.filled_in(mistake.front(), shell_)));
      } else {
        ++result_.mistakes_refused;
      }
      player_.enter(shell_, "retry");
    }
  }

  void look_for_refused_jobs() {
    for (const JobRecord& job : shell_.state().jobs) {
      if (job.id.number >= unseen_id_ && job.state == JobState::Rejected && job.user.str() != shell_.user())
        fault(fmt::format("Slurm refuses {}'s job under `meanwhile`: {}", job.user.str(), job.reason.str()));
    }
    unseen_id_ = shell_.state().unused_id;
  }

  bool play_step() {
    if (!step().task.empty() && meets_checks()) fault("its checks are met before the student has done anything");
    try_mistakes();
    // The right answer is known only afterwards, so it comes last.
    if (page().phase == Phase::Predicting && !page().task.empty())
      result_.transcript += set_apart("Your turn: " + page().task);
    for (const Prose& line : step().solution) type(player_.filled_in(line, shell_));
    look_for_refused_jobs();
    if (!meets_checks()) {
      fault("its solution does not meet its checks. " + player_.enter(shell_, "hint").said);
      return false;
    }
    if (!page().choices.empty()) try_answers();
    return page().is_passed();
  }

  void try_answers() {
    const std::vector<int> right = *player_.right_choices();
    const int answer = right.empty() ? 0 : right.front();
    if (right.size() != 1) {
      fault(fmt::format("the simulation bears out {} of its choices; exactly one should hold", right.size()));
    } else if (step().expected_choice.value_or(answer) != answer) {
      fault(fmt::format("its `answer` is {}, but the simulation bears out {}", letter_of(*step().expected_choice),
                        letter_of(answer)));
    }
    type(fmt::format("answer {}", letter_of(answer)));
  }

  Shell shell_;
  LessonPlayer player_;
  Rehearsal result_;
  std::int64_t unseen_id_ = 0;
};

}  // namespace

Rehearsal rehearse(const Lesson& lesson) { return Rehearser(lesson).play(); }

}  // namespace twinrack::lessons
