#include "model/formats/staged_folder.hpp"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <ranges>
#include <set>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace twinrack {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

/// Unlike mkdtemp's, this folder gets the user's usual permissions.
fs::path make_stage(const fs::path& parent, std::error_code& error) {
  fs::create_directories(parent, error);
  fs::path stage;
  for (int tries = 0; !error; ++tries) {
    stage = parent / fmt::format("{}{}-{}", StagedFolder::prefix, getpid(), tries);
    if (fs::create_directory(stage, error)) break;
  }
  return stage;
}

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

}  // namespace

StagedFolder::HeldSignals::HeldSignals() {
  sigset_t held;
  sigemptyset(&held);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
  pthread_sigmask(SIG_BLOCK, &held, &before_);
}

StagedFolder::HeldSignals::~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

StagedFolder::StagedFolder(fs::path target) : target_(std::move(target)) {
  // Inside a target that exists, since it may be a mount point, or the one folder there that the user can write to.
  std::error_code error;
  stage_ = make_stage(fs::exists(target_) ? target_ : target_.parent_path(), error);
  if (error) fail("", error);
}

StagedFolder::~StagedFolder() {
  std::error_code ignored;
  if (!stage_.empty()) fs::remove_all(stage_, ignored);
}

void StagedFolder::write(std::string_view name, const std::function<void(const Sink&)>& produce) const {
  const auto close = [](std::FILE* unfinished) { std::fclose(unfinished); };
  std::unique_ptr<std::FILE, decltype(close)> file(std::fopen((stage_ / name).c_str(), "wbx"));
  if (!file) fail(name, last_error());
  std::setbuf(file.get(), nullptr);
  produce([&](std::string_view piece) {
    if (std::fwrite(piece.data(), 1, piece.size(), file.get()) != piece.size()) fail(name, last_error());
  });
  // A network file system may report a full disk only here.
  if (std::fclose(file.release()) != 0) fail(name, last_error());
}

void StagedFolder::copy(std::string_view name, const fs::path& source) const {
  std::error_code error;
  fs::create_directories((stage_ / name).parent_path(), error);
  if (!error) fs::copy_file(source, stage_ / name, error);
  if (error) fail(name, error);
}

void StagedFolder::commit(const std::vector<std::string>& files, const std::vector<std::string>& earlier_files) {
  if (!fs::exists(target_)) {
    if (std::rename(stage_.c_str(), target_.c_str()) != 0) fail("", last_error());
    stage_.clear();
  } else if (!swap_whole(earlier_files)) {
    move_one_by_one(files, earlier_files);
  }
}

/// Not where that would take away the user's own files, the folder that their shell is in, or the folder's owner; and
/// NFS cannot do it at all.
bool StagedFolder::swap_whole(const std::vector<std::string>& earlier_files) {
  struct stat folder {};
  if (stat(target_.c_str(), &folder) != 0 || folder.st_uid != geteuid()) return false;
  std::error_code error;
  const std::string working_folder = fs::current_path(error) / "";
  if (working_folder.starts_with((target_ / "").string()) || !holds_only(target_, earlier_files, stage_)) return false;
  if (chown(stage_.c_str(), folder.st_uid, folder.st_gid) != 0 || chmod(stage_.c_str(), folder.st_mode) != 0) {
    return false;
  }
  const fs::path beside = target_.parent_path() / stage_.filename();
  if (std::rename(stage_.c_str(), beside.c_str()) != 0) return false;
  stage_ = beside;
  if (renameat2(AT_FDCWD, beside.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) != 0) return false;

  // By name, so that a file which arrived in the last instant is not lost with the rest.
  stage_.clear();
  for (const std::string& name : std::views::reverse(earlier_files)) {
    fs::remove(beside / name, error);
    prune(beside, name);
  }
  fs::remove(beside, error);
  return true;
}

void StagedFolder::move_one_by_one(const std::vector<std::string>& files,
                                   const std::vector<std::string>& earlier_files) {
  std::error_code error;
  const fs::path retired = make_stage(stage_, error);
  if (error) fail("", error);
  std::vector<std::pair<fs::path, fs::path>> moves;
  for (const std::string& name : std::views::reverse(earlier_files)) {
    moves.emplace_back(target_ / name, retired / name);
  }
  for (const std::string& name : files) moves.emplace_back(stage_ / name, target_ / name);

  for (std::size_t done = 0; done < moves.size(); ++done) {
    fs::create_directories(moves[done].second.parent_path(), error);
    if (!error) fs::rename(moves[done].first, moves[done].second, error);
    if (!error) continue;
    while (done-- > 0) std::rename(moves[done].second.c_str(), moves[done].first.c_str());
    fail("", error);
  }
  for (const std::string& name : earlier_files) prune(target_, name);
}

void StagedFolder::fail(std::string_view name, std::error_code cause) const {
  throw std::system_error(cause, fmt::format("cannot write {}", (name.empty() ? target_ : target_ / name).string()));
}

}  // namespace twinrack
