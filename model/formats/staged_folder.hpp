#pragma once

#include <csignal>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/formats/output_buffer.hpp"

namespace twinrack {

/// Files that are written out of sight, and then put in a folder together. If they never are, nothing is left behind:
/// Ctrl-C and SIGTERM wait while this object lives. Faults of the disk throw std::system_error.
class StagedFolder {
public:
  static constexpr std::string_view prefix = ".twinrack-partial-";

  /// `target` is canonical, and need not exist.
  explicit StagedFolder(std::filesystem::path target);
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder();

  /// Several threads may write different files at once.
  void write(std::string_view name, const std::function<void(const Sink&)>& produce) const;
  void copy(std::string_view name, const std::filesystem::path& source) const;

  /// Puts `files` in the place of `earlier_files`, and touches nothing else in the target. It takes one step if the
  /// folder can be swapped whole. Otherwise files move one by one, in order, after the earlier ones have left in
  /// reverse.
  void commit(const std::vector<std::string>& files, const std::vector<std::string>& earlier_files);

private:
  class HeldSignals {
  public:
    HeldSignals();
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals();

  private:
    sigset_t before_{};
  };

  bool swap_whole(const std::vector<std::string>& earlier_files);
  void move_one_by_one(const std::vector<std::string>& files, const std::vector<std::string>& earlier_files);
  [[noreturn]] void fail(std::string_view name, std::error_code cause) const;

  HeldSignals held_signals_;
  std::filesystem::path target_;
  std::filesystem::path stage_;  ///< Empty once it has taken the target's place.
};

}  // namespace twinrack
