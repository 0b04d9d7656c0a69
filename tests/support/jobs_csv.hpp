#pragma once

#include <map>
#include <string>
#include <vector>

#include <boost/tokenizer.hpp>

#include "model/base/units.hpp"
#include "model/formats/text_file.hpp"
#include "tests/support/test_files.hpp"

namespace twinrack::test {

/// A row of jobs.csv: what the command line says happened, to set against what the window shows.
struct JobRow {
  std::map<std::string, std::string> cells;
  double submit = 0, start = 0, end = 0;

  double number(const char* column) const {
    return cells.at(column).empty() ? never.value : std::stod(cells.at(column));
  }
  bool runs_at(Seconds now) const { return start <= now.value && now.value < end; }
  bool waits_at(Seconds now) const {
    return cells.at("state") != "REJECTED" && submit <= now.value && now.value < std::min(start, end);
  }
};

inline std::vector<JobRow> read_job_rows(const std::filesystem::path& file) {
  std::vector<std::string> columns;
  std::vector<JobRow> rows;
  for_each_line(contents(file), [&](std::string_view text, int number) {
    const std::string line(text);
    const boost::tokenizer<boost::escaped_list_separator<char>> cells(line);
    if (number == 1) return columns.assign(cells.begin(), cells.end());
    JobRow& row = rows.emplace_back();
    for (const std::string& cell : cells) row.cells[columns.at(row.cells.size())] = cell;
    row.submit = row.number("submit_s");
    row.start = row.number("start_s");
    row.end = row.number("end_s");
  });
  return rows;
}

}  // namespace twinrack::test
