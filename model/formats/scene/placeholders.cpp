#include "model/formats/scene/placeholders.hpp"

#include <fmt/core.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/workload/generator.hpp"

namespace twinrack {
namespace {

std::optional<Seconds> offset_in(std::string_view name) {
  if (!name.starts_with("t+")) return std::nullopt;
  const auto seconds = to_number<std::uint32_t>(name.substr(2));
  const Seconds offset =
      seconds ? Seconds{static_cast<double>(*seconds)} : parse_duration(name.substr(2)).value_or(never);
  return offset <= longest_scene ? std::optional(offset) : std::nullopt;
}

}  // namespace

void Placeholders::add_job(const std::string& name, std::int64_t id) {
  if (const auto [entry, is_new] = ids_.emplace(name, id); !is_new && entry->second != id) entry->second.reset();
}

std::optional<std::string> Placeholders::value_of(std::string_view name, const Field& command) const {
  if (const auto job = ids_.find(name); job != ids_.end()) {
    if (!job->second)
      command.fail(fmt::format("several jobs are named '{}', so {{{}}} is unclear; rename one", name, name));
    return std::to_string(*job->second);
  }
  if (const auto offset = offset_in(name)) return calendar_.format(*offset);
  return std::nullopt;
}

std::string Placeholders::fill(std::string_view word, const Field& command) const {
  // Braces in a shell command, as --wrap takes, need not be ours.
  const bool may_be_shell = word.find_first_of(" $") != std::string_view::npos;
  std::string filled;
  for (std::size_t close = word.find('}'); close != std::string_view::npos; close = word.find('}')) {
    const std::size_t open = word.rfind('{', close);
    const std::string_view name = open == std::string_view::npos ? "" : word.substr(open + 1, close - open - 1);
    const auto value = name.empty() ? std::nullopt : value_of(name, command);
    if (!value && !name.empty() && !may_be_shell) {
      std::vector<std::string_view> known;
      known.reserve(ids_.size());
      for (const auto& [job, id] : ids_) known.push_back(job);
      command.fail(fmt::format("{{{}}} is neither a job's name nor a time such as {{t+420}}; {}", name,
                               suggestion(name, known)));
    }
    filled.append(word.substr(0, value ? open : close + 1)).append(value.value_or(""));
    word.remove_prefix(close + 1);
  }
  return filled.append(word);
}

Words Placeholders::words_of(const Field& command) const {
  Words words;
  try {
    for (const Field& part : command.items()) {
      for (const std::string& word : split_words(part.text().value_or(""))) words.push_back(fill(word, command));
    }
  } catch (const CommandError& error) {
    command.fail(error.what());
  }
  return words;
}

}  // namespace twinrack
