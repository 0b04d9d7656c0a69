#include "model/formats/open_run.hpp"

#include <fstream>
#include <string>

#include <fmt/core.h>

#include "model/formats/run_stream.hpp"

namespace twinrack {

namespace fs = std::filesystem;

bool is_run_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path / run_file::stream, ignored);
}

Run open_run(const fs::path& folder) {
  const Location where{Symbol(folder.string())};
  std::error_code error;
  if (!is_run_folder(folder)) {
    throw InputError(where, fmt::format("{}; give a folder made by `twinrack run --out DIR`",
                                        fs::exists(folder, error) ? "this is not a run folder" : "no such folder"));
  }
  if (!fs::exists(folder / run_file::summary, error)) {
    throw InputError(where,
                     fmt::format("this run is incomplete: it has no {}. Run its scene again", run_file::summary));
  }
  const fs::path path = folder / run_file::stream;
  std::string stream(fs::file_size(path), '\0');
  if (!std::ifstream(path, std::ios::binary).read(stream.data(), std::ssize(stream))) {
    throw InputError({Symbol(path.string())}, "this file cannot be read; check its permissions");
  }
  return read_run_stream(stream, {Symbol(path.string())});
}

}  // namespace twinrack
