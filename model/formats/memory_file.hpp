#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace twinrack {

/// A file that is only in memory: however we end, nothing is left on a disk. Unlike a pipe, it needs no reader while it
/// is written. Faults throw std::system_error.
class MemoryFile {
public:
  MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  int descriptor() const { return descriptor_; }
  /// By which this process and its children can open it.
  std::string path() const;

  void append(std::string_view bytes) const;
  std::string contents(std::size_t most_bytes = SIZE_MAX) const;

private:
  int descriptor_;
};

}  // namespace twinrack
