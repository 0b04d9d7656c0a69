#include "model/commands/scripts/interpreter.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include <boost/scope_exit.hpp>
#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/commands/scripts/filters.hpp"

namespace twinrack {
namespace {

/// A command with a few words comes to about 320.
constexpr std::size_t effort_of_a_statement = 128, effort_of_a_command = 320;
constexpr int most_scripts_open = 16;

bool is_assignment(std::string_view word) {
  const auto end = std::ranges::find_if_not(word, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
  return end != word.begin() && end != word.end() && *end == '=';
}

}  // namespace

Interpreter::Interpreter(std::shared_ptr<const ShellSetup> setup, Calendar calendar)
    : setup_(std::move(setup)), calendar_(calendar) {}

Environment Interpreter::environment() const {
  Environment exported;
  for (const auto& [name, variable] : variables_) {
    if (variable.exported) exported[name] = variable.value;
  }
  return exported;
}

void Interpreter::export_all(const Environment& environment) {
  for (const auto& [name, value] : environment) variables_[name] = {value, true};
}

std::string Interpreter::value_of(std::string_view name) const {
  if (name == "?") return std::to_string(status_);
  if (name == "HOSTNAME") return host().name;
  const auto found = variables_.find(name);
  if (found != variables_.end()) return found->second.value;
  return name == "PWD" ? value_of("HOME") : name == "SHELL" ? "/bin/bash" : "";
}

std::size_t Interpreter::size_of_variables() const {
  std::size_t size = 0;
  for (const auto& [name, variable] : variables_) size += name.size() + variable.value.size();
  return size;
}

void Interpreter::spend(std::size_t effort) {
  effort_ += effort;
  if (effort_ <= most_effort_) return;
  effort_ = 0;
  const auto roughly = [](std::size_t amount) { return std::stod(fmt::format("{:.1e}", static_cast<double>(amount))); };
  throw Overrun(fmt::format("twinrack stops here: this line or script may run about {}, or make {} of text",
                            counted(std::llround(roughly(most_effort_ / effort_of_a_command)), "command"),
                            format_amount(roughly(most_effort_), "B")));
}

void Interpreter::write(const Sink& sink, std::string_view text) {
  if (!sink.is_error) spend(text.size());
  if (sink.pipe) {
    sink.pipe->append(text);
  } else if (!text.empty() && sink.file != "/dev/null") {
    deliver({.at = clock(), .text = std::string(text), .is_error = sink.is_error, .file = sink.file});
  }
}

std::string Interpreter::read_all(const Words& names) {
  std::string text = names.empty() ? input_ : "";
  for (const std::string& name : names) {
    const std::string file = read_file(name);
    spend(file.size());
    text += file;
  }
  return text;
}

int Interpreter::filter(const Words& words) {
  Filtered result = run_filter(
      words, {[&](const Words& names) { return read_all(names); }, [&](std::size_t effort) { spend(effort); }});
  if (result.file.empty()) {
    print(result.text);
  } else {
    deliver({.at = clock(), .text = std::move(result.text), .file = name_in_home(result.file), .replaces = true});
  }
  return result.status;
}

int Interpreter::exit_status(const Words& words, int otherwise) {
  return words.size() > 1 ? to_number<int>(words[1]).value_or(2) & 255 : otherwise;
}

int Interpreter::run(std::span<const Statement> statements) {
  using Joint = Statement::Joint;
  std::shared_ptr<std::string> pipe;
  bool skips = false;
  for (std::size_t i = 0; i < statements.size() && !exited_; ++i) {
    const Statement& statement = statements[i];
    const Joint next = i + 1 < statements.size() ? statements[i + 1].joint : Joint::Always;
    if (statement.joint != Joint::Pipe)
      skips = statement.joint != Joint::Always && (statement.joint == Joint::IfOk) != (status_ == 0);
    if (skips) continue;
    if (scripts_open_ == 1) line_ = statement.line;

    Sink out = out_;
    Sink errors = errors_;
    const Statement* outer = std::exchange(statement_, &statement);
    BOOST_SCOPE_EXIT_ALL(&) {
      out_ = std::move(out);
      errors_ = std::move(errors);
      statement_ = outer;
      input_.clear();
    };
    if (statement.joint == Joint::Pipe && pipe) input_ = std::move(*pipe);
    if (next == Joint::Pipe) out_ = {.pipe = pipe = std::make_shared<std::string>()};
    status_ = run_statement(statement);
    if (stops_on_failure_ && status_ != 0 && next == Joint::Always) exited_ = true;
  }
  return status_;
}

int Interpreter::run_statement(const Statement& statement) {
  try {
    check_pace();
    spend(effort_of_a_statement);
    for (const Redirection& redirection : statement.redirections) redirect(redirection);
    if (statement.kind == Statement::Kind::Command) return run_command(statement);
    if (statement.kind == Statement::Kind::For) return run_loop(statement);
    const bool stops = std::exchange(stops_on_failure_, false);
    const bool holds = run(statement.condition) == 0;
    stops_on_failure_ = stops;
    status_ = 0;
    return run(holds ? statement.body : statement.otherwise);
  } catch (const CommandError& error) {
    complain(speaker() + error.what());
    return 1;
  }
}

int Interpreter::run_loop(const Statement& loop) {
  for (std::string& value : expand(std::span(loop.words).subspan(1))) {
    spend(effort_of_a_statement);
    variables_[loop.words.front()].value = std::move(value);
    run(loop.body);
    if (exited_) break;
  }
  return status_;
}

int Interpreter::run_command(const Statement& statement) {
  const auto name = std::ranges::find_if_not(statement.words, is_assignment);
  const std::span settings(statement.words.begin(), name);
  Words words;
  if (name != statement.words.end() && *name == "export") {
    // Its values are not split into words.
    for (auto word = name; word != statement.words.end(); ++word) words.push_back(expand_whole(*word));
  } else {
    words = expand({name, statement.words.end()});
  }
  if (words.empty()) {
    for (const std::string& setting : settings) assign(expand_whole(setting), false);
    // X=$(COMMAND) has the command's status.
    const auto runs_a_command = [](const std::string& one) {
      return one.find("$(") != std::string::npos && one.find('\'') > one.find("$(");
    };
    return std::ranges::any_of(settings, runs_a_command) ? status_ : 0;
  }
  Variables shadowed;
  BOOST_SCOPE_EXIT_ALL(&) {
    for (auto& [key, variable] : shadowed) variables_[key] = std::move(variable);
  };
  for (const std::string& setting : settings) {
    const std::string key = setting.substr(0, setting.find('='));
    shadowed.emplace(key, variables_[key]);
    assign(expand_whole(setting), true);
  }
  return run_words(words);
}

bool Interpreter::assign(std::string_view word, bool exports) {
  if (!is_assignment(word)) return false;
  const std::size_t equals = word.find('=');
  Variable& variable = variables_[std::string(word.substr(0, equals))];
  variable = {std::string(word.substr(equals + 1)), exports || variable.exported};
  return true;
}

void Interpreter::redirect(const Redirection& redirection) {
  using Kind = Redirection::Kind;
  if (redirection.kind == Kind::HereDocument) {
    spend(redirection.word.size());
    input_ = redirection.expands ? expand_text(redirection.word) : redirection.word;
    return;
  }
  const std::string target = name_in_home(expand_whole(redirection.word));
  Sink& sink = redirection.stream == 2 ? errors_ : out_;
  if (redirection.kind == Kind::Read) {
    input_ = target == "/dev/null" ? "" : read_all({target});
  } else if (redirection.kind == Kind::Duplicate) {
    sink = target == "2" ? errors_ : out_;
  } else if (target.empty() || (target != "/dev/null" && (target.starts_with('/') || target.starts_with("..")))) {
    throw CommandError(fmt::format("{}: Permission denied: the twin has only your home", redirection.word));
  } else {
    if (target != "/dev/null") deliver({.at = clock(), .file = target, .replaces = redirection.kind == Kind::Write});
    sink = {.file = target};
  }
}

int Interpreter::run_text(std::string_view text, std::span<const std::string> arguments, bool sourced) {
  spend(text.size() + size_of_variables() / 2);
  const auto statements = parse_statements(text);
  if (!statements) throw CommandError("syntax error: unexpected end of file; a quote or a loop is not closed");
  if (scripts_open_ == most_scripts_open) throw Overrun("twinrack stops here: scripts call each other too deeply");
  ++scripts_open_;
  Variables outer = variables_;
  const bool stops = stops_on_failure_;
  BOOST_SCOPE_EXIT_ALL(&) {
    --scripts_open_;
    exited_ = false;
    stops_on_failure_ = stops;
    if (!sourced) variables_ = std::move(outer);
  };

  for (std::size_t i = 0; i < arguments.size(); ++i) variables_[std::to_string(i + 1)] = {arguments[i]};
  status_ = 0;
  return run(*statements);
}

}  // namespace twinrack
