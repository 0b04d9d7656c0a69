#pragma once

#include <optional>
#include <string_view>

#include "app/cli/attach/attach_command.hpp"
#include "model/live/report_json.hpp"

namespace twinrack::cli {

struct Answers {
  std::optional<live::RequestAnswer> request;
  std::optional<live::ChangeCost> cost;
  std::vector<std::string> changes;  ///< For people.
};

/// With a change too, the request is put to the changed cluster. Throws InputError.
Answers answer_questions(const AttachOptions& options, const live::Report& report, live::Twin& twin);

/// Nothing if `text` is empty. Throws InputError.
std::optional<Seconds> duration_option(std::string_view option, const std::string& text, Interval allowed);

}  // namespace twinrack::cli
