#include "model/formats/simgrid_folder.hpp"

#include <fstream>
#include <iterator>

#include <fmt/core.h>
#include <zlib.h>

#include "model/formats/out_folder.hpp"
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

std::vector<std::string> earlier_export(const OutFolder& out) {
  const fs::path& folder = out.path();
  const std::string xml = plain_contents(folder / simgrid_file::platform);
  const std::size_t body = std::min(xml.size(), xml.rfind("<!--"));
  const std::string_view seals = std::string_view(xml).substr(body);

  std::vector<std::string> files;
  const auto claim = [&](const char* name, bool is_ours) {
    if (!fs::exists(fs::symlink_status(folder / name))) return;
    if (!is_ours) out.refuse(fmt::format("it would overwrite '{}', which is not as twinrack wrote it", name));
    files.emplace_back(name);
  };
  claim(simgrid_file::hosts,
        seals.starts_with(hostfile_seal(extend_checksum(0, plain_contents(folder / simgrid_file::hosts)))));
  claim(simgrid_file::platform, seals.ends_with(platform_seal(extend_checksum(0, {xml.data(), body}))));
  return files;
}

}  // namespace

void write_simgrid_folder(const fs::path& folder, const Cluster& cluster, std::span<const SmpiHost> hosts) {
  const OutFolder out(folder, "the platform");
  const auto checksum_of = [&](auto write, const Sink& sink) {
    uLong checksum = 0;
    write(cluster, hosts, [&](std::string_view piece) {
      checksum = extend_checksum(checksum, piece);
      sink(piece);
    });
    return checksum;
  };
  StagedFolder stage(out.path());
  std::string seal;
  stage.write(simgrid_file::hosts, [&](const Sink& sink) { seal = hostfile_seal(checksum_of(write_hostfile, sink)); });
  stage.write(simgrid_file::platform,
              [&](const Sink& sink) { sink(seal + platform_seal(checksum_of(write_simgrid_xml, sink))); });
  stage.commit({simgrid_file::hosts, simgrid_file::platform}, [&] { return earlier_export(out); });
}

}  // namespace twinrack
