#include "model/formats/field.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack {
namespace {

template <class Words>
std::optional<std::size_t> index_of(std::string_view word, const Words& words) {
  const auto found =
      std::ranges::find_if(words, [&](std::string_view other) { return equal_ignoring_case(word, other); });
  if (found == words.end()) return std::nullopt;
  return found - words.begin();
}

template <class Number>
std::optional<Number> number_within(std::string_view text, Number least, Number most) {
  const auto number = to_number<Number>(trimmed(text));
  return number && least <= *number && *number <= most ? number : std::nullopt;
}

}  // namespace

Field Field::child(const Document& document, std::string_view step) const {
  return Field(document, path_.empty() ? std::string(step) : fmt::format("{}.{}", path_, step));
}

void Field::require_map() const {
  if (*this && !is_map()) fail_expecting("a map of 'key: value' entries");
}

Field Field::operator[](std::string_view name) const {
  static const Document missing;
  require_map();
  if (const Document* entry = document_->find(name)) return child(*entry, entry->key);
  Field absent = child(missing, name);
  absent.where_ = where_;
  return absent;
}

std::vector<Field> Field::entries() const {
  require_map();
  std::vector<Field> result;
  result.reserve(document_->children.size());
  for (const Document& entry : document_->children) result.push_back(child(entry, entry.key));
  return result;
}

std::vector<Field> Field::items() const {
  std::vector<Field> result;
  if (is_list()) {
    for (const Document& item : document_->children) result.push_back(child(item, std::to_string(result.size())));
  } else if (*this) {
    result.push_back(*this);
  }
  return result;
}

void Field::allow_only(std::span<const std::string_view> known) const {
  require_map();
  std::vector<bool> seen(known.size());
  for (const Document& entry : document_->children) {
    const auto index = index_of(entry.key, known);
    if (!index) {
      throw InputError(entry.where, fmt::format("unknown key '{:.80}'{}{}; {}", entry.key, path_.empty() ? "" : " in ",
                                                path_, suggestion(entry.key, known)));
    }
    if (seen[*index])
      throw InputError(entry.where, fmt::format("the key '{}' is given twice; keep one", known[*index]));
    seen[*index] = true;
  }
}

Field Field::required() const {
  if (!*this) throw InputError(where_, fmt::format("{} is missing; give it a value", path_));
  return *this;
}

std::optional<std::string> Field::text() const {
  return parsed([](std::string_view text) { return std::optional(std::string(text)); },
                "a single value; put quotes round text that holds ': ', '{' or '['");
}

std::vector<std::string> Field::words() const {
  std::vector<std::string> result;
  for (const Field& item : items()) {
    const std::string text = item.text().value_or("");
    for (const std::string_view word : split(text, ",")) result.emplace_back(word);
  }
  return result;
}

std::optional<bool> Field::boolean() const {
  const auto parse = [](std::string_view text) -> std::optional<bool> {
    const auto index =
        index_of(text, std::initializer_list<std::string_view>{"no", "yes", "false", "true", "off", "on", "0", "1"});
    if (!index) return std::nullopt;
    return *index % 2 == 1;
  };
  return parsed(parse, "yes or no");
}

std::optional<int> Field::integer(int least, int most) const {
  const auto number = long_integer(least, most);
  if (!number) return std::nullopt;
  return static_cast<int>(*number);
}

std::optional<std::int64_t> Field::long_integer(std::int64_t least, std::int64_t most) const {
  if (!*this) return std::nullopt;
  if (const auto number = number_within(document_->scalar, least, most)) return number;
  // As a spreadsheet or a script may write it: "100.0" or "1e5".
  constexpr double largest_exact = 9e15;
  const auto real = number_within(document_->scalar, std::max(static_cast<double>(least), -largest_exact),
                                  std::min(static_cast<double>(most), largest_exact));
  if (real && *real == std::floor(*real)) return static_cast<std::int64_t>(*real);
  fail_expecting(fmt::format("a whole number from {} to {}", least, most));
}

std::optional<double> Field::number(double least, double most) const {
  if (!*this) return std::nullopt;
  if (const auto number = number_within(document_->scalar, least, most)) return number;
  fail_expecting(fmt::format("a number from {} to {}", least, most));
}

std::optional<std::size_t> Field::choice(std::initializer_list<std::string_view> choices) const {
  if (!*this) return std::nullopt;
  if (const auto index = index_of(document_->scalar, choices)) return index;
  fail_expecting(fmt::format("one of {}", fmt::join(choices, ", ")));
}

std::optional<Seconds> Field::duration() const {
  return parsed(parse_duration, "a duration with its unit, such as 90s, 20min, 1.5h, 2d or 1-12:00:00");
}

std::optional<Mebibytes> Field::memory() const {
  return parsed(parse_memory, "an amount of memory with its unit, such as 500MB or 512GB");
}

std::optional<Bytes> Field::bytes() const { return parsed(parse_bytes, "a size with its unit, such as 200GB or 4GiB"); }

std::optional<BytesPerSecond> Field::bandwidth() const {
  return parsed(parse_bandwidth, "a bandwidth with its unit, such as 100Gbps or 1.5GB/s");
}

std::optional<FlopsPerSecond> Field::speed() const {
  return parsed(parse_speed, "a speed with its unit, such as 44.8GFlops");
}

void Field::fail(std::string_view message) const {
  throw InputError(where_, path_.empty() ? std::string(message) : fmt::format("{}: {}", path_, message));
}

void Field::fail_expecting(std::string_view expected) const {
  std::string found = fmt::format("'{:.80}'", document_->scalar);
  if (!*this) found = "empty";
  if (is_list()) found = "a list";
  if (is_map()) found = "a map";
  throw InputError(where_,
                   fmt::format("{} is {}, but it should be {}", path_.empty() ? "the file" : path_, found, expected));
}

}  // namespace twinrack
