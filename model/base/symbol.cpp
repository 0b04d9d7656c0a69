#include "model/base/symbol.hpp"

#include <deque>
#include <mutex>
#include <unordered_map>

namespace twinrack {

Symbol::Symbol(std::string_view text) {
  if (text.empty()) return;
  static std::mutex mutex;
  static std::deque<std::string> texts;
  static std::unordered_map<std::string_view, const std::string*> known;

  const std::scoped_lock lock(mutex);
  if (const auto found = known.find(text); found != known.end()) {
    text_ = found->second;
    return;
  }
  text_ = &texts.emplace_back(text);
  known.emplace(*text_, text_);
}

const std::string& Symbol::str() const {
  static const std::string nothing;
  return text_ != nullptr ? *text_ : nothing;
}

}  // namespace twinrack
