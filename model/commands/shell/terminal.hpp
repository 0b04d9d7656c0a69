#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/commands/scripts/interpreter.hpp"
#include "model/commands/scripts/script.hpp"
#include "model/commands/shell/home.hpp"
#include "model/commands/twin/twin.hpp"

namespace twinrack {

/// What is behind a Shell. Its commands are in the files beside this one, by subject.
class Terminal : public Interpreter {
public:
  explicit Terminal(Shell::Options options);
  static std::string_view last_word(std::string_view line) { return line.substr(line.find_last_of(" ;|&<>") + 1); }

private:
  friend class Shell;

  /// One of the shells that ssh, salloc and `srun --pty` have opened inside each other.
  struct Place {
    enum class Kind : std::uint8_t { Laptop, Login, Node };
    Kind kind = Kind::Login;
    std::string host;
    std::string opened_by;  ///< The command.
    JobId job;              ///< That it lives by; number 0 for none.
    bool owns_job = false;
    Variables outer;  ///< Those of the shell that it returns to.
  };
  /// A job whose output comes to the terminal.
  struct Follower {
    JobId job;
    Sink out, errors;
    std::size_t shown = 0;
    int number = 0;  ///< In the background: [1], [2]...
  };
  /// A time for which the prompt was away.
  struct Absence {
    Interval when;
    JobId job;
    bool cancels = false;  ///< Whether Ctrl-C ends the job, or only what it is doing.
  };
  struct Command {
    std::string_view names;
    int (Terminal::*run)(const Words&);
  };
  static std::span<const Command> commands();

  // terminal.cpp: lines, and time.
  Reply enter(std::string_view line);
  Reply interrupt(Seconds moment);
  void change_scene(SceneOptions scene, Seconds moment);
  void take_site(const Scene& scene);
  void reset();
  void log_in();
  void reread();
  /// Nothing while the line leaves a command open.
  std::optional<std::vector<Statement>> complete_statements(std::string line);
  int run_other(const Words& words) override;
  void deliver(Printed printed) override;
  Seconds clock() const override { return stamp_.value_or(now()); }
  Seconds stopwatch() const override { return now() - lag_; }
  void sleep(Seconds duration) override { play(now() + duration); }
  Host host() const override;
  std::string speaker() const override { return "bash: "; }
  void check_pace() override;
  const ClusterState& state() const { return twin_.state(); }
  Seconds now() const { return state().now; }
  /// When what is typed now takes effect. A second of its own keeps it from changing what has been shown.
  Seconds next_second() const;
  CommandContext context() const { return {cluster_, calendar_, next_second(), Symbol(setup_->user)}; }
  /// Brings the jobs that are not over up to date, which a line needs only where it looks at them.
  void look_closely();
  bool play(Seconds until, std::vector<std::int64_t> awaited = {});
  /// Adds a job or an event of the next second to the scene, and plays that second.
  void record(const std::string& setting, bool will_go_back = false);
  int refuse(std::string_view message, std::string_view advice = "");

  // terminal_help.cpp
  std::vector<std::string> completions(std::string_view line) const;
  int not_found(const std::string& name);
  int help(const Words& words), clear(const Words& words), watch(const Words& words);

  // terminal_jobs.cpp
  int submit_batch(const Words& words), submit_attached(const Words& words), run_program(const Words& words);
  int wait(const Words& words), kill(const Words& words);
  bool prints_usage(const Words& words);
  TypedJob prepare(const Words& words);
  std::optional<BatchScript> find_script(const std::string& name);
  const JobRecord* submit(const TypedJob& job, bool will_go_back = false);
  int test_only(const Words& words);
  int type_into(JobId id, const Words& words);
  int follow(JobId id, bool cancels, std::size_t shown = 0);
  void relay(Follower& follower);
  void relay_background();
  Environment job_environment() const;

  // terminal_slurm.cpp
  int query(const Words& words), control(const Words& words), sudo(const Words& words);
  bool may_change(const Action& action);

  // terminal_hosts.cpp
  int ssh(const Words& words), exit(const Words& words), top(const Words& words);
  void open_place(Place place, const JobRecord* job = nullptr);
  void close_place();
  void leave_ended_jobs();
  const Place& place() const { return places_.back(); }

  // terminal_files.cpp
  bool takes_from_disk(const std::string& name) const;
  static std::string read_from_disk(const std::string& name);
  std::string read_file(const std::string& name) const override;
  Words matching_files(const std::string& pattern) override;
  /// With a name, only that file.
  Home::Files files(const std::string& only = "") const { return home_.files(*setup_, state(), only); }
  bool has_file(const std::string& name) const { return files(name_in_home(name)).contains(name_in_home(name)); }
  void write_file(const std::string& name, std::string text);
  int list(const Words& words), show(const Words& words), copy(const Words& words), remove(const Words& words);
  int touch(const Words& words), edit(const Words& words), dos2unix(const Words& words), quota(const Words& words);

  const Shell::Options options_;
  Twin twin_;
  SceneOptions scene_;
  Cluster cluster_;
  Seconds earliest_;  ///< A snapshot's past cannot be typed into.
  Home home_;
  std::vector<Place> places_;
  std::vector<Follower> background_;
  std::string unfinished_;  ///< Lines that do not yet make a whole command,
  std::string awaited_;     ///< and what the line that ends it must hold.
  bool is_over_ = false, is_root_ = false;
  Seconds lag_;                   ///< The seconds that commands took to take effect.
  std::optional<Seconds> stamp_;  ///< Of the output that is being relayed.

  /// Of the last line.
  Reply reply_;
  std::vector<Seconds> setting_times_;
  std::vector<Absence> absences_;
  std::size_t statements_ = 0, jobs_submitted_ = 0;
  Seconds busy_since_;  ///< In this thread's processor time.
};

}  // namespace twinrack
