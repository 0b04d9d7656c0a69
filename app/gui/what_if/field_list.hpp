#pragma once

#include <fmt/format.h>

#include "app/gui/what_if/fields.hpp"

namespace twinrack::gui {

/// Gathers fields. Each belongs to the section and the subject last named, and by default sets its own id as the key.
class FieldList {
public:
  struct Number {
    const char* unit = "";     ///< For people.
    const char* written = "";  ///< In a setting.
    double least = 0, most = 1e9, step = 1;
    int decimals = 0;
    const char* none = "";
    const char* none_written = "";
  };

  void begin(std::string_view section, std::string_view subject = "") {
    section_ = section;
    subject_ = subject;
  }

  WhatIfField& number(const std::string& key, std::string_view label, double value, const Number& how) {
    WhatIfField& field = add(key, label, WhatIfField::Kind::Number);
    std::tie(field.least, field.most, field.step, field.decimals, field.unit, field.none) =
        std::tuple(std::min(how.least, value), std::max(how.most, value), how.step, how.decimals, how.unit, how.none);
    field.original = field.number_text(value);
    field.settings = [key, how, least = field.number_text(field.least)](const FormValues& values) {
      const bool is_none = *how.none != '\0' && values.at(key) == least;
      return std::vector{fmt::format("{}={}", key, is_none ? how.none_written : values.at(key) + how.written)};
    };
    return field;
  }

  /// `written` has what each choice is in a setting, if that differs.
  WhatIfField& choice(const std::string& key, std::string_view label, std::size_t index,
                      const std::vector<std::string>& choices, const std::vector<std::string>& written = {}) {
    WhatIfField& field = add(key, label, WhatIfField::Kind::Choice);
    field.choices = choices;
    field.original = choices.at(index);
    field.settings = [=](const FormValues& values) {
      const auto chosen = std::ranges::find(choices, values.at(key)) - choices.begin();
      return std::vector{fmt::format("{}={}", key, (written.empty() ? choices : written).at(chosen))};
    };
    return field;
  }

  WhatIfField& add(const std::string& key, std::string_view label, WhatIfField::Kind kind) {
    return fields.emplace_back(
        WhatIfField{.id = key, .section = section_, .subject = subject_, .label = std::string(label), .kind = kind});
  }

  /// The field's change would do nothing without this setting, so it brings that along.
  static void needs(WhatIfField& field, const std::string& setting) {
    field.settings = [own = field.settings, setting](const FormValues& values) {
      std::vector<std::string> all = own(values);
      all.push_back(setting);
      return all;
    };
  }

  std::vector<WhatIfField> fields;

private:
  std::string section_, subject_;
};

/// A form with thousands of groups or partitions would serve nobody.
inline constexpr std::size_t most_subjects = 200;

void add_hardware_fields(FieldList& list, const Run& run);
void add_policy_fields(FieldList& list, const Run& run);
void add_partition_fields(FieldList& list, const Cluster& cluster);

}  // namespace twinrack::gui
