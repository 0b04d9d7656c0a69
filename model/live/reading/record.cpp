#include "model/live/reading/record.hpp"

#include <algorithm>
#include <limits>

#include <boost/algorithm/string/erase.hpp>

#include "model/base/text.hpp"
#include "model/formats/logs/sacct_dates.hpp"

namespace twinrack::live {
namespace {

/// How many "0-3,8" names.
int indices_in(std::string_view ranges) {
  int count = 0;
  for (const std::string_view range : split(ranges, ",")) {
    const auto first = to_number<std::uint16_t>(range.substr(0, range.find('-')));
    const auto last = to_number<std::uint16_t>(range.substr(range.find('-') + 1));
    if (first && last >= first) count = std::min(count + *last - *first + 1, 1 << 16);
  }
  return count;
}

}  // namespace

void Record::add_words(std::string_view line) {
  for (const std::string_view word : split(line, " \t")) {
    const std::size_t equals = word.find('=');
    if (equals != std::string_view::npos) add(word.substr(0, equals), word.substr(equals + 1));
  }
}

std::string_view Record::operator[](std::string_view key) const {
  const auto found = std::ranges::find_if(pairs_, [&](const auto& pair) { return pair.first == key; });
  return found == pairs_.end() || found->second == "(null)" || found->second == "N/A" ? "" : found->second;
}

std::int64_t Record::count(std::string_view key) const {
  const std::string_view value = (*this)[key];
  if (key == "CPU_IDs") return indices_in(value);
  constexpr std::int64_t largest = std::numeric_limits<std::uint32_t>::max();
  const auto number = to_number<std::int64_t>(value.substr(0, value.find_first_not_of("0123456789", 1)));
  return std::clamp(number.value_or(0), -largest, largest);
}

Seconds Record::moment(std::string_view key) const { return parse_moment((*this)[key]); }

Seconds parse_moment(std::string_view text) {
  const auto moment = sacct::parse_date(text.substr(0, text.find('_'))).month_first;
  return moment ? Seconds{static_cast<double>(*moment)} : never;
}

std::vector<GpuGroup> gpus_in(std::string_view listed) {
  // An untyped GPU may be listed as "gpu:(null):2".
  const std::string plain = boost::algorithm::erase_all_copy(std::string(listed), ":(null)");
  std::vector<GpuGroup> gpus;
  for (std::string_view text = plain; !text.empty();) {
    const std::size_t open = text.find_first_of("(,");
    const bool has_remark = open != std::string_view::npos && text[open] == '(';
    const std::size_t end = has_remark ? text.find(',', text.find(')', open)) : open;
    std::vector<std::string_view> parts = split(text.substr(0, open), ":/=");
    const std::string_view remark = has_remark ? text.substr(open + 1, text.find(')', open) - open - 1) : "";
    text = end == std::string_view::npos ? "" : text.substr(end + 1);

    if (!parts.empty() && parts.front() == "gres") parts.erase(parts.begin());
    if (parts.empty() || parts.front() != "gpu") continue;
    const auto stated = to_number<int>(parts.back());
    if (stated) parts.pop_back();
    const int count = stated.value_or(remark.starts_with("IDX:") ? indices_in(remark.substr(4)) : 1);
    if (count > 0) gpus.push_back({Symbol(parts.size() > 1 ? parts[1] : ""), count});
  }
  return gpus;
}

}  // namespace twinrack::live
