#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "model/formats/results_json.hpp"
#include "model/run/scene.hpp"

namespace twinrack::study {

namespace study_file {
inline constexpr std::string_view result = "result.json";
inline constexpr std::string_view table = "result.csv";
inline constexpr std::string_view work = "twinrack-work";
}  // namespace study_file

/// Sixteen hex digits. Not for use against an adversary.
std::string digest(std::string_view bytes);
std::string digest_of_file(const std::filesystem::path& file);
/// Of all that decides the scene's run: itself, its platform and the content of each file that it names.
std::string fingerprint(const Scene& scene);

/// Where a study keeps its result, and each finished simulation under a name made from all that went into it. So it
/// resumes by looking, and what has changed is simply not found.
class StudyFolder {
public:
  /// Takes a folder that is missing, empty or a study's. Throws InputError for any other.
  explicit StudyFolder(const std::filesystem::path& folder);

  const std::filesystem::path& path() const { return folder_; }
  std::filesystem::path work() const { return folder_ / study_file::work; }

  /// Nothing if it is missing, or was cut short by a kill or a full disk.
  std::optional<std::string> find(const std::string& name) const;
  /// Several processes may keep the same bytes at once. A failure costs only the time to simulate again.
  void keep(const std::string& name, std::string_view bytes) const;
  /// Removes what was kept with this extension, but for `wanted`.
  void prune(std::string_view extension, const std::set<std::string>& wanted) const;

  void write_result(const Json& result, std::string_view csv) const;

private:
  std::filesystem::path folder_;
};

}  // namespace twinrack::study
