#include "model/base/symbol.hpp"

#include <array>
#include <mutex>
#include <unordered_map>

namespace twinrack {
namespace {

constexpr std::size_t texts_per_page = 4096;
using TextPage = std::array<std::string, texts_per_page>;

/// A page never moves and is never freed, so a text can be read without a lock, also while the process ends.
TextPage*& page_of(std::uint32_t number) {
  static std::array<TextPage*, (std::size_t{1} << 32U) / texts_per_page> pages{};
  return pages[number / texts_per_page];
}

}  // namespace

Symbol::Symbol(std::string_view text) {
  if (text.empty()) return;
  static std::mutex mutex;
  static std::unordered_map<std::string_view, std::uint32_t> numbers;

  const std::scoped_lock lock(mutex);
  if (const auto found = numbers.find(text); found != numbers.end()) {
    number_ = found->second;
    return;
  }
  number_ = static_cast<std::uint32_t>(numbers.size() + 1);
  TextPage*& page = page_of(number_);
  if (page == nullptr) page = new TextPage;
  numbers.emplace((*page)[number_ % texts_per_page] = text, number_);
}

const std::string& Symbol::str() const {
  static const std::string nothing;
  return empty() ? nothing : (*page_of(number_))[number_ % texts_per_page];
}

}  // namespace twinrack
