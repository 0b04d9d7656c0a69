#include "model/formats/staged_folder.hpp"

#include <cerrno>
#include <cstdio>
#include <ranges>
#include <set>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace twinrack {
namespace {

namespace fs = std::filesystem;

/// In the hidden folder: the earlier files, while the new ones move in one by one.
constexpr std::string_view retired_folder = "earlier";

/// Removes those of the folders on the way to `name` that are empty.
void prune(const fs::path& folder, const fs::path& name) {
  for (fs::path parent = name.parent_path(); !parent.empty(); parent = parent.parent_path()) {
    rmdir((folder / parent).c_str());
  }
}

/// Whether `folder` holds only these files, the folders on the way to them, and `stage`.
bool holds_only(const fs::path& folder, const std::vector<std::string>& files, const fs::path& stage) {
  std::set<fs::path> known;
  for (fs::path name : files) {
    for (; !name.empty(); name = name.parent_path()) known.insert(folder / name);
  }
  for (fs::recursive_directory_iterator entry(folder); entry != fs::end(entry); ++entry) {
    if (entry->path() == stage) {
      entry.disable_recursion_pending();
    } else if (!known.contains(entry->path())) {
      return false;
    }
  }
  return true;
}

/// Those that no process holds, unless they have an earlier run's files.
void clear_abandoned(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::path& entry : fs::directory_iterator(folder, ignored)) {
    if (FolderLock lock; entry.filename().string().starts_with(HiddenFolder::prefix) && lock.try_for(entry) &&
                         !fs::exists(entry / retired_folder, ignored))
      fs::remove_all(entry, ignored);
  }
}

/// A folder that has only just appeared has a lock, though it could not be taken a moment ago.
bool lacks_locks(const fs::path& folder) { return fs::exists(folder) && !FolderLock(folder).is_locked(); }

}  // namespace

// Inside a target that exists, since it may be a mount point, or the one folder there that the user can write to.
StagedFolder::StagedFolder(const fs::path& target)
    : FolderLock(target), HiddenFolder(is_locked() || lacks_locks(target) ? target : target.parent_path(), target) {
  if (is_locked()) clear_abandoned(target);
}

void StagedFolder::commit(const Names& files, const std::function<Names()>& earlier_files) {
  signals_.stop_if_interrupted();
  if (!fs::exists(target_)) {
    if (std::rename(path_.c_str(), target_.c_str()) == 0) return path_.clear();
    if (errno != ENOTEMPTY && errno != EEXIST) fail("", {errno, std::generic_category()});
  }
  wait_for(target_);
  const Names earlier = earlier_files();
  if (!swap_whole(earlier)) move_one_by_one(files, earlier);
}

/// Not where that would take away the user's own files, the folder that their shell is in, or the folder's owner; and
/// NFS cannot do it at all.
bool StagedFolder::swap_whole(const Names& earlier_files) {
  struct stat folder {};
  if (stat(target_.c_str(), &folder) != 0 || folder.st_uid != geteuid()) return false;
  std::error_code error;
  const std::string working_folder = fs::current_path(error) / "";
  if (working_folder.starts_with((target_ / "").string()) || !holds_only(target_, earlier_files, path_)) return false;
  if (chown(path_.c_str(), folder.st_uid, folder.st_gid) != 0 || chmod(path_.c_str(), folder.st_mode) != 0) {
    return false;
  }
  const fs::path beside = target_.parent_path() / path_.filename();
  if (std::rename(path_.c_str(), beside.c_str()) != 0) return false;
  path_ = beside;
  if (renameat2(AT_FDCWD, beside.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) != 0) return false;

  // By name, so that a file which arrived in the last instant is not lost with the rest.
  path_.clear();
  for (const std::string& name : std::views::reverse(earlier_files)) {
    fs::remove(beside / name, error);
    prune(beside, name);
  }
  fs::remove(beside, error);
  return true;
}

void StagedFolder::move_one_by_one(const Names& files, const Names& earlier_files) {
  std::error_code error;
  const fs::path retired = path_ / retired_folder;
  std::vector<std::pair<fs::path, fs::path>> moves;
  for (const std::string& name : std::views::reverse(earlier_files)) {
    moves.emplace_back(target_ / name, retired / name);
  }
  for (const std::string& name : files) moves.emplace_back(path_ / name, target_ / name);

  for (std::size_t done = 0; done < moves.size(); ++done) {
    fs::create_directories(moves[done].second.parent_path(), error);
    if (!error) fs::rename(moves[done].first, moves[done].second, error);
    if (!error) continue;
    while (done-- > 0) std::rename(moves[done].second.c_str(), moves[done].first.c_str());
    fail("", error);
  }
  for (const std::string& name : earlier_files) prune(target_, name);
}

}  // namespace twinrack
