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
    Printed printed;
    bool removes = false;
  };
  void forget(const std::string& name);

  std::vector<Change> changes_;
  std::size_t bytes_ = 0;
};

}  // namespace twinrack
