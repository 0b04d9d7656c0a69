#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/formats/job_log.hpp"
#include "tests/support/test_files.hpp"

namespace twinrack::test {

inline std::vector<std::string> column_list(std::string_view list) {
  const std::vector<std::string_view> names = split(list, ",");
  return {names.begin(), names.end()};
}

/// Reads `text` as the file "log".
inline JobLog log_of(std::string text, std::string_view columns = "") {
  return read_job_log({"log", std::move(text)}, column_list(columns));
}

inline std::string notes_of(const JobLog& log) { return fmt::format("{}", fmt::join(log.notes, "\n")); }

inline std::int64_t left_out_of(const JobLog& log) {
  std::int64_t count = 0;
  for (const LeftOut& some : log.workload.left_out) count += some.count;
  return count;
}

}  // namespace twinrack::test
