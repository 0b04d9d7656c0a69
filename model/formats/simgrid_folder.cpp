#include "model/formats/simgrid_folder.hpp"

#include <fstream>
#include <iterator>

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include "model/base/input_error.hpp"
#include "model/formats/staged_folder.hpp"

namespace twinrack {
namespace {

namespace fs = std::filesystem;

uLong extend_checksum(uLong checksum, std::string_view text) {
  return crc32_z(checksum, reinterpret_cast<const Bytef*>(text.data()), text.size());
}

/// The XML's last line. A hostfile takes no comments, so it is vouched for here too.
std::string hostfile_seal(uLong checksum) { return fmt::format("<!-- Written by twinrack: hostfile {:08x}", checksum); }
std::string platform_seal(uLong checksum) { return fmt::format(", platform {:08x} -->\n", checksum); }

/// Empty unless it is a plain file.
std::string plain_contents(const fs::path& file) {
  if (!fs::is_regular_file(fs::symlink_status(file))) return {};
  std::ifstream in(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

[[noreturn]] void refuse_export(const fs::path& folder, std::string_view cause) {
  throw InputError({Symbol(folder.string())},
                   fmt::format("the platform cannot be exported here: {}. Give --out another folder", cause));
}

std::vector<std::string> earlier_export(const fs::path& folder, const fs::path& as_given) {
  const std::string xml = plain_contents(folder / simgrid_file::platform);
  const std::size_t body = std::min(xml.size(), xml.rfind("<!--"));
  const std::string_view seals = std::string_view(xml).substr(body);

  std::vector<std::string> files;
  const auto claim = [&](const char* name, bool is_ours) {
    if (!fs::exists(fs::symlink_status(folder / name))) return;
    if (!is_ours)
      refuse_export(as_given, fmt::format("it would overwrite '{}', which is not as twinrack wrote it", name));
    files.emplace_back(name);
  };
  claim(simgrid_file::hosts,
        seals.starts_with(hostfile_seal(extend_checksum(0, plain_contents(folder / simgrid_file::hosts)))));
  claim(simgrid_file::platform, seals.ends_with(platform_seal(extend_checksum(0, {xml.data(), body}))));
  return files;
}

}  // namespace

void write_simgrid_folder(const fs::path& folder, const Cluster& cluster, std::span<const SmpiHost> hosts) {
  if (folder.empty()) throw InputError({}, "--out is empty; give it the name of a folder");
  fs::path target;
  std::vector<std::string> earlier;
  try {
    target = fs::weakly_canonical(fs::absolute(folder));
    if (!target.has_filename()) target = target.parent_path();
    fs::path existing = target;
    while (!fs::exists(fs::symlink_status(existing))) existing = existing.parent_path();
    if (!fs::is_directory(existing)) refuse_export(folder, existing.string() + " is not a folder");
    if (access(existing.c_str(), W_OK | X_OK) != 0) refuse_export(folder, existing.string() + " cannot be written to");
    earlier = earlier_export(target, folder);
  } catch (const fs::filesystem_error& error) {
    refuse_export(folder, error.code().message());
  }

  const auto checksum_of = [&](auto write, const Sink& sink) {
    uLong checksum = 0;
    write(cluster, hosts, [&](std::string_view piece) {
      checksum = extend_checksum(checksum, piece);
      sink(piece);
    });
    return checksum;
  };
  StagedFolder stage(target);
  std::string seal;
  stage.write(simgrid_file::hosts, [&](const Sink& sink) { seal = hostfile_seal(checksum_of(write_hostfile, sink)); });
  stage.write(simgrid_file::platform,
              [&](const Sink& sink) { sink(seal + platform_seal(checksum_of(write_simgrid_xml, sink))); });
  stage.commit({simgrid_file::hosts, simgrid_file::platform}, earlier);
}

}  // namespace twinrack
