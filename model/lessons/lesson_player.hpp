#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/lessons/lesson.hpp"

namespace twinrack::lessons {

enum class Phase : std::uint8_t {
  Predicting,  ///< The question is open.
  Acting,      ///< The cluster does not meet the checks yet.
  Correcting,  ///< It does, and has shown the answer to be wrong.
  Explained,   ///< The step is passed.
  Finished,    ///< So is the last.
};

/// What a student sees of the current step. All text is plain, with commands between backticks.
struct Page {
  std::string title;
  int step = 0, steps = 0;
  Phase phase = Phase::Acting;
  std::string say, question, task;
  std::vector<std::string> choices;
  std::optional<int> chosen;
  std::vector<int> refuted;
  std::string remark;  ///< The last thing that the lesson said to the student's doings.
  std::string explanation;

  bool operator==(const Page&) const = default;
  bool is_passed() const { return phase >= Phase::Explained; }
  bool takes_an_answer() const { return !choices.empty() && !is_passed(); }
};

/// Leads a student through a lesson at a shell that was opened on the lesson's file. It looks at the cluster after each
/// line, and never at what was typed. Which choice is right is decided by what the cluster did.
class LessonPlayer {
public:
  struct Turn {
    Reply reply;       ///< The shell's. Empty if the line was for the lesson.
    std::string said;  ///< What is new on the page, for a terminal: a paragraph on each line.
  };

  /// What to make of a run that meets a step's checks, but bears out another choice than its `answer`.
  enum class Detours : std::uint8_t {
    Refuse,  ///< Unless the lesson fails its own rehearsal, so that its `answer` cannot be trusted.
    Accept,
  };

  explicit LessonPlayer(Lesson lesson, Detours detours = Detours::Refuse);

  /// Takes a line for the shell, or one of the lesson's own words. The first line must be "restart".
  Turn enter(Shell& shell, std::string_view line);

  const Lesson& lesson() const { return lesson_; }
  const Page& page() const { return page_; }
  std::string filled_in(const Prose& prose, const Shell& shell) const { return prose.filled_in(seen(shell)); }
  /// Once the checks are met: the choices whose conditions held then.
  const std::optional<std::vector<int>>& right_choices() const { return right_; }

private:
  /// Where a step began.
  struct Origin {
    SceneOptions scene;
    Seconds now;
    std::int64_t first_id = 0;  ///< The student's jobs of this step have it or a later one.
  };

  const LessonStep& step() const { return lesson_.steps[page_.step]; }
  Observation seen(const Shell& shell) const { return {shell, jobs_, printed_, origin_.now}; }

  std::optional<std::string> obey(Shell& shell, std::string_view line);
  std::string restart(Shell& shell);
  std::string go_on(Shell& shell);
  std::string begin_step(Shell& shell, int index);
  std::string open_page(const Shell& shell);
  std::string answer(const Shell& shell, std::string_view word);
  std::string review(const Shell& shell);
  std::string judge();
  std::string remark(std::string text);
  const Claim* first_unmet(const Shell& shell) const;
  /// Names the student's job that meets the checks, or else the latest. False if the step still lacks one.
  bool name_jobs(const Shell& shell);
  std::string nudge(const Shell& shell, const Claim& unmet) const;
  std::string hint(const Shell& shell);
  std::string solution(const Shell& shell) const;

  Lesson lesson_;
  Page page_;
  Origin origin_;
  NamedJobs jobs_;
  std::string printed_;
  std::pair<std::string, std::int64_t> last_nudge_;  ///< With its job, so that it is said once for each.
  std::optional<std::vector<int>> right_;
  std::string explanation_;
  std::map<int, bool> predictions_;  ///< By step, whether the first answer was right.
};

}  // namespace twinrack::lessons
