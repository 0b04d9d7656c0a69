#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/support/test_files.hpp"

namespace twinrack::test {

using Row = std::map<std::string, std::string>;

/// A tab-separated file with a header; no rows if it is missing.
inline std::vector<Row> read_table(const std::filesystem::path& file) {
  const QStringList lines = QString::fromStdString(contents(file)).split('\n', Qt::SkipEmptyParts);
  const QStringList header = lines.value(0).split('\t');
  std::vector<Row> rows;
  for (const QString& line : lines.mid(1)) {
    const QStringList cells = line.split('\t');
    Row& row = rows.emplace_back();
    for (qsizetype i = 0; i < header.size(); ++i) row[header[i].toStdString()] = cells.value(i).toStdString();
  }
  return rows;
}

}  // namespace twinrack::test
