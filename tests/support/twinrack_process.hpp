#pragma once

#include <QProcess>
#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/test_files.hpp"

namespace twinrack::test {

struct Finished {
  int status = -1;  ///< -1 if it crashed, hung or could not start.
  std::string out, err;
};

/// Runs the real `twinrack` in `folder`.
inline Finished run_twinrack(const std::filesystem::path& folder, const std::vector<std::string>& arguments,
                             const std::string& input = "") {
  constexpr int patience_ms = 300'000;
  QStringList words;
  for (const std::string& argument : arguments) words << QString::fromStdString(argument);
  QProcess process;
  process.setWorkingDirectory(QString::fromStdString(folder));
  process.start(QString::fromStdString(bin_dir() / "twinrack"), words);
  process.write(QByteArray::fromStdString(input));
  process.closeWriteChannel();
  const bool exited = process.waitForFinished(patience_ms) && process.exitStatus() == QProcess::NormalExit;
  return {exited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
          process.readAllStandardError().toStdString()};
}

}  // namespace twinrack::test
