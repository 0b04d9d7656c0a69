#pragma once

#include <string>
#include <vector>

#include "model/formats/hidden_folder.hpp"

namespace twinrack {

/// Files that are written out of sight, and then put in a folder together or not at all. Those who save in the same
/// folder take turns.
class StagedFolder : private FolderLock, public HiddenFolder {
public:
  using Names = std::vector<std::string>;

  /// `target` is canonical, and need not exist. What a killed twinrack was writing there is cleared away.
  explicit StagedFolder(const std::filesystem::path& target);

  /// Puts `files` in the place of `earlier_files()`, which may throw to refuse, and touches nothing else in the target.
  /// It takes one step if the folder can be swapped whole. Otherwise files move one by one, in order, after the earlier
  /// ones have left in reverse.
  void commit(const Names& files, const std::function<Names()>& earlier_files);

private:
  bool swap_whole(const Names& earlier_files);
  void move_one_by_one(const Names& files, const Names& earlier_files);
};

}  // namespace twinrack
