#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/formats/document.hpp"
#include "model/lessons/formula.hpp"

/// A lesson is a scene file with one more key, `lesson`, which lists its steps. docs/teaching.md has the format.
namespace twinrack::lessons {

/// A condition and its text: a choice and what makes it right, or a check and what to say while it fails.
struct Claim {
  Condition condition;
  Prose text;
};

/// Another person's job, or an admin's command, that a step brings in.
struct Happening {
  Document entry;  ///< As in a scene's `jobs` or `events`.
  Seconds after;   ///< The start of the step.

  bool is_event() const { return entry.find("do") != nullptr; }
};

struct LessonStep {
  Location where;
  std::vector<Happening> meanwhile;
  Seconds skip;  ///< How much time passes before the student's turn.
  Prose say, question, task, hint, explanation;
  std::vector<Claim> choices, checks;
  std::optional<int> expected_choice;  ///< The one that the explanation was written for.
  std::string job_name;                ///< For the student's job that meets the checks.
  bool takes_several_jobs = false;
  std::vector<Prose> solution;
  std::vector<std::vector<Prose>> mistakes;  ///< Each is some lines that must not meet the checks.
};

struct Lesson {
  std::filesystem::path file;
  std::string title;
  std::vector<LessonStep> steps;
};

/// A file, a bundled name such as "04-reserving", or either part of one: "4" or "reserving". Throws InputError.
std::filesystem::path find_lesson(std::string_view name);
/// Whether `name` is a file or a bundled lesson with the key `lesson`, where a bundled scene has no claim to it.
bool is_lesson(std::string_view name);
/// Throws InputError for a fault in the steps or in the scene.
Lesson read_lesson(const std::filesystem::path& file);
/// Without the steps, and so without a look at the scene.
std::string lesson_title(const std::filesystem::path& file);

/// The setting that adds it to a scene whose step starts at `now`. A job gets `id`, unless that is 0.
std::string setting_of(const Happening& happening, Seconds now, std::int64_t id);

/// "a", "B" or "2" as an index from 0.
std::optional<int> parse_choice(std::string_view word, std::size_t choices);
inline char letter_of(int choice) { return static_cast<char>('a' + choice); }

}  // namespace twinrack::lessons
