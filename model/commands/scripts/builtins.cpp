// The commands that are the same at the prompt and in a script.
#include <algorithm>
#include <array>

#include <boost/scope_exit.hpp>
#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/commands/scripts/interpreter.hpp"
#include "model/workload/generator.hpp"

namespace twinrack {

struct Interpreter::Builtin {
  std::string_view names;
  int (Interpreter::*run)(const Words&);
};

std::span<const Interpreter::Builtin> Interpreter::builtins() {
  static constexpr auto all = std::to_array<Builtin>({{"echo", &Interpreter::echo},
                                                      {"printf", &Interpreter::print_formatted},
                                                      {"export", &Interpreter::export_names},
                                                      {"unset", &Interpreter::unset},
                                                      {"set true false :", &Interpreter::set},
                                                      {"env printenv", &Interpreter::print_environment},
                                                      {"hostname whoami pwd nproc", &Interpreter::describe_host},
                                                      {"date", &Interpreter::date},
                                                      {"cd", &Interpreter::change_folder},
                                                      {"test [", &Interpreter::test},
                                                      {"seq", &Interpreter::sequence},
                                                      {"sleep", &Interpreter::pause},
                                                      {"time", &Interpreter::time},
                                                      {"curl wget ping git pip", &Interpreter::reach_internet},
                                                      {"bash sh source .", &Interpreter::subshell},
                                                      {"module", &Interpreter::module},
                                                      {"ml", &Interpreter::module_shorthand}});
  return all;
}

std::vector<std::string_view> Interpreter::builtin_names() {
  std::vector<std::string_view> names;
  for (const Builtin& builtin : builtins()) {
    for (const std::string_view name : split(builtin.names, " ")) names.push_back(name);
  }
  return names;
}

int Interpreter::run_words(const Words& words) {
  static const auto by_name = [] {
    std::map<std::string_view, const Builtin*> all;
    for (const Builtin& builtin : builtins()) {
      for (const std::string_view name : split(builtin.names, " ")) all[name] = &builtin;
    }
    return all;
  }();
  constexpr int most_commands_open = 64;
  constexpr std::size_t effort_of_a_start = 96;
  if (commands_open_ == most_commands_open) throw Overrun("twinrack stops here: commands start each other too deeply");
  ++commands_open_;
  BOOST_SCOPE_EXIT_ALL(&) { --commands_open_; };
  spend(effort_of_a_start);
  for (const std::string& word : words) spend(word.size() + 1);
  Words command = words;
  for (const std::string_view folder : {"/usr/bin/", "/bin/"}) {
    if (command.front().starts_with(folder)) command.front().erase(0, folder.size());
  }
  const auto builtin = by_name.find(command.front());
  const bool is_builtin = builtin != by_name.end() && setup_->find_program(command) == nullptr;
  return is_builtin ? (this->*builtin->second->run)(command) : run_other(command);
}

int Interpreter::export_names(const Words& words) {
  for (const std::string& word : std::span(words).subspan(1)) {
    if (assign(word, true)) continue;
    if (word.empty() || word.find('=') != std::string::npos || to_number<int>(word))
      throw CommandError(fmt::format("export: `{}': not a valid identifier", word));
    variables_[word].exported = true;
  }
  return words.size() == 1 ? print_environment(words) : 0;
}

int Interpreter::unset(const Words& words) {
  for (const std::string& name : std::span(words).subspan(1)) variables_.erase(name);
  return 0;
}

int Interpreter::set(const Words& words) {
  for (const std::string& flags : words) {
    if (scripts_open_ > 0 && words.front() == "set" && flags.find_first_of("-+") == 0 &&
        flags.find('e') != std::string::npos)
      stops_on_failure_ = flags.front() == '-';
  }
  return words.front() == "false" ? 1 : 0;
}

int Interpreter::print_environment(const Words& words) {
  bool found = false;
  for (const auto& [name, value] : environment()) {
    if (words.size() > 1 && words[1] != name) continue;

    print(words.size() > 1 ? value + '\n' : fmt::format("{}={}\n", name, value));
    found = true;
  }
  return found ? 0 : 1;
}

int Interpreter::describe_host(const Words& words) {
  const std::string& name = words.front();
  print((name == "hostname" ? host().name
         : name == "nproc"  ? std::to_string(host().cpus)
                            : value_of(name == "pwd" ? "HOME" : "USER")) +
        '\n');
  return 0;
}

int Interpreter::change_folder(const Words& words) {
  if (words.size() == 1 || name_in_home(words[1]).empty()) return 0;
  throw CommandError(fmt::format("cd: {}: the twin has only your home, and commands stay there", words[1]));
}

int Interpreter::test(const Words& words) {
  if (words.front() == "[" && words.back() != "]") throw CommandError("[: missing `]'");
  std::span terms = std::span(words).subspan(1, words.size() - (words.front() == "[" ? 2 : 1));
  const bool negated = !terms.empty() && terms.front() == "!";
  terms = terms.subspan(negated ? 1 : 0);
  const auto status = [&](bool holds) { return holds == negated ? 1 : 0; };
  if (terms.size() < 2) return status(!terms.empty() && !terms.front().empty());
  if (terms.size() == 2 && is_one_of(terms[0], "-n -z")) return status(terms[1].empty() == (terms[0] == "-z"));
  if (terms.size() == 3 && is_one_of(terms[1], "= == !=")) return status((terms[0] == terms[2]) == (terms[1] != "!="));
  const auto left = to_number<long long>(terms.front());
  const auto right = to_number<long long>(terms.back());
  if (terms.size() != 3 || !left || !right || !is_one_of(terms[1], "-eq -ne -lt -le -gt -ge"))
    throw CommandError("test: twinrack's shell tests only strings (-n, -z, =, !=) and whole numbers (-eq, -lt...)");
  return status(is_one_of(terms[1], *left < *right ? "-ne -lt -le" : *left > *right ? "-ne -gt -ge" : "-eq -le -ge"));
}

int Interpreter::sequence(const Words& words) {
  const auto number = [&](std::size_t at) { return to_number<int>(words[at]); };
  const auto first = words.size() > 2 ? number(1) : 1;
  const auto step = words.size() > 3 ? number(2) : 1;
  const auto last = number(words.size() - 1);
  if (!first || !last || step.value_or(0) < 1) throw CommandError("seq: write seq [FIRST [STEP]] LAST");
  std::string text;
  for (long long value = *first; value <= *last; value += *step) {
    spend(sizeof(std::string));
    text += fmt::format("{}\n", value);
  }
  print(text);
  return 0;
}

int Interpreter::pause(const Words& words) {
  if (words.size() == 1) {
    complain("sleep: missing operand");
    return 1;
  }
  Seconds total;
  for (const std::string& word : std::span(words).subspan(1)) {
    const auto duration = parse_duration(to_number<double>(word) ? word + 's' : word);
    total += word == "infinity" && scripts_open_ > 0 ? longest_scene / 2 : duration.value_or(never);
    if (clock() + total < longest_scene) continue;
    complain(fmt::format("sleep: invalid time interval '{}'", word));
    hint("write seconds, or 10m, 2h or 1d; a scene lasts at most 100 years");
    return 1;
  }
  sleep(total);
  return 0;
}

int Interpreter::time(const Words& words) {
  const Seconds began = stopwatch();
  const auto command =
      std::ranges::find_if(words, [](const std::string& word) { return !is_one_of(word, "time -p -v"); });
  const int status = command == words.end() ? 0 : run_words({command, words.end()});
  const double taken = std::round((stopwatch() - began).value * 1e3) / 1e3;
  write({.is_error = true}, fmt::format("\nreal\t{:.0f}m{:.3f}s\n", std::floor(taken / 60), std::fmod(taken, 60)));
  return status;
}

int Interpreter::reach_internet(const Words& words) {
  const std::string& name = words.front();
  if (host().has_internet) {
    print(fmt::format("{}: {} reaches the internet. (twinrack fetches nothing.)\n", name, host().name));
    return 0;
  }
  complain(fmt::format("{}: Network is unreachable", name));
  hint("compute nodes have no internet; fetch what the job needs on the login node first");
  return 1;
}

int Interpreter::subshell(const Words& words) {
  const bool sourced = is_one_of(words.front(), "source .");
  const auto operand =
      std::find_if(words.begin() + 1, words.end(), [](const auto& word) { return !word.starts_with('-'); });
  if (operand == words.end()) return input_.empty() ? 0 : run_text(std::string(input_));
  if (operand[-1] == "-c" || operand[-1] == "-lc") return run_text(*operand);
  // Guides have scripts read these to get the `module` command, which is always there.
  if (sourced && (operand->ends_with("bashrc") || operand->find("profile") != std::string::npos)) return 0;
  return run_text(read_file(name_in_home(*operand)), {operand + 1, words.end()}, sourced);
}

}  // namespace twinrack
