#pragma once

#include <string>
#include <vector>

#include "model/lessons/lesson.hpp"

namespace twinrack::lessons {

struct Rehearsal {
  std::string transcript;           ///< As a student sees it who types the solutions and gives the right answers.
  std::vector<std::string> faults;  ///< Each with file and line. Only a step that cannot be passed ends the rehearsal.
  int steps_passed = 0, mistakes_refused = 0;
};

/// Plays a lesson to its end. In each step, doing nothing and each mistake must fail the checks, the solution must meet
/// them, and the simulation must bear out exactly one choice: the expected one.
Rehearsal rehearse(const Lesson& lesson);

}  // namespace twinrack::lessons
