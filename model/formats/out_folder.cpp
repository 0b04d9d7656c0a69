#include "model/formats/out_folder.hpp"

#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "model/base/input_error.hpp"

namespace twinrack {

namespace fs = std::filesystem;

OutFolder::OutFolder(fs::path as_given, const char* contents) : as_given_(std::move(as_given)), contents_(contents) {
  if (as_given_.empty()) throw InputError({}, "--out is empty; give it the name of a folder");
  try {
    path_ = fs::weakly_canonical(fs::absolute(as_given_));
    if (!path_.has_filename()) path_ = path_.parent_path();
    fs::path existing = path_;
    while (!fs::exists(fs::symlink_status(existing))) existing = existing.parent_path();
    const std::string subject = existing == path_ ? "it" : existing.string();
    if (!fs::is_directory(existing)) refuse(subject + " is not a folder");
    if (access(existing.c_str(), W_OK | X_OK) != 0) refuse(subject + " cannot be written to");
  } catch (const fs::filesystem_error& error) {
    refuse(error.code().message());
  }
}

void OutFolder::refuse(std::string_view cause) const {
  throw InputError({Symbol(as_given_.string())},
                   fmt::format("{} cannot be saved here: {}. Give --out a new or empty folder", contents_, cause));
}

}  // namespace twinrack
