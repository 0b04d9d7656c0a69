#include "model/formats/hidden_folder.hpp"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <utility>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace twinrack {

namespace fs = std::filesystem;

HiddenFolder::HiddenFolder(const fs::path& parent, fs::path target) : target_(std::move(target)) {
  std::error_code error;
  fs::create_directories(parent, error);
  // Unlike mkdtemp's, this folder gets the user's usual permissions.
  for (int tries = 0; !error; ++tries) {
    path_ = parent / fmt::format("{}{}-{}", prefix, getpid(), tries);
    if (fs::create_directory(path_, error)) break;
  }
  if (error) fail("", error);
  in_use_.wait_for(path_);
}

HiddenFolder::~HiddenFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

void HiddenFolder::write(std::string_view name, const std::function<void(const Sink&)>& produce) const {
  const auto require = [&](bool succeeded) {
    if (!succeeded) fail(name, {errno, std::generic_category()});
  };
  const auto close = [](std::FILE* unfinished) { std::fclose(unfinished); };
  std::unique_ptr<std::FILE, decltype(close)> file(std::fopen((path_ / name).c_str(), "wbxe"));
  require(file != nullptr);
  if (struct stat earlier{}; stat((target_ / name).c_str(), &earlier) == 0)
    fchmod(fileno(file.get()), earlier.st_mode & ACCESSPERMS);
  std::setbuf(file.get(), nullptr);
  produce([&](std::string_view piece) {
    signals_.stop_if_interrupted();
    require(piece.empty() || std::fwrite(piece.data(), 1, piece.size(), file.get()) == piece.size());
  });
  // A network file system may report a full disk only here.
  require(std::fclose(file.release()) == 0);
}

void HiddenFolder::write(std::string_view name, std::string_view bytes) const {
  write(name, [bytes](const Sink& sink) { sink(bytes); });
}

void HiddenFolder::copy(std::string_view name, const fs::path& source) const {
  std::error_code error;
  fs::create_directories((path_ / name).parent_path(), error);
  if (!error) fs::copy_file(source, path_ / name, error);
  if (error) fail(name, error);
}

void HiddenFolder::deliver(std::string_view name) const {
  signals_.stop_if_interrupted();
  std::error_code error;
  fs::rename(path_ / name, target_ / name, error);
  if (error) fail(name, error);
}

void HiddenFolder::fail(std::string_view name, std::error_code cause) const {
  throw std::system_error(cause, fmt::format("cannot write {}", (name.empty() ? target_ : target_ / name).string()));
}

}  // namespace twinrack
