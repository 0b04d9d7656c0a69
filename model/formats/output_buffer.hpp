#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace twinrack {

using Sink = std::function<void(std::string_view)>;

/// Gathers small rows into pieces that stay in the processor's cache. A writer asks once for the most that a row can
/// take, and then fills it through a plain pointer.
class OutputBuffer {
public:
  explicit OutputBuffer(Sink sink) : sink_(std::move(sink)) {}

  char* begin_row(std::size_t most_bytes) {
    if (used_ + most_bytes > bytes_.size()) [[unlikely]]
      make_room(most_bytes);
    return bytes_.data() + used_;
  }
  void end_row(const char* end) { used_ = end - bytes_.data(); }

  void flush() {
    if (used_ > 0) sink_({bytes_.data(), std::exchange(used_, 0)});
  }

private:
  static constexpr std::size_t piece_size = std::size_t{128} << 10;

  [[gnu::noinline]] void make_room(std::size_t size) {
    flush();
    if (size > bytes_.size()) bytes_.resize(size);
  }

  Sink sink_;
  std::string bytes_ = std::string(piece_size, '\0');
  std::size_t used_ = 0;
};

}  // namespace twinrack
