#include "model/workload/holding.hpp"

#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"

namespace twinrack {
namespace {

bool read_held_amount(std::string_view word, Holding& holding) {
  const auto count_after = [](std::string_view text, char mark) {
    return to_number<int>(text.substr(text.rfind(mark) + 1)).value_or(-1);
  };
  if (word.starts_with("cpus=")) {
    holding.cpus = count_after(word, '=');
    return holding.cpus > 0;
  }
  if (word.starts_with("mem=")) {
    holding.memory.value = count_after(word, '=');
    return holding.memory.value >= 0;
  }
  if (!word.starts_with("gpus=")) return false;
  for (const std::string_view gpus : split(word.substr(5), ",")) {
    const std::size_t colon = gpus.rfind(':');
    holding.gpus.push_back(
        {Symbol(gpus.substr(0, colon == std::string_view::npos ? 0 : colon)), count_after(gpus, ':')});
    if (holding.gpus.back().count < 0) return false;
  }
  return true;
}

}  // namespace

std::optional<std::vector<Holding>> parse_holdings(std::string_view text) {
  std::vector<Holding> holdings;
  std::size_t nodes = 0;
  for (const std::string_view part : split(text, ";")) {
    const std::vector<std::string_view> words = split(part, " ");
    Holding& holding = holdings.emplace_back(Holding{std::string(words.front())});
    for (const std::string_view word : std::span(words).subspan(1)) {
      if (!read_held_amount(word, holding)) return std::nullopt;
    }
    try {
      nodes += expand_hostlist(holding.nodes).size();
    } catch (const InputError&) {
      return std::nullopt;
    }
    if (nodes > max_nodes) return std::nullopt;
  }
  return nodes == 0 ? std::nullopt : std::optional(holdings);
}

std::string to_string(std::span<const Holding> holdings) {
  std::string text;
  for (const Holding& holding : holdings) {
    text +=
        fmt::format("{}{} cpus={} mem={}", text.empty() ? "" : "; ", holding.nodes, holding.cpus, holding.memory.value);
    for (const GpuGroup& gpus : holding.gpus) {
      text += fmt::format("{}{}{}{}", &gpus == holding.gpus.data() ? " gpus=" : ",", gpus.type.str(),
                          gpus.type.empty() ? "" : ":", gpus.count);
    }
  }
  return text;
}

}  // namespace twinrack
