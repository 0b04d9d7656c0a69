#include "model/formats/bundled.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "model/base/text.hpp"

namespace twinrack {
namespace {

namespace fs = std::filesystem;

struct BundledKind {
  std::string_view noun, folder;
};

BundledKind names_of(Bundled kind) {
  constexpr std::array<BundledKind, 4> kinds{
      {{"platform", "platforms"}, {"scene", "scenes"}, {"lesson", "scenes/lessons"}, {"study", "scenes/studies"}}};
  return kinds.at(static_cast<std::size_t>(kind));
}

fs::path bundled_folder(Bundled kind) {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share" / "twinrack" / names_of(kind).folder;
}

}  // namespace

std::vector<std::string> bundled_names(Bundled kind) {
  std::vector<std::string> names;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(bundled_folder(kind), no_folder)) {
    if (entry.path().extension() == ".yaml") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

std::optional<fs::path> find_bundled(Bundled kind, std::string_view name) {
  for (const std::string& known : bundled_names(kind)) {
    if (equal_ignoring_case(name, known)) return bundled_folder(kind) / (known + ".yaml");
  }
  return std::nullopt;
}

fs::path find_file_or_bundled(Bundled kind, std::string_view name, const fs::path& folder, Location where) {
  fs::path file = folder / name;
  std::error_code unreadable;
  const fs::file_status status = fs::status(file, unreadable);
  // A folder of results is often named after the platform or scene.
  if (fs::exists(status) && !fs::is_directory(status)) return file;
  if (const auto bundled = find_bundled(kind, name)) return *bundled;
  throw InputError(where, fmt::format("'{}' is {}, and no bundled {} has that name. Give a file, or one of: {}",
                                      file.string(), fs::is_directory(status) ? "a folder" : "not a file",
                                      names_of(kind).noun, fmt::join(bundled_names(kind), ", ")));
}

}  // namespace twinrack
