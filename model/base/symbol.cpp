#include "model/base/symbol.hpp"

#include <array>
#include <mutex>
#include <utility>
#include <vector>

namespace twinrack {
namespace {

constexpr std::size_t texts_per_page = 4096;
using TextPage = std::array<std::string, texts_per_page>;

/// A page never moves and is never freed, so a text can be read without a lock, also while the process ends.
TextPage*& page_of(std::uint32_t number) {
  static std::array<TextPage*, (std::size_t{1} << 32U) / texts_per_page> pages{};
  return pages[number / texts_per_page];
}

std::string& text_of(std::uint32_t number) { return (*page_of(number))[number % texts_per_page]; }

/// Finds a text's number. A log can have a new name and node list for each job, and a table without nodes finds or
/// adds one with a single miss of the cache.
class SymbolTable {
public:
  std::uint32_t number_of(std::string_view text) {
    const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
    Slot& slot = find(hash, [&](std::uint32_t number) { return text_of(number) == text; });
    if (slot.number != 0) return slot.number;
    const std::uint32_t number = count_ + 1;
    if (page_of(number) == nullptr) page_of(number) = new TextPage;
    text_of(number) = text;
    slot = {hash, count_ = number};
    if (count_ > slots_.size() / 2) grow();
    return number;
  }

private:
  struct Slot {
    std::uint32_t hash = 0, number = 0;
  };

  /// The slot of the text, or the free one for it.
  template <class Matches>
  Slot& find(std::uint32_t hash, Matches matches) {
    for (std::size_t at = hash;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.number == 0 || (slot.hash == hash && matches(slot.number))) return slot;
    }
  }

  void grow() {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.number != 0) find(slot.hash, [](std::uint32_t) { return false; }) = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(1'024);  ///< A power of two, and at most half full.
  std::uint32_t count_ = 0;
};

}  // namespace

Symbol::Symbol(std::string_view text) {
  if (text.empty()) return;
  static std::mutex mutex;
  static SymbolTable table;
  const std::scoped_lock lock(mutex);
  number_ = table.number_of(text);
}

const std::string& Symbol::str() const {
  static const std::string nothing;
  return empty() ? nothing : text_of(number_);
}

}  // namespace twinrack
