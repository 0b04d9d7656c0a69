#include "model/formats/open_run.hpp"

#include <string>

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <fmt/core.h>

#include "model/formats/run_stream.hpp"

namespace twinrack {

namespace fs = std::filesystem;

namespace {

/// A file's bytes, with no copy made: a file of any size costs only the pages that are looked at.
class MappedStream {
public:
  explicit MappedStream(Location file) {
    namespace ipc = boost::interprocess;
    try {
      if (fs::is_empty(file.file.str())) return;
      region_ = ipc::mapped_region(ipc::file_mapping(file.file.str().c_str(), ipc::read_only), ipc::read_only);
    } catch (const ipc::interprocess_exception& error) {
      throw InputError(file, fmt::format("this file cannot be read: {}", error.what()));
    }
  }

  std::string_view bytes() const { return {static_cast<const char*>(region_.get_address()), region_.get_size()}; }

private:
  boost::interprocess::mapped_region region_;
};

}  // namespace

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
  const Location file{Symbol((folder / run_file::stream).string())};
  return read_run_stream(MappedStream(file).bytes(), file);
}

}  // namespace twinrack
