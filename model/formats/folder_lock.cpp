#include "model/formats/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace twinrack {

FolderLock::~FolderLock() {
  if (is_locked()) close(descriptor_);
}

void FolderLock::wait_for(const std::filesystem::path& folder) { take(folder, LOCK_EX); }

bool FolderLock::try_for(const std::filesystem::path& folder) {
  take(folder, LOCK_EX | LOCK_NB);
  return is_locked();
}

void FolderLock::take(const std::filesystem::path& folder, int operation) {
  while (!is_locked()) {
    const int opened = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (opened < 0) return;
    struct stat held {};
    struct stat named {};
    const bool has_lock =
        flock(opened, operation) == 0 && fstat(opened, &held) == 0 && stat(folder.c_str(), &named) == 0;
    // Whoever had the lock may have put another folder in this one's place.
    if (has_lock && held.st_ino == named.st_ino) {
      descriptor_ = opened;
      return;
    }
    close(opened);
    if (!has_lock) return;
  }
}

}  // namespace twinrack
