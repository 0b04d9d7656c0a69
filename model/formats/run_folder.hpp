#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/analysis/summary.hpp"
#include "model/formats/out_folder.hpp"
#include "model/run/run.hpp"
#include "model/run/scene.hpp"

namespace twinrack {

/// Saves a run in a new folder, an empty one, or in the place of an earlier run. A file that twinrack did not write is
/// never deleted or overwritten. To read a run, see open_run.hpp.
class RunFolderWriter {
public:
  /// Writes nothing yet, but throws InputError if the run could not be saved, so make it before simulating.
  RunFolderWriter(const std::filesystem::path& folder, const Scene& scene);

  /// All or nothing. Throws std::system_error if the disk is full.
  void write(const Run& run, const Summary& summary) const;

private:
  /// The files of the run that is in the folder now, in the order they were written.
  std::vector<std::string> replaceable_files() const;
  std::vector<std::string> new_files() const;

  OutFolder out_;
  std::string scene_yaml_;
  std::vector<SceneInput> inputs_;
};

}  // namespace twinrack
