#include "model/formats/run_folder.hpp"

#include <algorithm>
#include <fstream>
#include <future>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "model/formats/jobs_csv.hpp"
#include "model/formats/open_run.hpp"
#include "model/formats/results_json.hpp"
#include "model/formats/run_stream.hpp"
#include "model/formats/scene_work.hpp"
#include "model/formats/staged_folder.hpp"

namespace twinrack {
namespace {

namespace fs = std::filesystem;

/// The key of summary.json that lists what twinrack wrote.
constexpr const char* files_key = "files";

/// Ordered by name, without what an interrupted twinrack left.
std::vector<std::string> entries_of(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::path& entry : fs::directory_iterator(folder)) names.push_back(entry.filename());
  std::erase_if(names, [](const std::string& name) { return name.starts_with(HiddenFolder::prefix); });
  std::ranges::sort(names);
  return names;
}

/// The files that the folder's summary says twinrack wrote, as far as they are still plain files inside it.
std::vector<std::string> files_of_run(const fs::path& folder) {
  if (!fs::is_regular_file(folder / run_file::summary)) return {};
  const Json summary = Json::parse(std::ifstream(folder / run_file::summary), nullptr, false);
  if (!summary.contains("format") || !summary.contains(files_key)) return {};
  std::vector<std::string> names;
  bool lists_a_stream = false;
  for (const Json& listed : summary[files_key]) {
    const auto* name = listed.get_ptr<const std::string*>();
    if (name == nullptr || name->starts_with('/')) continue;
    lists_a_stream |= *name == run_file::stream;
    const fs::path file = folder / *name;
    if (fs::is_regular_file(file) && fs::canonical(file) == file) names.push_back(*name);
  }
  return lists_a_stream ? names : std::vector<std::string>{};
}

/// What stands where `name` would go: anything of that name, or anything but a folder on the way to it.
std::optional<fs::path> obstacle(const fs::path& folder, const fs::path& name) {
  for (fs::path part = name; !part.empty(); part = part.parent_path()) {
    const fs::file_status status = fs::symlink_status(folder / part);
    if (fs::exists(status) && (part == name || !fs::is_directory(status))) return part;
  }
  return std::nullopt;
}

}  // namespace

RunFolderWriter::RunFolderWriter(const fs::path& folder, const Scene& scene)
    : out_(folder, "the run"), scene_yaml_(scene.resolved_yaml), inputs_(scene.inputs) {
  for (const SceneInput& input : inputs_) {
    if (!fs::is_regular_file(input.source)) {
      throw InputError({Symbol(input.source.string())},
                       "a run folder keeps a copy of its input, and a pipe cannot be read twice; save it as a file");
    }
  }
  try {
    // Another twinrack may be in the middle of saving there.
    const FolderLock lock(out_.path());
    replaceable_files();
  } catch (const fs::filesystem_error& error) {
    out_.refuse(error.code().message());
  }
}

void RunFolderWriter::write(const Run& run, const Summary& summary) const {
  const std::vector<std::string> files = new_files();
  StagedFolder stage(out_.path());
  // Deferred is for where no thread can be had, as under a login node's limit on processes.
  std::future<void> stream = std::async(std::launch::async | std::launch::deferred, [&] {
    stage.write(run_file::stream, [&](const Sink& sink) { write_run_stream(run, sink); });
  });
  stage.write(run_file::jobs, [&](const Sink& sink) { write_jobs_csv(run, sink); });
  for (const SceneInput& input : inputs_) stage.copy(input.name, input.source);
  stage.write(run_file::scene, scene_yaml_ + measurements_yaml(run));
  Json json = summary_json(run, summary);
  json[files_key] = files;
  stream.get();
  stage.write(run_file::summary, json_text(json));
  // Asked again because the folder may have changed during a long run.
  stage.commit(files, [this] { return replaceable_files(); });
}

std::vector<std::string> RunFolderWriter::new_files() const {
  std::vector<std::string> names(inputs_.size());
  std::ranges::transform(inputs_, names.begin(), &SceneInput::name);
  for (const std::string_view name : {run_file::scene, run_file::jobs, run_file::stream, run_file::summary}) {
    names.emplace_back(name);
  }
  return names;
}

std::vector<std::string> RunFolderWriter::replaceable_files() const {
  const fs::path& folder = out_.path();
  if (!fs::exists(folder)) return {};
  const std::vector<std::string> entries = entries_of(folder);
  std::vector<std::string> earlier = files_of_run(folder);
  if (earlier.empty() && !entries.empty()) {
    out_.refuse(fmt::format("it holds '{}' and is not a twinrack run", entries.front()));
  }
  const std::set<std::string_view> replaceable(earlier.begin(), earlier.end());
  for (const std::string& name : new_files()) {
    if (const auto other = replaceable.contains(name) ? std::nullopt : obstacle(folder, name)) {
      out_.refuse(fmt::format("it would overwrite '{}', which twinrack did not write", other->string()));
    }
  }
  return earlier;
}

}  // namespace twinrack
