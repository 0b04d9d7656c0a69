#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "model/base/input_error.hpp"

struct gzFile_s;

namespace twinrack {

/// Turns a file or a pipe into text as TextFile has it, a part at a time. Throws InputError.
class TextStream {
public:
  /// A gzip bomb is told from a log once this much is unpacked.
  static constexpr std::size_t unpacked_on_trust = 16U << 20U;

  explicit TextStream(const std::filesystem::path& path);

  /// Appends the next part, which ends with a whole character.
  void append_to(std::string& text);
  bool done() const { return done_; }
  /// Not a pipe, and not gzipped.
  bool is_plain_file() const;
  /// From 0 to 1. Always 1 for a pipe, whose size is not known.
  double share_read() const;

private:
  enum class Encoding : std::uint8_t { Utf8, Utf16Little, Utf16Big };

  void read_bytes();
  void check_packing() const;
  std::size_t whole_bytes() const;

  Location where_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::uintmax_t file_size_ = 0, unpacked_ = 0;
  Encoding encoding_ = Encoding::Utf8;
  std::string bytes_;  ///< Read, and not yet given out.
  bool done_ = false;
};

}  // namespace twinrack
