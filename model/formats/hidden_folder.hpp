#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "model/formats/folder_lock.hpp"
#include "model/formats/held_signals.hpp"
#include "model/formats/output_buffer.hpp"

namespace twinrack {

/// Where files are written before they take their names; see own_file.hpp and staged_folder.hpp. It goes with this
/// object, also on Ctrl-C. Faults of the disk throw std::system_error.
class HiddenFolder {
public:
  static constexpr std::string_view prefix = ".twinrack-partial-";

  /// Makes it in `parent`, for files that are meant for `target`.
  HiddenFolder(const std::filesystem::path& parent, std::filesystem::path target);
  HiddenFolder(const HiddenFolder&) = delete;
  HiddenFolder& operator=(const HiddenFolder&) = delete;
  ~HiddenFolder();

  const std::filesystem::path& path() const { return path_; }

  /// The file gets the permissions of the one that it is to replace. Threads may write different files at once.
  void write(std::string_view name, const std::function<void(const Sink&)>& produce) const;
  void write(std::string_view name, std::string_view bytes) const;
  void copy(std::string_view name, const std::filesystem::path& source) const;

  /// Puts one file in the target, in one step.
  void deliver(std::string_view name) const;

protected:
  [[noreturn]] void fail(std::string_view name, std::error_code cause) const;

  HeldSignals signals_;
  std::filesystem::path target_;
  std::filesystem::path path_;  ///< Empty once it has taken the target's place.

private:
  FolderLock in_use_;  ///< Tells it from one that a killed twinrack left.
};

}  // namespace twinrack
