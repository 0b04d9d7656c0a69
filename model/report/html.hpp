#pragma once

#include <string>
#include <string_view>

#include "model/report/report.hpp"

namespace twinrack::report {

/// Near the start of every page, for write_own_file.
inline constexpr std::string_view html_mark = R"(<meta name="generator" content="twinrack">)";

/// One page with its charts as inline SVG. It has no script, and loads nothing.
std::string to_html(const Report& report);

}  // namespace twinrack::report
