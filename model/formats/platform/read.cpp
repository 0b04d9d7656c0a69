#include <algorithm>
#include <cstdint>
#include <optional>

#include "model/base/text.hpp"
#include "model/formats/platform.hpp"
#include "model/formats/platform/slurm_keys.hpp"
#include "model/formats/platform/slurm_values.hpp"
#include "model/formats/slurm_files/slurm_records.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack {
namespace {

enum class Kind : std::uint8_t { Other, SlurmConf, Scontrol, Sinfo };

/// The first lines that are neither blank nor comments.
std::vector<std::string_view> opening_lines(std::string_view text) {
  constexpr std::size_t most_bytes = 1 << 18;
  constexpr std::size_t most_lines = 60;
  std::vector<std::string_view> lines;
  for_each_line(text.substr(0, most_bytes), [&](std::string_view line, int /*number*/) {
    if (lines.size() == most_lines) return;
    line = trimmed(line);
    if (!line.empty() && !line.starts_with('#') && !line.starts_with(';')) lines.push_back(line);
  });
  return lines;
}

bool is_sinfo_line(std::string_view line) {
  const std::vector<std::string_view> words = split(line, " \t|;,");
  const auto has = [&](std::string_view word) { return std::ranges::find(words, word) != words.end(); };
  if (words.size() < 2 || has("JOBID")) return false;
  if (has("HOSTNAMES") || (has("PARTITION") && has("AVAIL")) || (has("NODELIST") && (has("NODES") || has("CPUS"))))
    return true;
  // With no header, a node's state gives it away.
  return words.size() > 2 && line.find_first_of("=|") == std::string_view::npos &&
         line.find(": ") == std::string_view::npos &&
         is_one_of(words.back().substr(0, words.back().find_first_of("*~#%!$@^-+")),
                   "idle mixed mix allocated alloc completing drained draining drain down reserved");
}

bool is_listing_line(std::string_view written) {
  const std::string line = lowered(written);
  const auto has = [&](std::string_view part) { return line.find(part) != std::string::npos; };
  return line.starts_with("configuration data as of") || line.starts_with("boot_time") || has("cputot=") ||
         has("totalnodes=") || (line.starts_with("switchname=") && has(" level="));
}

bool is_conf_line(std::string_view line) {
  const std::string_view key = line.substr(0, line.find_first_of("= \t"));
  if (is_one_of(key, "include")) return key.size() < line.size();
  return trimmed(line.substr(key.size())).starts_with('=') &&
         (is_one_of(key, "NodeName PartitionName NodeSet DownNodes SwitchName AutoDetect") ||
          line.starts_with("Name=gpu") || is_slurm_key(key));
}

/// A few lines of something else may come first, such as the command that printed a listing.
Kind kind_of(std::string_view text) {
  constexpr std::ptrdiff_t longest_preamble = 8;
  const std::vector<std::string_view> lines = opening_lines(text);
  for (const std::string_view line : std::span(lines).first(std::min(std::ssize(lines), longest_preamble))) {
    const bool is_platform_yaml =
        std::ranges::find(platform_keys, line.substr(0, line.find(':'))) != platform_keys.end();
    if (is_platform_yaml || line.starts_with("JobId=") || line.starts_with("ReservationName=")) break;
    if (is_conf_line(line) || is_listing_line(line))
      return std::ranges::any_of(lines, is_listing_line) ? Kind::Scontrol : Kind::SlurmConf;
    if (is_sinfo_line(line)) return Kind::Sinfo;
  }
  return Kind::Other;
}

Document read_listing(const TextFile& file, std::vector<std::string>& notes) {
  const SlurmRecords records = read_scontrol_listing(file, notes);
  Document platform = platform_from(records, file.at(), notes);
  if (records.settings.children.empty()) {
    platform.erase("defaults");
    notes.emplace_back(
        "the listing has no scheduler settings, so twinrack's defaults are used; add the output of `scontrol show "
        "config` to the file");
  }
  return platform;
}

Document read_yaml_platform(const TextFile& file) {
  Document platform = parse_yaml(file.text, file.at().file);
  if (platform.kind != Document::Kind::Map) {
    throw InputError(
        file.at(),
        "this does not describe a cluster; give a platform YAML, a slurm.conf, or the output of `scontrol show node`");
  }
  return platform;
}

/// A slurm.conf is told from others by its folder.
std::string name_from(const std::filesystem::path& path) {
  const std::string folder = absolute(path).lexically_normal().parent_path().filename().string();
  return path.stem() == "slurm" && !folder.empty() && !folder.starts_with('.') ? folder : path.stem().string();
}

}  // namespace

bool is_slurm_description(std::string_view text) { return kind_of(text) != Kind::Other; }

Document read_platform(const TextFile& file, std::vector<std::string>& notes) {
  note_if_cut_short(file, notes);
  Document platform;
  switch (kind_of(file.text)) {
    case Kind::Other: platform = read_yaml_platform(file); break;
    case Kind::SlurmConf: platform = platform_from(read_slurm_conf(file, notes), file.at(), notes); break;
    case Kind::Scontrol: platform = read_listing(file, notes); break;
    case Kind::Sinfo:
      throw InputError(
          file.at(),
          "this is a listing from sinfo, which leaves out much of what scheduling depends on; give slurm.conf, or the "
          "file from `(scontrol show config; scontrol show node; scontrol show partition) > cluster.txt`");
  }
  if (platform.find("name") == nullptr) {
    platform.add("name", Document::of(name_from(file.path), file.at()));
    std::rotate(platform.children.begin(), platform.children.end() - 1, platform.children.end());
  }
  return platform;
}

}  // namespace twinrack
