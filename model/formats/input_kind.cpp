#include "model/formats/input_kind.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "model/base/text.hpp"
#include "model/formats/platform.hpp"
#include "model/formats/sacctmgr.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack {
namespace {

/// Top-level keys that only the one has.
constexpr std::array<std::string_view, 6> platform_only_keys{"nodes",   "partitions", "slurm",
                                                             "network", "storage",    "login"};
constexpr std::array<std::string_view, 8> scene_only_keys{"platform", "accounts", "workload", "jobs",
                                                          "events",   "policy",   "seed",     "title"};

/// The key of a line such as "nodes: ..." or "{nodes: ...". Empty for any other line.
std::string yaml_key_of(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with('{')) line = trimmed(line.substr(1));
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos || (colon + 1 < line.size() && line[colon + 1] != ' ')) return "";
  const std::string key = lowered(trimmed(line.substr(0, colon)));
  return key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos ? key : "";
}

/// Two lines are looked at, because a log may have a title such as "Jobs: March" above its header.
bool is_yaml(const TextFile& file) {
  const std::string extension = lowered(file.path.extension().string());
  if (extension == ".yaml" || extension == ".yml") return true;
  constexpr std::size_t head_size = std::size_t{64} << 10;
  std::vector<std::string_view> lines;
  for_each_line(std::string_view(file.text).substr(0, head_size), [&](std::string_view line, int) {
    if (!trimmed(line).empty() && !trimmed(line).starts_with('#') && !line.starts_with("---")) lines.push_back(line);
  });
  if (lines.empty() || yaml_key_of(lines[0]).empty()) return false;
  return lines.size() == 1 || !yaml_key_of(lines[1]).empty() || lines[1].starts_with(' ') || lines[1].starts_with("- ");
}

/// Nothing for YAML, which takes the whole file to tell.
std::optional<InputKind> kind_of_opening(const TextFile& file) {
  // A comment in YAML or in slurm.conf may start with "#!" too, but not with an interpreter's path.
  if (file.text.starts_with("#!") && trimmed(std::string_view(file.text).substr(2)).starts_with('/'))
    return InputKind::Script;
  if (is_sacctmgr_output(file.text)) return InputKind::Accounts;
  if (is_slurm_description(file.text)) return InputKind::Platform;
  return is_yaml(file) ? std::nullopt : std::optional(InputKind::Log);
}

}  // namespace

TextFile read_input(const std::filesystem::path& path) {
  TextFile file = open_text_file(path);
  if (file.rest && kind_of_opening(file) != InputKind::Log) read_rest(file);
  return file;
}

InputKind kind_of(const TextFile& file) {
  if (const auto kind = kind_of_opening(file)) return *kind;
  const Document document = parse_yaml(file.text, file.at().file);
  const auto present = [&](std::string_view key) { return document.find(key) != nullptr; };
  const auto as_platform = std::ranges::count_if(platform_only_keys, present);
  const auto as_scene = std::ranges::count_if(scene_only_keys, present);
  if (as_platform == as_scene) return present("nodes") || present("name") ? InputKind::Platform : InputKind::Scene;
  return as_platform > as_scene ? InputKind::Platform : InputKind::Scene;
}

}  // namespace twinrack
