#include "model/workload/job_list.hpp"

#include <algorithm>

#include "model/base/text.hpp"

namespace twinrack {
namespace {

struct TaskRange {
  int first = 0, last = 0, step = 1;
};

std::optional<TaskRange> parse_range(std::string_view text, int bound) {
  const std::size_t colon = text.find(':');
  const std::string_view ends = text.substr(0, colon);
  const std::size_t dash = ends.find('-');
  const bool has_step = colon != std::string_view::npos;
  const bool has_last = dash != std::string_view::npos;
  const auto first = to_number<int>(ends.substr(0, dash));
  const auto last = has_last ? to_number<int>(ends.substr(dash + 1)) : first;
  const auto step = has_step ? to_number<int>(text.substr(colon + 1)) : 1;
  if (!first || !last || !step || *last < *first || *last >= bound) return std::nullopt;
  if (has_step && (!has_last || *step <= 0 || *step >= bound)) return std::nullopt;
  return TaskRange{*first, *last, *step};
}

bool append_ids(std::string_view text, std::vector<JobId>& ids) {
  if (text.ends_with("_*")) text.remove_suffix(2);
  const std::size_t bracket = text.find("_[");
  const auto id = parse_job_id(text.substr(0, bracket));
  if (!id || id->number == 0) return false;
  if (bracket == std::string_view::npos) {
    ids.push_back(*id);
    return true;
  }
  if (!text.ends_with(']')) return false;
  const auto tasks = parse_array_tasks(text.substr(bracket + 1), largest_array);
  if (!tasks || ids.size() + tasks->size() > largest_array) return false;
  for (const std::int32_t task : *tasks) ids.push_back({id->number, task});
  return true;
}

}  // namespace

std::optional<std::vector<std::int32_t>> parse_array_tasks(std::string_view text, int bound) {
  std::string bare(text);
  std::erase_if(bare, [](char c) { return c == '[' || c == ']'; });
  std::vector<std::int32_t> tasks;
  for (const std::string_view part : split(bare, ",")) {
    const auto range = parse_range(part, std::min(bound, largest_array));
    // Only ranges that repeat each other can name this many.
    if (!range || tasks.size() > largest_array) return std::nullopt;
    for (int task = range->first; task <= range->last; task += range->step) tasks.push_back(task);
  }
  if (tasks.empty()) return std::nullopt;
  if (!std::is_sorted(tasks.begin(), tasks.end())) std::sort(tasks.begin(), tasks.end());
  tasks.erase(std::unique(tasks.begin(), tasks.end()), tasks.end());
  return tasks;
}

std::optional<std::vector<JobId>> parse_job_list(std::string_view text) {
  std::vector<JobId> ids;
  for (const std::string_view part : split_outside_brackets(text, ",")) {
    if (!append_ids(part, ids)) return std::nullopt;
  }
  return ids;
}

std::vector<std::string_view> split_outside_brackets(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  bool inside = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    inside = text[i] == '[' || (inside && text[i] != ']');
    if (inside || separators.find(text[i]) == std::string_view::npos) continue;
    parts.push_back(text.substr(start, i - start));
    start = i + 1;
  }
  parts.push_back(text.substr(start));
  return parts;
}

}  // namespace twinrack
