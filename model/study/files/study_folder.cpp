#include "model/study/files/study_folder.hpp"

#include <fstream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "model/formats/own_file.hpp"
#include "model/formats/staged_folder.hpp"

namespace twinrack::study {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_size = 16;
constexpr std::string_view result_mark = "\"format\": 1,\n  \"kind\": ";
constexpr std::string_view table_mark = "variant,verdict,";

std::optional<std::string> bytes_of(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) return std::nullopt;
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) return std::nullopt;
  return bytes;
}

}  // namespace

std::string digest(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes)); }

std::string digest_of_file(const fs::path& file) {
  if (const std::optional<std::string> bytes = bytes_of(file)) return digest(*bytes);
  throw InputError({Symbol(file.string())},
                   "a study reads its input many times, and this cannot be read again; save it as a file");
}

std::string fingerprint(const Scene& scene) {
  std::string parts = digest(scene.resolved_yaml);
  for (const SceneInput& input : scene.inputs) parts += digest_of_file(input.source);
  for (const auto& [job, measured] : scene.measurements) {
    parts += fmt::format("{} {} {} {}\n", to_string(job.first), job.second, measured.time.value, measured.failure);
  }
  return digest(parts);
}

StudyFolder::StudyFolder(const fs::path& folder) {
  const auto refuse = [&](std::string_view cause) {
    throw InputError({Symbol(folder.string())},
                     fmt::format("the study cannot be saved here: {}. Give --out a new or empty folder", cause));
  };
  try {
    folder_ = fs::weakly_canonical(fs::absolute(folder));
    if (fs::exists(folder_) && !fs::exists(work()) && !fs::exists(folder_ / study_file::result)) {
      for (const fs::path& entry : fs::directory_iterator(folder_)) {
        refuse(fmt::format("it holds '{}' and is not a twinrack study", entry.filename().string()));
      }
    }
    fs::create_directories(folder_);
    check_own_file(folder / study_file::result, result_mark);
    check_own_file(folder / study_file::table, table_mark);
    fs::create_directories(work());
  } catch (const fs::filesystem_error& error) {
    refuse(error.code().message());
  }
}

std::optional<std::string> StudyFolder::find(const std::string& name) const {
  std::optional<std::string> bytes = bytes_of(work() / name);
  if (!bytes || bytes->size() < digest_size ||
      !bytes->starts_with(digest(std::string_view(*bytes).substr(digest_size))))
    return std::nullopt;
  bytes->erase(0, digest_size);
  return bytes;
}

void StudyFolder::keep(const std::string& name, std::string_view bytes) const {
  std::ofstream(work() / name, std::ios::binary) << digest(bytes) << bytes;
}

void StudyFolder::prune(std::string_view extension, const std::set<std::string>& wanted) const {
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(work(), ignored)) {
    if (file.extension() == extension && !wanted.contains(file.filename())) fs::remove(file, ignored);
  }
}

void StudyFolder::write_result(const Json& result, std::string_view csv) const {
  StagedFolder stage(folder_);
  stage.write(study_file::table, csv);
  stage.write(study_file::result, json_text(result));
  const StagedFolder::Names files{std::string(study_file::table), std::string(study_file::result)};
  stage.commit(files, [&] {
    check_own_file(folder_ / study_file::result, result_mark);
    check_own_file(folder_ / study_file::table, table_mark);
    StagedFolder::Names earlier = files;
    std::erase_if(earlier, [&](const std::string& name) { return !fs::exists(folder_ / name); });
    return earlier;
  });
}

}  // namespace twinrack::study
