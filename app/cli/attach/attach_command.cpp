#include "app/cli/attach/attach_command.hpp"

#include <chrono>
#include <cmath>
#include <set>
#include <thread>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "app/cli/attach/attach_folder.hpp"
#include "app/cli/attach/attach_questions.hpp"
#include "app/cli/attach/attach_text.hpp"
#include "app/cli/terminal.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "simgrid/launch/process.hpp"

namespace twinrack::cli {
namespace {

constexpr std::size_t largest_answer = std::size_t{512} << 20;
constexpr Seconds longest_pause = minute * 5;

std::string failure_of(const Words& command, const ProcessResult& result, bool over_ssh) {
  const std::vector<std::string_view> complaints = split(result.errors.empty() ? result.output : result.errors, "\n");
  const std::string said = complaints.empty() || result.timed_out ? "" : ": " + one_line(complaints.back());
  const bool is_missing =
      result.failure.ends_with("status 127") || result.failure.find("not on PATH") != std::string::npos;
  const std::string_view remedy = !is_missing ? ""
                                  : over_ssh  ? ". Slurm's commands must be on the PATH that `ssh HOST COMMAND` gets"
                                              : ". Run this on a login node, or reach one with --ssh HOST";
  const std::string what =
      result.failure.starts_with(command.front()) ? result.failure : command.front() + ": " + result.failure;
  return fmt::format("{}{}{}", what, said, remedy);
}

class Attachment {
public:
  explicit Attachment(const AttachOptions& options)
      : options_(options),
        interval_(duration_option("--interval", options.interval, {Seconds{1}, day}).value_or(minute)),
        timeout_(duration_option("--timeout", options.timeout, {Seconds{1}, hour}).value_or(Seconds{30})),
        past_(duration_option("--past", options.past, {{}, day * 30})),
        settings_{
            .history = duration_option("--history", options.history, {{}, day * 365}).value_or(week),
            .effort = {.horizon = duration_option("--horizon", options.horizon, {minute, day * 365}).value_or(week)},
            .anonymise = options.anonymise} {
    // Before anything is written.
    if (options.ssh) live::over_ssh(*options.ssh, {}, {});
    if (options.out) folder_.emplace(*options.out);
    twin_.emplace([this](const Words& command, const Words& variables) { return ask(command, variables); }, settings_,
                  folder_ ? folder_->read_ledger() : live::Ledger());
  }

  void look_once() {
    const live::Report report = look();
    const Answers answers = answer_questions(options_, report, *twin_);
    if (answers.cost) print_notes(answers.cost->refused_commands);
    if (!options_.json) {
      print_result(state_text(report) +
                   (answers.request || answers.cost ? answers_text(answers, report) : forecast_text(report)));
      return;
    }
    if (answers.cost) latest_["what_if"] = live::cost_json(*answers.cost);
    if (answers.request) latest_["sbatch"] = live::request_json(*answers.request);
    print_bytes(json_text(latest_));
  }

  /// Only the first look may fail for good: that is when a host is mistyped.
  [[noreturn]] void follow() {
    for (Seconds pause = interval_;; std::this_thread::sleep_for(std::chrono::duration<double>(pause.value))) {
      const auto began = std::chrono::steady_clock::now();
      const auto go_stale = [&](const std::exception& error) {
        pause = is_stale_ ? std::min(pause * 2, std::max(longest_pause, interval_)) : interval_;
        show_stale(error.what(), pause);
      };
      const bool is_first = latest_.is_null();
      try {
        show(look(), is_first);
        // A controller that is slow to answer is busy, and is asked less often.
        const Seconds took{std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count()};
        pause = std::max(interval_ - took, std::min(took, longest_pause));
      } catch (const live::Unanswered& error) {
        if (is_first) throw;
        go_stale(error);
      } catch (const InputError& error) {
        if (is_first) throw;
        go_stale(error);
      }
    }
  }

private:
  std::string ask(const Words& command, const Words& variables) {
    const Words words = options_.ssh ? live::over_ssh(*options_.ssh, command, variables) : command;
    std::map<std::string, std::string> environment;
    for (const std::string& variable : variables)
      environment.emplace(variable.substr(0, variable.find('=')), variable.substr(variable.find('=') + 1));
    if (folder_) folder_->log(quoted_line(command));
    ProcessResult result = run_process(words, timeout_, environment, largest_answer);
    if (result.output.size() == largest_answer) result = {.failure = command.front() + " printed more than 512 MB"};
    if (!result.failure.empty()) throw live::Unanswered(failure_of(command, result, options_.ssh.has_value()));
    return std::move(result.output);
  }

  /// An anonymised folder takes no command's own words.
  std::string_view saved_cause(std::string_view cause) const { return options_.anonymise ? "no answer" : cause; }

  live::Report look() {
    try {
      live::Report report = twin_->look();
      latest_ = live::report_json(report);
      if (folder_) save(report);
      std::vector<std::string> notes = report.scene.notes;
      std::erase_if(notes, [&](const std::string& note) {
        return note.starts_with("not visible") || !said_.insert(note).second;
      });
      print_notes(notes);
      return report;
    } catch (const live::Unanswered& error) {
      if (folder_) folder_->mark_stale(saved_cause(error.what()));
      throw;
    }
  }

  void save(const live::Report& report) {
    if (past_) {
      // Time 0 stays where it is, so that the times of a what-if keep their meaning from one look to the next.
      origin_ = std::min(origin_, minute * std::floor((report.observation.now - *past_) / minute));
      latest_["taken_s"] = std::llround((report.observation.now - origin_).value);
    }
    folder_->save(live::snapshot_yaml(report.snapshot(origin_)), latest_, twin_->ledger());
  }

  void print_json_line() const { print_bytes(latest_.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'); }

  void show(const live::Report& report, bool is_first) {
    if (std::exchange(is_stale_, false)) print_notes({"the cluster answers again"});
    if (options_.json) return print_json_line();
    if (isatty(STDOUT_FILENO) != 0) {
      if (!is_first) print_bytes("\x1b[H\x1b[2J");
      is_first = true;
    }
    print_result(is_first ? state_text(report) + forecast_text(report) + '\n' : update_text(report));
  }

  void show_stale(std::string_view cause, Seconds pause) {
    is_stale_ = true;
    live::mark_stale(latest_, saved_cause(cause));
    if (options_.json) return print_json_line();
    print_result(fmt::format("STALE: the last state is from {}; trying again in {} ({})\n",
                             latest_["time_zero"].get<std::string>(), format_duration(pause), cause));
  }

  const AttachOptions& options_;
  Seconds interval_, timeout_;
  std::optional<Seconds> past_;
  live::Twin::Options settings_;
  std::optional<AttachFolder> folder_;
  std::optional<live::Twin> twin_;
  Json latest_;
  std::set<std::string> said_;
  Seconds origin_ = never;
  bool is_stale_ = false;
};

void list_commands(bool json) {
  std::vector<std::string> lines;
  lines.reserve(live::query_count);
  for (int query = 0; query < live::query_count; ++query)
    lines.push_back(quoted_line(live::command_of(static_cast<live::Query>(query))));
  print_bytes(json ? json_text({{"commands", lines}}) : fmt::format("{}\n", fmt::join(lines, "\n")));
}

}  // namespace

void attach_command(const AttachOptions& options) {
  if (options.list_commands) return list_commands(options.json);
  if (!options.at.empty() && options.drain.empty() && options.commands.empty())
    throw InputError({}, "--at says when a --drain or a --what-if happens; give one of them");
  Attachment attachment(options);
  if (options.once || options.sbatch || options.has_change()) return attachment.look_once();
  attachment.follow();
}

}  // namespace twinrack::cli
