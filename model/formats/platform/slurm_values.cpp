#include "model/formats/platform/slurm_values.hpp"

#include <cmath>
#include <cstdint>

#include <fmt/core.h>

#include "model/base/hostlist.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"

namespace twinrack {
namespace {

constexpr std::string_view unlimited_words = "UNLIMITED INFINITE -1";

std::optional<Mebibytes> parse_slurm_memory(std::string_view text) {
  if (is_one_of(text, unlimited_words)) return Mebibytes{};
  return to_number<double>(text) ? parse_memory(std::string(text) + "M") : parse_memory(text);
}

/// sacctmgr prints 2048 as "2K".
std::optional<std::int64_t> parse_tres_count(std::string_view text) {
  const bool in_k = text.ends_with('K') || text.ends_with('k');
  const auto number = to_number<double>(in_k ? text.substr(0, text.size() - 1) : text);
  if (!number || *number < 0) return std::nullopt;
  return static_cast<std::int64_t>(std::min<double>(*number * (in_k ? 1'024 : 1), no_limit));
}

/// "0.25G" is 0.25 for each gibibyte.
std::optional<double> parse_weight(std::string_view text, bool of_memory) {
  if (const auto plain = to_number<double>(text); plain || text.empty()) return plain;
  const auto number = to_number<double>(text.substr(0, text.size() - 1));
  const std::size_t power = std::string_view("kmgtp").find(lowered(text.substr(text.size() - 1)));
  if (!number || power == std::string_view::npos) return std::nullopt;
  return std::ldexp(*number, -10 * (static_cast<int>(power) + (of_memory ? -1 : 1)));
}

void note_other_tres(const Field& field, std::string_view name, std::string_view instead, Unmodelled& unmodelled) {
  if (name.find('/') == std::string_view::npos && !is_one_of(name, "billing energy vmem pages") &&
      !to_number<int>(name)) {
    const std::vector<std::string_view> known{"cpu", "mem", "node", "gres/gpu", "billing"};
    field.fail(fmt::format("there is no resource '{}'; {}", name, suggestion(name, known)));
  }
  unmodelled.add(field.key() + " on", name, instead);
}

}  // namespace

std::string squashed(std::string_view key) {
  std::string result = lowered(key);
  std::erase_if(result, [](char c) { return c == '_' || c == ' '; });
  return result;
}

bool is_unlimited(const Field& field) { return is_one_of(field.document().scalar, unlimited_words); }

std::pair<std::string_view, std::string_view> split_assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) return {trimmed(text), {}};
  return {trimmed(text.substr(0, equals)), trimmed(text.substr(equals + 1))};
}

std::vector<std::string> slurm_assignments(const Field& field) {
  if (!field.is_map()) return field.words();
  std::vector<std::string> items;
  for (const Field& entry : field.entries()) items.push_back(entry.key() + "=" + entry.text().value_or(""));
  return items;
}

std::optional<std::size_t> slurm_plugin(const Field& field, std::string_view kind,
                                        std::initializer_list<std::string_view> names) {
  if (!field) return std::nullopt;
  const std::string given = lowered(*field.text());
  std::string choices;
  for (const std::string_view& name : names) {
    const std::string full_name = fmt::format("{}/{}", kind, name);
    if (given == name || given == full_name) return &name - names.begin();
    choices += (choices.empty() ? "" : ", ") + full_name;
  }
  field.fail_expecting("one of " + choices);
}

std::optional<Seconds> slurm_duration(const Field& field, Seconds unit) {
  const auto parse = [unit](std::string_view text) -> std::optional<Seconds> {
    if (const auto count = to_number<std::uint32_t>(text)) return unit * *count;
    if (const auto duration = parse_slurm_duration(text)) return duration;
    return parse_duration(text);
  };
  return field.parsed(parse, unit == minute ? "a number of minutes, or a time such as 1-12:00:00 or 2d"
                                            : "a number of seconds, or a time such as 00:05:00 or 5min");
}

Seconds in_whole_minutes(Seconds duration) { return minute * std::ceil(duration / minute); }

std::optional<Mebibytes> slurm_memory(const Field& field) {
  return field.parsed(parse_slurm_memory, "a number of megabytes, or an amount such as 2GB");
}

std::optional<int> slurm_limit(const Field& field) {
  if (!field) return std::nullopt;
  if (is_unlimited(field)) return no_limit;
  return static_cast<int>(
      std::min<std::int64_t>(*field.long_integer(0, std::numeric_limits<std::uint32_t>::max()), no_limit));
}

std::vector<std::string> read_hostlist(const Field& field) {
  std::string list;
  for (const Field& item : field.items()) list += (list.empty() ? "" : ",") + item.text().value_or("");
  return expand_hostlist(list, field.where());
}

std::vector<Symbol> slurm_names(const Field& field) {
  std::vector<Symbol> names;
  for (const std::string& word : field.words()) names.emplace_back(lowered(word));
  return names;
}

std::optional<PreemptWords> slurm_preempt_mode(const Field& field, Unmodelled& unmodelled) {
  if (!field || equal_ignoring_case(field.document().scalar, "cluster")) return std::nullopt;
  PreemptWords result;
  int modes = 0;
  for (const std::string& word : field.words()) {
    if (is_one_of(word, "gang")) {
      result.gang = true;
    } else if (is_one_of(word, "within priority")) {
      unmodelled.add("PreemptMode", word, "only a higher tier or a listed QOS preempts");
    } else if (++modes > 1 || !is_one_of(word, "off no false cancel requeue suspend on")) {
      field.fail_expecting("one of OFF, CANCEL, REQUEUE or SUSPEND,GANG");
    }
    if (is_one_of(word, "cancel")) result.mode = PreemptMode::Cancel;
    if (is_one_of(word, "requeue")) result.mode = PreemptMode::Requeue;
    if (is_one_of(word, "suspend on")) result.mode = PreemptMode::Suspend;
  }
  return result;
}

void read_tres(const Field& field, Tres& tres, const Tres& unset, Unmodelled& unmodelled) {
  for (const std::string& item : slurm_assignments(field)) {
    const std::string_view name = split_assignment(item).first;
    const std::string_view amount = split_assignment(item).second;
    const bool cleared = is_one_of(amount, unlimited_words);
    const auto checked = [&](auto value) {
      if (!value) field.fail_expecting("a list of amounts such as cpu=64,mem=500G,gres/gpu=4");
      return *value;
    };
    const auto count = [&](std::int64_t none) { return cleared ? none : checked(parse_tres_count(amount)); };
    if (amount.empty()) count(0);
    // The numbers are the ids that these resources have in every Slurm database.
    if (is_one_of(name, "cpu 1")) {
      tres.cpus = count(unset.cpus);
    } else if (is_one_of(name, "mem 2")) {
      tres.memory = cleared ? unset.memory : checked(parse_slurm_memory(amount));
    } else if (is_one_of(name, "node 4")) {
      tres.nodes = count(unset.nodes);
    } else if (is_one_of(name, "gres/gpu")) {
      tres.gpus = count(unset.gpus);
    } else if (!cleared) {
      note_other_tres(field, name, "only cpu, mem, node and gres/gpu are limited", unmodelled);
    }
  }
}

TresWeights read_tres_weights(const Field& field, Unmodelled& unmodelled) {
  constexpr double heaviest = 1e12;
  TresWeights weights;
  for (const std::string& item : slurm_assignments(field)) {
    const auto [name, text] = split_assignment(item);
    const auto weight = parse_weight(text, is_one_of(name, "mem"));
    if (!weight || std::abs(*weight) > heaviest)
      field.fail_expecting("a list of weights such as CPU=1.0,Mem=0.25G,GRES/gpu=2");
    if (is_one_of(name, "cpu")) {
      weights.cpu = *weight;
    } else if (is_one_of(name, "mem")) {
      weights.memory = *weight;
    } else if (is_one_of(name, "node")) {
      weights.node = *weight;
    } else if (is_one_of(name, "gres/gpu")) {
      weights.gpu = *weight;
    } else if (*weight != 0) {
      note_other_tres(field, name, "only cpu, mem, node and gres/gpu are weighed", unmodelled);
    }
  }
  return weights;
}

}  // namespace twinrack
