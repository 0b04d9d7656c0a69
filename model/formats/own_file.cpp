#include "model/formats/own_file.hpp"

#include <fstream>
#include <system_error>

#include <unistd.h>

#include "model/base/input_error.hpp"
#include "model/formats/hidden_folder.hpp"

namespace twinrack {
namespace {

bool is_marked(const std::filesystem::path& file, std::string_view mark) {
  std::string start(1024, '\0');
  std::ifstream in(file, std::ios::binary);
  return in.is_open() &&
         (in.read(start.data(), std::ssize(start)).gcount() == 0 || start.find(mark) != std::string::npos);
}

}  // namespace

void check_own_file(const std::filesystem::path& file, std::string_view mark) {
  const Location where{Symbol(file.string())};
  std::error_code error;
  const std::filesystem::path target = weakly_canonical(absolute(file, error), error);
  if (exists(symlink_status(target, error))) {
    if (!is_regular_file(target, error) || !is_marked(target, mark))
      throw InputError(where, "this exists, and twinrack did not write it, so it is not replaced; choose another name");
    if (access(target.c_str(), W_OK) != 0) throw InputError(where, "this file is read-only; choose another name");
  }
  if (!target.has_filename()) throw InputError(where, "this is the name of a folder; give that of a file");
  if (!is_directory(target.parent_path(), error) || access(target.parent_path().c_str(), W_OK) != 0)
    throw InputError(where, "its folder is missing or cannot be written; choose a file in another");
}

void write_own_file(const std::filesystem::path& file, std::string_view bytes, std::string_view mark) {
  check_own_file(file, mark);
  const std::filesystem::path target = weakly_canonical(absolute(file));
  const HiddenFolder hidden(target.parent_path(), target.parent_path());
  hidden.write(target.filename().native(), bytes);
  hidden.deliver(target.filename().native());
}

}  // namespace twinrack
