#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/run/run.hpp"

/// What the what-if panel lets one change, and the `--set` that each change is. No Qt.
namespace twinrack::gui {

inline constexpr auto what_if_sections = std::to_array<std::string_view>(
    {"Nodes", "New nodes", "Network", "Storage", "Partitions", "Limits", "Priority", "Backfill", "Load"});

/// By a field's id: what it now holds, whether changed or not.
using FormValues = std::map<std::string, std::string>;

struct WhatIfField {
  enum class Kind : std::uint8_t { Number, Choice, Text };

  std::string id;
  std::string section, subject;  ///< The subject is a node group, a partition or a QOS, if the section has such.
  std::string label;
  std::string original;  ///< A number is written as `number_text` does.
  Kind kind = Kind::Number;
  double least = 0, most = 1e9, step = 1;
  int decimals = 0;
  std::string unit;
  std::string none;  ///< What the least number stands for, such as "no limit".
  std::vector<std::string> choices;
  std::function<std::vector<std::string>(const FormValues&)> settings;

  std::string number_text(double number) const;
  /// "n: nodes 20 → 24"
  std::string describe(const std::string& value) const;
};

/// What a scene says of its demand, which a run does not keep.
struct SceneDemand {
  std::optional<double> load;  ///< If it generates jobs.
  bool has_accounts = false;
};

/// In the order in which their settings must be applied.
std::vector<WhatIfField> what_if_fields(const Run& baseline, const SceneDemand& demand);

/// What to know before changing this section; often empty.
std::string section_hint(std::string_view section, const Run& baseline, const SceneDemand& demand);

}  // namespace twinrack::gui
