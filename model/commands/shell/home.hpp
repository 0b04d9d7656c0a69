#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/commands/scripts/shell_setup.hpp"
#include "model/commands/shell/shell.hpp"

namespace twinrack {

/// The simulated home. It keeps what the person wrote; what jobs wrote follows from the cluster's state, and so comes
/// and goes with a rewind or an undo.
class Home {
public:
  using Files = std::map<std::string, HomeFile>;

  /// With a name, only that file.
  Files files(const ShellSetup& setup, const ClusterState& state, const std::string& only = "") const;
  /// Throws CommandError for a bad name, or if the home is full.
  void write(Printed change);
  /// Whether the person has changed or removed it.
  bool was_written(const std::string& name) const;
  void remove(const std::string& name, Seconds now);
  void forget_after(Seconds moment);

private:
  struct Change {
    Seconds at;
    std::string text;
    bool replaces = false, removes = false;
  };
  /// The same by a job. It points into the state.
  struct Output {
    Seconds at;
    std::string_view text;
    bool replaces = false, removes = false;
  };

  void index_outputs(const ShellSetup& setup, const ClusterState& state) const;
  void add_file(const std::string& name, Seconds now, Files& files) const;
  void forget(std::vector<Change>& changes, Seconds after);

  std::map<std::string, std::vector<Change>> changes_;
  std::size_t bytes_ = 0;  ///< With what a change itself takes.
  mutable std::map<std::string, std::vector<Output>> outputs_;
  mutable std::uint64_t indexed_version_ = 0;
};

}  // namespace twinrack
