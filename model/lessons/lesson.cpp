#include "model/lessons/lesson.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "model/base/text.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/field.hpp"
#include "model/formats/scene_output.hpp"
#include "model/formats/text_file.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack::lessons {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_steps = 200;
constexpr std::size_t most_choices = 9;

Document document_in(const fs::path& file) {
  const TextFile text = read_text_file(file);
  return parse_yaml(text.text, text.at().file);
}

std::optional<fs::path> bundled_lesson(std::string_view name) {
  for (const std::string& known : bundled_names(Bundled::Lesson)) {
    const std::size_t dash = known.find('-');
    const std::optional<int> number = to_number<int>(name);
    if (equal_ignoring_case(name, known) || equal_ignoring_case(name, known.substr(dash + 1)) ||
        (number && number == to_number<int>(known.substr(0, dash)))) {
      return find_bundled(Bundled::Lesson, known);
    }
  }
  return std::nullopt;
}

class StepReader {
public:
  explicit StepReader(const Field& scene_jobs) {
    for (const Field& job : scene_jobs.items()) {
      if (const auto name = job["name"].text()) names_.push_back(*name);
    }
  }

  LessonStep read(const Field& field) {
    field.required().allow_only({"meanwhile", "skip", "say", "ask", "choices", "answer", "task", "job", "jobs", "check",
                                 "hint", "solution", "mistakes", "explain"});
    LessonStep step{.where = field.where(), .skip = time_in(field["skip"])};
    for (const Field& entry : field["meanwhile"].items()) {
      if (entry.required()["name"]) add_name(entry["name"]);
      step.meanwhile.push_back({entry.document(), time_in(entry["at"])});
    }
    // These are shown before the student has submitted anything, so they cannot speak of the step's own job.
    step.say = prose(field["say"]);
    step.question = prose(field["ask"]);
    step.task = prose(field["task"]);
    step.hint = prose(field["hint"]);
    for (const Field& choice : field["choices"].entries())
      step.choices.push_back({{}, read_prose(choice.key(), names_, choice.where())});
    read_action(field, step);
    read_choices(field, step);
    step.explanation = prose(field["explain"]);
    if (step.say.empty() && step.question.empty() && step.task.empty())
      field.fail("this step shows nothing; give it `say`, `ask` or `task`");
    return step;
  }

private:
  static Seconds time_in(const Field& field) {
    const Seconds time = field.duration().value_or(Seconds{});
    if (time > day * 365) field.fail_expecting("at most 365d");
    return time;
  }

  static void require_together(const Field& step, std::string_view key, std::initializer_list<std::string_view> all) {
    for (const std::string_view other : all) {
      if (step[other] && !step[key])
        step[other].fail(fmt::format("a step with `{}` needs `{}` too; add it", other, key));
    }
  }

  Prose prose(const Field& field) const { return read_prose(field.text().value_or(""), names_, field.where()); }

  std::vector<Prose> lines(const Field& field) const {
    std::vector<Prose> result;
    for (const Field& item : field.items()) {
      const std::string text = *item.required().text();
      for (const std::string_view line : split(text, "\n")) result.push_back(read_prose(line, names_, item.where()));
    }
    return result;
  }

  std::string add_name(const Field& field) {
    std::string name = *field.text();
    if (is_one_of(name, "shell cluster") || std::ranges::count(names_, name) > 0)
      field.fail(fmt::format("the name '{}' is taken; choose another", name));
    names_.push_back(name);
    return name;
  }

  void read_action(const Field& field, LessonStep& step) {
    require_together(field, "task", {"check", "job", "jobs", "solution", "mistakes"});
    require_together(field, "check", {"task"});
    require_together(field, "solution", {"task"});
    if (field["job"] && field["jobs"]) field["jobs"].fail("a step has `job` or `jobs`; remove one of the two");
    step.takes_several_jobs = bool{field["jobs"]};
    if (const Field name = field[step.takes_several_jobs ? "jobs" : "job"]) {
      step.job_name = add_name(name);
      if (!std::ranges::all_of(step.job_name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }) ||
          std::isalpha(static_cast<unsigned char>(step.job_name[0])) == 0) {
        name.fail_expecting("a word of letters, digits and '_' that starts with a letter");
      }
    }
    for (const Field& item : field["check"].items()) {
      if (!item.is_map()) {
        step.checks.push_back({read_condition(*item.required().text(), names_, item.where())});
        continue;
      }
      for (const Field& entry : item.entries())
        step.checks.push_back({read_condition(entry.key(), names_, entry.where()), prose(entry)});
    }
    if (field["check"] && step.checks.empty()) field["check"].fail("it is empty; give it a condition");
    step.solution = lines(field["solution"]);
    for (const Field& mistake : field["mistakes"].items()) step.mistakes.push_back(lines(mistake));
  }

  void read_choices(const Field& field, LessonStep& step) const {
    require_together(field, "ask", {"choices", "answer"});
    require_together(field, "choices", {"ask"});
    if (!field["ask"]) return;
    if (step.choices.size() < 2 || step.choices.size() > most_choices)
      field["choices"].fail(fmt::format("give 2 to {} lines of the form 'TEXT: CONDITION'", most_choices));
    for (auto choice = step.choices.begin(); const Field& entry : field["choices"].entries()) {
      if (!entry) entry.fail("this choice has no condition; after its colon, say what would make it right");
      choice++->condition = read_condition(*entry.text(), names_, entry.where());
    }
    step.expected_choice = field["answer"].parsed(
        [&](std::string_view word) { return parse_choice(word, step.choices.size()); },
        fmt::format("a letter from a to {}", letter_of(static_cast<int>(step.choices.size()) - 1)));
  }

  JobNames names_;
};

/// So that a fault in a late step shows before the class, and not in it.
void check_happenings(const Lesson& lesson) {
  SceneOptions options{.scene = lesson.file.string()};
  for (const LessonStep& step : lesson.steps) {
    if (step.meanwhile.empty()) continue;
    for (const Happening& happening : step.meanwhile) options.settings.push_back(setting_of(happening, {}, 0));
    try {
      load_scene(options);
    } catch (const InputError& error) {
      // The message starts with the setting, which the teacher never wrote.
      const std::string_view message = error.what();
      for (const Happening& happening : step.meanwhile) {
        if (const std::string option = fmt::format("--set {}: ", setting_of(happening, {}, 0));
            message.starts_with(option))
          throw InputError(happening.entry.where, fmt::format("in `meanwhile`: {}", message.substr(option.size())));
      }
      throw InputError(step.where, fmt::format("in `meanwhile`: {}", message));
    }
  }
}

}  // namespace

fs::path find_lesson(std::string_view name) {
  std::error_code unreadable;
  if (const auto bundled = bundled_lesson(name); bundled && !fs::is_regular_file(name, unreadable)) return *bundled;
  return find_file_or_bundled(Bundled::Lesson, name);
}

bool is_lesson(std::string_view name) {
  std::error_code unreadable;
  if (!fs::exists(name, unreadable)) return !find_bundled(Bundled::Scene, name) && bundled_lesson(name);
  if (!fs::is_regular_file(name, unreadable)) return false;
  try {
    return document_in(name).find("lesson") != nullptr;
  } catch (const InputError&) {
    // The reader of scenes has the better message.
    return false;
  }
}

std::string lesson_title(const fs::path& file) {
  const Document root = document_in(file);
  return Field(root)["title"].text().value_or(file.stem().string());
}

Lesson read_lesson(const fs::path& file) {
  const Document root = document_in(file);
  const Location whole_file{Symbol(file.string())};
  if (root.kind != Document::Kind::Map) throw InputError(whole_file, "a lesson is a map of keys, `lesson` among them");
  // A later format, or a misspelt `lesson`, is the first thing to say.
  Lesson lesson{file, load_scene({.scene = file.string()}).title};
  const std::vector<Field> steps = Field(root)["lesson"].items();
  if (steps.empty()) {
    throw InputError(whole_file,
                     "this scene has no `lesson` with a list of steps. Add one, or open it with `twinrack shell`");
  }
  if (steps.size() > most_steps) steps.front().fail(fmt::format("a lesson has at most {} steps", most_steps));
  StepReader reader{Field(root)["jobs"]};
  for (const Field& step : steps) lesson.steps.push_back(reader.read(step));
  check_happenings(lesson);
  return lesson;
}

std::string setting_of(const Happening& happening, Seconds now, std::int64_t id) {
  Document entry = happening.entry;
  entry.set("at", Document::of(scene_time(now + happening.after)));
  if (happening.is_event()) return appending("events", entry);
  if (id != 0) entry.set("id", Document::of(std::to_string(id)));
  return appending("jobs", entry);
}

std::optional<int> parse_choice(std::string_view word, std::size_t choices) {
  if (word.ends_with(')') || word.ends_with('.')) word.remove_suffix(1);
  if (word.size() != 1) return std::nullopt;
  const char sign = lowered(word).front();
  const int index = sign >= 'a' ? sign - 'a' : sign - '1';
  return index >= 0 && index < static_cast<int>(choices) ? std::optional(index) : std::nullopt;
}

}  // namespace twinrack::lessons
