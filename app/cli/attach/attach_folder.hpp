#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

#include "model/live/report_json.hpp"

namespace twinrack::cli {

/// The folder of `attach --out`. Each file is replaced in one step, and only if attach wrote it.
class AttachFolder {
public:
  /// Makes the folder. Throws InputError if it holds another's file of one of our names.
  explicit AttachFolder(const std::filesystem::path& folder);

  live::Ledger read_ledger() const;
  void log(std::string_view command);
  void save(const std::string& snapshot, const Json& report, const live::Ledger& ledger) const;
  /// Marks the saved report, if there is one. The rest stays.
  void mark_stale(std::string_view cause) const;

private:
  std::filesystem::path folder_;
  std::ofstream log_;
};

}  // namespace twinrack::cli
