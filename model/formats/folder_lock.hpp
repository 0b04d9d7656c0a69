#pragma once

#include <filesystem>

namespace twinrack {

/// Keeps a folder from the other twinracks of this machine, until this object or its process ends.
class FolderLock {
public:
  FolderLock() = default;
  /// Waits for the folder, if it exists.
  explicit FolderLock(const std::filesystem::path& folder) { wait_for(folder); }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  void wait_for(const std::filesystem::path& folder);
  /// Without waiting.
  bool try_for(const std::filesystem::path& folder);
  /// Also false on a file system without locks.
  bool is_locked() const { return descriptor_ >= 0; }

private:
  void take(const std::filesystem::path& folder, int operation);

  int descriptor_ = -1;
};

}  // namespace twinrack
