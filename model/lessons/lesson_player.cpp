#include "model/lessons/lesson_player.hpp"

#include <algorithm>
#include <future>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/lessons/rehearsal.hpp"

namespace twinrack::lessons {
namespace {

constexpr std::string_view own_words =
    "Besides the cluster's commands you can type `hint`, `solution`, `step` to see the step again, `retry` to turn the "
    "cluster back to its start, and `restart`.";
constexpr std::string_view where_to_look =
    "`sacct -X -o JobID,State,AllocCPUS,Start,Elapsed` shows what your jobs did.";
constexpr std::string_view on_a_detour =
    "That run differs from the one that the question is about, and so does its result. `retry` turns the clock back, "
    "and `solution` shows one way to do it.";

std::string paragraphs(std::initializer_list<std::string_view> all) {
  std::string text;
  for (const std::string_view one : all) {
    if (!one.empty()) text.append(text.empty() ? "" : "\n\n").append(one);
  }
  return text;
}

/// YAML's folded text has one line end between paragraphs.
std::string spaced(std::string_view text) { return fmt::to_string(fmt::join(split(text, "\n"), "\n\n")); }

std::string question_text(const Page& page) {
  if (page.choices.empty()) return "";
  std::string text = (page.task.empty() ? "Question: " : "Predict: ") + page.question;
  for (int choice = 0; choice < std::ssize(page.choices); ++choice)
    text += fmt::format("\n  {}) {}", letter_of(choice), page.choices[choice]);
  return text + (page.is_passed() ? "" : "\nType `answer` and a letter.");
}

std::string task_text(const Page& page) { return page.task.empty() ? "" : "Your turn: " + page.task; }

std::string ending_text(const Page& page) {
  return paragraphs({page.remark, page.explanation, page.phase == Phase::Explained ? "Type `next` to go on." : ""});
}

std::string page_text(const Page& page) {
  return paragraphs({fmt::format("Step {} of {}", page.step + 1, page.steps), page.say, question_text(page),
                     page.phase == Phase::Predicting ? "" : task_text(page),
                     page.is_passed() ? ending_text(page) : ""});
}

}  // namespace

LessonPlayer::LessonPlayer(Lesson lesson, Detours detours) : lesson_(std::move(lesson)) {
  if (detours == Detours::Accept) return;
  // Rehearsed once, and only if a student's run needs it.
  const std::shared_future<bool> is_sound = std::async(std::launch::deferred, [lesson = lesson_] {
    try {
      return rehearse(lesson).faults.empty();
    } catch (const InputError&) {
      return false;
    }
  });
  for (LessonStep& step : lesson_.steps) {
    if (!step.expected_choice || step.task.empty()) continue;
    const Condition expected = step.choices[*step.expected_choice].condition;
    step.checks.push_back(
        {{expected.source, [=](const Observation& seen) { return expected.holds(seen) || !is_sound.get(); }},
         read_prose(on_a_detour, {}, step.where)});
  }
}

LessonPlayer::Turn LessonPlayer::enter(Shell& shell, std::string_view line) {
  const bool continues_a_command = shell.prompt() == "> ";
  if (auto said = continues_a_command ? std::nullopt : obey(shell, trimmed(line))) return {{}, std::move(*said)};
  Turn turn{shell.enter(line)};
  constexpr std::size_t most_remembered = 1 << 20;
  printed_ += turn.reply.text();
  printed_.erase(0, printed_.size() - std::min(printed_.size(), most_remembered));
  if (!shell.is_over()) turn.said = paragraphs({trimmed(line) == "help" ? own_words : "", review(shell)});
  return turn;
}

std::optional<std::string> LessonPlayer::obey(Shell& shell, std::string_view line) {
  const std::string word = lowered(line.substr(0, line.find(' ')));
  if (word == "answer") return answer(shell, trimmed(line.substr(word.size())));
  if (word.size() < line.size()) return std::nullopt;
  if (page_.takes_an_answer() && parse_choice(word, page_.choices.size())) return answer(shell, word);
  if (word == "restart") return restart(shell);
  if (word == "step") return page_text(page_);
  if (word == "hint") return hint(shell);
  if (word == "solution") return remark(solution(shell));
  if (word == "next") return go_on(shell);
  if (word != "retry") return std::nullopt;
  shell.change_scene(origin_.scene, origin_.now);
  return open_page(shell);
}

std::string LessonPlayer::restart(Shell& shell) {
  if (page_.steps > 0) shell.reset();
  jobs_.clear();
  predictions_.clear();
  return paragraphs({lesson_.title, own_words, begin_step(shell, 0)});
}

std::string LessonPlayer::go_on(Shell& shell) {
  if (page_.phase == Phase::Finished) return "That was the last step.";
  if (page_.phase == Phase::Explained) return begin_step(shell, page_.step + 1);
  // A window's clock may have moved since the last line.
  if (std::string news = review(shell); page_.is_passed()) return news;
  return remark(page_.phase == Phase::Acting ? "This step is not done yet. `hint` says what is missing."
                                             : "This step still needs an answer.");
}

std::string LessonPlayer::begin_step(Shell& shell, int index) {
  page_.step = index;
  if (!step().meanwhile.empty()) {
    SceneOptions scene = shell.scene();
    std::int64_t id = shell.state().unused_id;
    for (const Happening& happening : step().meanwhile) {
      scene.settings.push_back(setting_of(happening, shell.now(), id));
      if (const Document* name = happening.entry.find("name")) jobs_[name->scalar] = {id};
      if (!happening.is_event()) ++id;
    }
    // A second, so that what happens at once has happened.
    shell.change_scene(std::move(scene), shell.now() + Seconds{1});
  }
  if (step().skip > Seconds{}) shell.move_to(shell.now() + step().skip);
  origin_ = {shell.scene(), shell.now(), shell.state().unused_id};
  return open_page(shell);
}

std::string LessonPlayer::open_page(const Shell& shell) {
  const auto text = [&](const Prose& prose) { return spaced(filled_in(prose, shell)); };
  printed_.clear();
  right_.reset();
  last_nudge_ = {};
  page_ = {.title = lesson_.title,
           .step = page_.step,
           .steps = static_cast<int>(lesson_.steps.size()),
           .phase = step().choices.empty() ? Phase::Acting : Phase::Predicting,
           .say = text(step().say),
           .question = text(step().question),
           .task = text(step().task)};
  for (const Claim& choice : step().choices) page_.choices.push_back(text(choice.text));
  review(shell);
  if (!page_.is_passed()) page_.remark.clear();
  return page_text(page_);
}

std::string LessonPlayer::answer(const Shell& shell, std::string_view word) {
  if (!page_.takes_an_answer()) return "No question is open.";
  const std::optional<int> choice = parse_choice(word, page_.choices.size());
  if (!choice)
    return fmt::format("Answer with a letter from a to {}.", letter_of(static_cast<int>(page_.choices.size()) - 1));
  page_.chosen = choice;
  page_.remark.clear();
  if (page_.phase == Phase::Predicting) page_.phase = Phase::Acting;
  if (right_) return judge();
  const std::string news = review(shell);
  return right_ ? news : paragraphs({"Now see whether the cluster agrees.", task_text(page_)});
}

std::string LessonPlayer::review(const Shell& shell) {
  if (right_ || !name_jobs(shell)) return "";
  if (const Claim* const unmet = first_unmet(shell)) {
    const std::int64_t job = step().job_name.empty() ? 0 : *jobs_[step().job_name].rbegin();
    const std::pair failure(nudge(shell, *unmet), job);
    return std::exchange(last_nudge_, failure) == failure ? "" : remark(failure.first);
  }
  right_.emplace();
  for (int choice = 0; choice < std::ssize(step().choices); ++choice) {
    if (step().choices[choice].condition.holds(seen(shell))) right_->push_back(choice);
  }
  explanation_ = spaced(filled_in(step().explanation, shell));
  if (page_.phase != Phase::Predicting) return judge();
  return page_.task.empty() ? "" : remark("The task is done, but the question still needs an answer.");
}

std::string LessonPlayer::judge() {
  page_.remark = page_.task.empty() ? "" : "Done.";
  if (page_.chosen && right_->empty()) {
    page_.remark = "What happened fits none of the choices, so the question does not count.";
  } else if (page_.chosen) {
    const bool is_right = std::ranges::count(*right_, *page_.chosen) > 0;
    predictions_.try_emplace(page_.step, is_right);
    const std::string choice = fmt::format("{}) {}", letter_of(*page_.chosen), page_.choices[*page_.chosen]);
    if (!is_right) {
      page_.phase = Phase::Correcting;
      page_.refuted.push_back(*page_.chosen);
      return remark(paragraphs(
          {fmt::format("The cluster disagrees with \"{}\". Look at what happened, and answer again.", choice),
           step().job_name.empty() ? "" : where_to_look}));
    }
    page_.remark = "Right: " + choice;
  }
  page_.explanation = explanation_;
  page_.phase = page_.step + 1 < page_.steps ? Phase::Explained : Phase::Finished;
  if (page_.phase == Phase::Finished) {
    const auto right = std::ranges::count_if(predictions_, [](const auto& step) { return step.second; });
    const std::string score = fmt::format(" Right at the first try: {} of {}.", right, predictions_.size());
    page_.explanation = paragraphs({explanation_, "The lesson is complete." + (predictions_.empty() ? "" : score)});
  }
  return ending_text(page_);
}

std::string LessonPlayer::remark(std::string text) {
  if (!page_.is_passed()) page_.remark = text;
  return text;
}

const Claim* LessonPlayer::first_unmet(const Shell& shell) const {
  const auto unmet =
      std::ranges::find_if(step().checks, [&](const Claim& check) { return !check.condition.holds(seen(shell)); });
  return unmet == step().checks.end() ? nullptr : &*unmet;
}

bool LessonPlayer::name_jobs(const Shell& shell) {
  // Each try reads all jobs, and a loop can submit thousands.
  constexpr int most_tries = 100;
  if (step().job_name.empty()) return true;
  std::set<std::int64_t> own;
  for (const JobRecord& job : shell.state().jobs) {
    if (job.id.number >= origin_.first_id && job.user.str() == shell.user()) own.insert(job.id.number);
  }
  std::set<std::int64_t>& named = jobs_[step().job_name] = {};
  std::set<std::int64_t> nearest;
  const Claim* furthest = nullptr;
  int tries = 0;
  for (auto id = own.rbegin(); id != own.rend() && tries++ < most_tries; ++id) {
    if (!step().takes_several_jobs) named.clear();
    named.insert(*id);
    const Claim* const unmet = first_unmet(shell);
    if (unmet == nullptr) return true;
    if (furthest == nullptr || (step().takes_several_jobs && unmet > furthest)) {
      furthest = unmet;
      nearest = named;
    }
  }
  named = std::move(nearest);
  return !named.empty();
}

std::string LessonPlayer::nudge(const Shell& shell, const Claim& unmet) const {
  if (!unmet.text.empty()) return spaced(filled_in(unmet.text, shell));
  if (step().job_name.empty()) return "";
  const auto figure = [&](std::string_view name) {
    return find_figure(step().job_name, name, {}).read(seen(shell)).text;
  };
  const std::string state = figure("state");
  if (state == "REJECTED") return "Slurm refused that job. Its message says why.";
  if (is_one_of(state, "PENDING RUNNING SUSPENDED"))
    return fmt::format("Job {} is {}. `wait` skips to its end, and `sleep 60` a minute.", figure("id"), state);
  return fmt::format("Job {} ended as {}, and is not what the step asks for. Try `hint`.", figure("id"), state);
}

std::string LessonPlayer::hint(const Shell& shell) {
  if (std::string news = review(shell); right_ && !news.empty()) return news;
  if (page_.is_passed()) return "This step is done.";
  const Claim* const unmet = right_ || !name_jobs(shell) ? nullptr : first_unmet(shell);
  const std::string text =
      paragraphs({unmet == nullptr ? "" : nudge(shell, *unmet), spaced(filled_in(step().hint, shell))});
  if (!text.empty()) return remark(text);
  return remark(std::string(right_ ? where_to_look : "This step has no hint. `solution` shows one way to do it."));
}

std::string LessonPlayer::solution(const Shell& shell) const {
  if (step().solution.empty()) return "This step has nothing to type.";
  std::string text = "One way to do it:";
  for (const Prose& line : step().solution) text += fmt::format("\n  `{}`", filled_in(line, shell));
  for (std::size_t at = 0; (at = text.find(unknown_figure, at)) != std::string::npos;)
    text.replace(at, unknown_figure.size(), "...");
  return text;
}

}  // namespace twinrack::lessons
