#pragma once

#include <filesystem>
#include <string_view>

namespace twinrack {

/// The folder that `--out` names, which need not exist yet.
class OutFolder {
public:
  /// `contents` is a literal such as "the run". Throws InputError if the folder could not be made or written to.
  OutFolder(std::filesystem::path as_given, const char* contents);

  /// Canonical.
  const std::filesystem::path& path() const { return path_; }
  /// Throws InputError.
  [[noreturn]] void refuse(std::string_view cause) const;

private:
  std::filesystem::path as_given_, path_;
  const char* contents_;
};

}  // namespace twinrack
