#include "model/formats/calibration/platform_output.hpp"

#include <cstdio>
#include <fstream>
#include <system_error>

#include <fmt/format.h>
#include <unistd.h>

#include "model/base/input_error.hpp"
#include "model/formats/calibration/calibrated_platform.hpp"

namespace twinrack {

void check_platform_output(const std::filesystem::path& file) {
  const Location where{Symbol(file.string())};
  std::error_code error;
  const std::filesystem::path target = weakly_canonical(absolute(file), error);
  if (exists(file, error)) {
    std::string start(calibrated_mark.size(), '\0');
    if (is_regular_file(file, error)) std::ifstream(file).read(start.data(), std::ssize(start));
    if (start != calibrated_mark)
      throw InputError(where, "this exists, and `twinrack calibrate` did not write it; give --out another name");
  }
  if (!is_directory(target.parent_path(), error) || access(target.parent_path().c_str(), W_OK) != 0)
    throw InputError(where, "its folder is missing or cannot be written; give --out a file in another");
}

void write_platform_output(const std::filesystem::path& file, std::string_view text) {
  check_platform_output(file);
  const std::filesystem::path target = weakly_canonical(absolute(file));
  const std::filesystem::path partial = target.parent_path() / fmt::format(".twinrack-partial-{}.yaml", getpid());
  std::FILE* const out = std::fopen(partial.c_str(), "wx");
  bool written = out != nullptr && std::fwrite(text.data(), 1, text.size(), out) == text.size();
  written = out != nullptr && std::fclose(out) == 0 && written;
  if (written && std::rename(partial.c_str(), target.c_str()) == 0) return;
  const int cause = errno;
  if (out != nullptr) unlink(partial.c_str());
  throw std::system_error(cause, std::generic_category(), fmt::format("cannot write {}", file.string()));
}

}  // namespace twinrack
