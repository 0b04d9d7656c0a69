#include "model/formats/own_file.hpp"

#include <cstdio>
#include <fstream>
#include <system_error>

#include <fmt/format.h>
#include <unistd.h>

#include "model/base/input_error.hpp"
#include "model/formats/staged_folder.hpp"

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
  if (exists(file, error) && !(is_regular_file(file, error) && is_marked(file, mark)))
    throw InputError(where, "this exists, and twinrack did not write it, so it is not replaced; choose another name");
  if (!is_directory(target.parent_path(), error) || access(target.parent_path().c_str(), W_OK) != 0)
    throw InputError(where, "its folder is missing or cannot be written; choose a file in another");
}

void write_own_file(const std::filesystem::path& file, std::string_view bytes, std::string_view mark) {
  check_own_file(file, mark);
  const std::filesystem::path target = weakly_canonical(absolute(file));
  const std::filesystem::path partial = target.parent_path() / fmt::format("{}{}", StagedFolder::prefix, gettid());
  std::FILE* const out = std::fopen(partial.c_str(), "wx");
  bool written = out != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), out) == bytes.size();
  written = out != nullptr && std::fclose(out) == 0 && written;
  if (written && std::rename(partial.c_str(), target.c_str()) == 0) return;
  const int cause = errno;
  if (out != nullptr) unlink(partial.c_str());
  throw std::system_error(cause, std::generic_category(), fmt::format("cannot write {}", file.string()));
}

}  // namespace twinrack
