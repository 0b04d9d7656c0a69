#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/commands/command_line.hpp"
#include "model/commands/twin/cluster_state.hpp"
#include "model/formats/scene_file.hpp"

namespace twinrack {

class Terminal;

struct Reply {
  std::vector<Printed> printed;  ///< In order of time.
  int status = 0;

  std::vector<std::string> settings;  ///< What the line added to the scene's settings.
  std::optional<std::string> edit;    ///< A file that the person wants to edit.
  bool clears = false;                ///< The screen.

  std::string text() const;
};

struct HomeFile {
  std::string text;
  Seconds changed;
  bool is_program = false;
};

/// A terminal on the twin's login node. It executes nothing: what changes the cluster becomes a job or an event of the
/// scene, which a worker process simulates up to `now` and no further. A process can have any number of them.
class Shell {
public:
  struct Options {
    SceneOptions scene;  ///< With no scene and no workload, an idle Phoebe.
    /// By default, the one in the `bin` folder beside this program's folder.
    std::filesystem::path twinrack;
    /// Whether a script that is not in the simulated home may be read from this machine.
    bool reads_real_scripts = false;
    /// Whether such a script also wins over one of the same name that the scene brought.
    bool prefers_real_scripts = false;
  };

  /// Of a command with all its lines.
  static constexpr std::size_t longest_input = 1 << 20;

  /// Throws InputError for a bad scene.
  explicit Shell(Options options);
  ~Shell();

  /// Carries out a line, and lets pass the time that it takes. What the person did wrong is in the reply.
  Reply enter(std::string_view line);
  /// "alice@login:~$ ", or "> " while a quote, a loop or a here-document is open.
  std::string prompt() const;
  /// After the last `exit`.
  bool is_over() const;
  /// With the same files and jobs.
  void log_in_again();
  /// The words that could replace the last word of `line`.
  std::vector<std::string> completions(std::string_view line) const;

  Seconds now() const;
  /// Follows a clock, forwards or back.
  void move_to(Seconds moment);
  /// Goes on with the same files and variables in a scene that was changed elsewhere, as by an undo.
  void change_scene(SceneOptions scene, Seconds moment);
  /// Reads the scene's files again.
  void reread();
  /// As it was constructed.
  void reset();
  /// Ctrl-C at a moment while the last line was still running. The rest of that line's reply does not happen.
  Reply interrupt(Seconds moment);
  /// Ctrl-C while the simulation is still at work on a line, which then ends where it is. The only call that another
  /// thread, or a signal handler, may make.
  void break_off();

  /// With all that was typed. `twinrack run` gives the same run from it.
  const SceneOptions& scene() const;
  const Cluster& cluster() const;
  Calendar calendar() const;
  const ClusterState& state() const;
  const std::string& user() const;
  const std::string& host() const;
  std::vector<std::string> loaded_modules() const;

  /// The home as it is now, with what jobs have written so far.
  std::map<std::string, HomeFile> files() const;
  /// Throws CommandError for a name or a size that the home cannot take.
  void write_file(const std::string& name, std::string text);

private:
  std::unique_ptr<Terminal> terminal_;
};

/// What Tab adds to `line`, given its completions: all that they share, and a space if there is only one.
std::string completed_part(std::string_view line, const std::vector<std::string>& completions);

}  // namespace twinrack
