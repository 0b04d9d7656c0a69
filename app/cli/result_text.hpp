#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/analysis/run_wording.hpp"
#include "model/analysis/summary.hpp"
#include "model/analysis/wording.hpp"
#include "model/run/run.hpp"

/// Results as text for people. Functions that give whole lines end them.
namespace twinrack::cli {

/// A label in the margin, and text beside it. It wraps only on a terminal, so that a file or a pipe can be searched.
std::string labelled(std::string_view label, std::string_view text);

using TableRow = std::vector<std::string>;
/// The first column to the left and the others to the right. Rows may be short.
std::string table(const std::vector<TableRow>& rows);

std::string statistics_text(const Statistics& statistics);

/// What was run, and on what.
std::string heading(const Run& run);
std::string summary_text(const Run& run, const Summary& summary);

}  // namespace twinrack::cli
