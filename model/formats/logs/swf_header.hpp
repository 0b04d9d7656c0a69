#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/formats/logs/log_builder.hpp"

namespace twinrack {

/// What the comments of an SWF file say about its machine and its clock.
class SwfHeader {
public:
  /// Whether `comment`, a line without its ";", is one of the format's "Label: value" lines.
  static bool is_labelled(std::string_view comment);

  void read(std::string_view comment, int line, LogBuilder& builder);

  std::optional<JobLog::Machine> machine() const;
  /// Time 0 on the site's wall clock, in seconds since 1970.
  std::optional<std::int64_t> start() const;
  /// "Preemption: Double": a job that ran in parts has a row for the whole and one for each part.
  bool lists_parts_twice() const { return lists_parts_twice_; }

private:
  std::string computer_, installation_;
  std::optional<std::int64_t> max_nodes_, max_procs_, unix_start_time_, time_zone_;
  bool lists_parts_twice_ = false;
};

}  // namespace twinrack
