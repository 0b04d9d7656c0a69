#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/shell/prompt_loop.hpp"
#include "app/cli/terminal.hpp"
#include "model/base/text.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/results_json.hpp"
#include "model/lessons/lesson_player.hpp"
#include "model/lessons/lesson_text.hpp"
#include "model/lessons/rehearsal.hpp"

namespace twinrack::cli {
namespace {

using namespace lessons;

void list_lessons(bool as_json) {
  Json list = Json::array();
  std::string text;
  std::filesystem::path file;
  for (const std::string& name : bundled_names(Bundled::Lesson)) {
    file = std::filesystem::canonical(*find_bundled(Bundled::Lesson, name));
    const std::string title = lesson_title(file);
    list.push_back({{"name", name}, {"title", title}, {"file", file.string()}});
    text += fmt::format("{:<26}{}\n", name, title);
  }
  print_result(as_json ? json_text({{"lessons", list}})
                       : fmt::format("{}\nStart with `twinrack lesson 1`. The files are in {}.\n", text,
                                     file.parent_path().string()));
}

void check_lesson(const Lesson& lesson, bool as_json) {
  const Rehearsal rehearsal = rehearse(lesson);
  if (as_json) {
    print_result(json_text({{"title", lesson.title},
                            {"steps", lesson.steps.size()},
                            {"steps_passed", rehearsal.steps_passed},
                            {"mistakes_refused", rehearsal.mistakes_refused},
                            {"faults", rehearsal.faults},
                            {"transcript", rehearsal.transcript}}));
  } else {
    print_result(fmt::format("{}{} of {} passed, {} refused, {}.\n", rehearsal.transcript, rehearsal.steps_passed,
                             counted(std::ssize(lesson.steps), "step"), counted(rehearsal.mistakes_refused, "mistake"),
                             counted(std::ssize(rehearsal.faults), "fault")));
  }
  if (!rehearsal.faults.empty()) throw InputError({}, fmt::to_string(fmt::join(rehearsal.faults, "\n")));
}

void play_lesson(Lesson lesson) {
  Shell shell({.scene = {.scene = lesson.file.string()}, .reads_real_scripts = true});
  LessonPlayer player(std::move(lesson));
  print_result(set_apart(player.enter(shell, "restart").said));
  read_and_answer(shell, [&](std::string_view line) {
    auto [reply, said] = player.enter(shell, line);
    if (!said.empty()) reply.printed.push_back({shell.now(), set_apart(said)});
    return reply;
  });
  if (const Page& page = player.page(); page.phase != Phase::Finished)
    print_result(fmt::format("You left the lesson at step {} of {}.\n", page.step + 1, page.steps));
}

}  // namespace

void lesson_command(const LessonOptions& options) {
  if (options.lesson.empty()) return list_lessons(options.json);
  Lesson lesson = read_lesson(find_lesson(options.lesson));
  if (options.check) return check_lesson(lesson, options.json);
  if (options.json) throw InputError({}, "a lesson that is being played has no JSON; add --check, or leave --json out");
  play_lesson(std::move(lesson));
}

}  // namespace twinrack::cli
