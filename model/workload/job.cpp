#include "model/workload/job.hpp"

#include <algorithm>
#include <array>

#include "model/base/text.hpp"

namespace twinrack {

std::string to_string(JobId id) {
  std::string text = std::to_string(id.number);
  if (id.task >= 0) text.append(1, id.separator).append(std::to_string(id.task));
  return text;
}

std::optional<JobId> parse_job_id(std::string_view text) {
  const std::size_t separator = text.find_first_of("_+");
  const auto number = to_number<std::int64_t>(text.substr(0, separator));
  if (!number || *number < 0) return std::nullopt;
  if (separator == std::string_view::npos) return JobId{*number};
  const auto task = to_number<std::int32_t>(text.substr(separator + 1));
  if (!task || *task < 0) return std::nullopt;
  return JobId{*number, *task, text[separator]};
}

std::string_view to_string(JobState state) {
  static constexpr std::array<std::string_view, job_state_count> words{
      "PENDING",       "RUNNING",   "SUSPENDED", "COMPLETED", "FAILED",   "TIMEOUT",   "CANCELLED",
      "OUT_OF_MEMORY", "NODE_FAIL", "PREEMPTED", "REQUEUED",  "DEADLINE", "BOOT_FAIL", "REJECTED"};
  return words.at(static_cast<std::size_t>(state));
}

Seconds expected_runtime(const Job& job) {
  const Seconds limit = job.time_limit == Seconds{} || job.recorded.may_overrun ? never : job.time_limit;
  return job.program >= 0 && job.runtime == Seconds{} ? limit : std::min(job.runtime, limit);
}

}  // namespace twinrack
