#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/commands/scripts/shell_setup.hpp"
#include "model/commands/scripts/syntax.hpp"
#include "model/commands/twin/cluster_state.hpp"

namespace twinrack {

/// What the terminal and a job's script share: variables, loops, redirections, and the commands that take no time.
/// It only ever makes text. Nothing here starts a process or touches a file of this machine.
class Interpreter {
public:
  virtual ~Interpreter() = default;

  /// The exported variables.
  Environment environment() const;
  std::vector<std::string> loaded_modules() const;
  /// The names of the commands that are built in here.
  static std::vector<std::string_view> builtin_names();

protected:
  struct Variable {
    std::string value;
    bool exported = false;
  };
  using Variables = std::map<std::string, Variable, std::less<>>;

  struct Host {
    std::string name;
    int cpus = 1;
    bool has_internet = true;
  };
  /// Where a stream goes: into a pipe, into a file, or to whoever is watching.
  struct Sink {
    std::shared_ptr<std::string> pipe;
    std::string file;
    bool is_error = false;
  };
  /// Ends the whole script or line, and not only one command.
  class Overrun : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
  };

  /// Effort bounds a runaway loop. It is counted in bytes of text, so that it is the same on every machine.
  static constexpr std::size_t usual_effort = 16'000'000;

  Interpreter(std::shared_ptr<const ShellSetup> setup, Calendar calendar);

  /// A command that is not built in. It may throw CommandError.
  virtual int run_other(const Words& words) = 0;
  virtual void deliver(Printed printed) = 0;
  virtual Seconds clock() const = 0;
  /// What `time` reads.
  virtual Seconds stopwatch() const { return clock(); }
  virtual void sleep(Seconds duration) = 0;
  virtual Host host() const = 0;
  /// "bash: " or "job.sh: line 7: "
  virtual std::string speaker() const = 0;
  /// Throws CommandError if there is none.
  virtual std::string read_file(const std::string& name) const = 0;
  virtual Words matching_files(const std::string& /*pattern*/) { return {}; }
  /// Comes before each statement, and may throw Overrun.
  virtual void check_pace() {}

  int run(std::span<const Statement> statements);
  int run_words(const Words& words);
  /// As a shell of its own: its variables and its `exit` stay with it, unless it is `sourced`.
  int run_text(std::string_view text, std::span<const std::string> arguments = {}, bool sourced = false);
  void print(std::string_view text) { write(out_, text); }
  void complain(std::string_view line) { write(errors_, std::string(line) + '\n'); }
  void hint(std::string_view advice) { complain("hint: " + std::string(advice)); }
  void write(const Sink& sink, std::string_view text);

  /// Throws Overrun past `most_effort_`.
  void spend(std::size_t effort);
  /// The files, or with none, the input.
  std::string read_all(const Words& names);
  int filter(const Words& words);
  /// What `exit` gives: its operand, or else `otherwise`.
  static int exit_status(const Words& words, int otherwise);

  std::size_t size_of_variables() const;
  std::string value_of(std::string_view name) const;
  void export_all(const Environment& environment);
  /// Replaces $NAME and $(...), as between double quotes.
  std::string expand_text(std::string_view text);

  std::shared_ptr<const ShellSetup> setup_;
  Calendar calendar_;
  Variables variables_;
  Sink out_, errors_{.is_error = true};
  std::string input_;  ///< What a pipe or a here-document gives the current command.
  const Statement* statement_ = nullptr;
  int status_ = 0;
  int scripts_open_ = 0;
  int line_ = 1;  ///< In the outermost script.
  bool exited_ = false, stops_on_failure_ = false;
  std::size_t effort_ = 0, most_effort_ = usual_effort;  ///< Since the script or line began.

private:
  struct Builtin;
  struct Fields;
  static std::span<const Builtin> builtins();

  int run_statement(const Statement& statement);
  int run_command(const Statement& statement);
  int run_loop(const Statement& loop);
  void redirect(const Redirection& redirection);
  bool assign(std::string_view word, bool exports);

  Words expand(std::span<const std::string> words);
  void expand_braces(const std::string& word, std::size_t from, Words& words);
  std::string expand_whole(std::string_view word);
  void expand_into(std::string_view text, bool quoted, Fields& fields);
  std::string substitute(std::string_view text, std::size_t& at);
  std::string output_of(std::string_view text);

  int echo(const Words& words), print_formatted(const Words& words), date(const Words& words);
  int export_names(const Words& words), unset(const Words& words), set(const Words& words);
  int print_environment(const Words& words), describe_host(const Words& words);
  int change_folder(const Words& words), test(const Words& words), sequence(const Words& words);
  int pause(const Words& words), time(const Words& words), reach_internet(const Words& words);
  int subshell(const Words& words), module(const Words& words), module_shorthand(const Words& words);
  int load_module(std::string_view name, int depth = 0);
  void unload_module(std::string_view name);
  void list_modules(const Words& filters, bool describes);

  int commands_open_ = 0;  ///< As in `time ssh n1 hostname`.
};

}  // namespace twinrack
