#include "model/formats/memory_file.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

namespace twinrack {
namespace {

[[noreturn]] void memory_file_failed() {
  throw std::system_error(errno, std::generic_category(), "cannot keep a file in memory");
}

}  // namespace

MemoryFile::MemoryFile() : descriptor_(memfd_create("twinrack", MFD_CLOEXEC)) {
  if (descriptor_ < 0) memory_file_failed();
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::path() const { return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_); }

void MemoryFile::append(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) memory_file_failed();
    bytes.remove_prefix(written);
  }
}

std::string MemoryFile::contents(std::size_t most_bytes) const {
  std::string bytes(std::min<std::size_t>(most_bytes, lseek(descriptor_, 0, SEEK_END)), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t got = pread(descriptor_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(done));
    if (got <= 0) memory_file_failed();
    done += got;
  }
  return bytes;
}

}  // namespace twinrack
