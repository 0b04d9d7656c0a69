#pragma once

#include <QFile>
#include <filesystem>
#include <string>

namespace twinrack::test {

/// Those that are alive and have `word` among their arguments.
inline int processes_with(const std::string& word) {
  int count = 0;
  for (const std::filesystem::path& process : std::filesystem::directory_iterator("/proc")) {
    QFile file(process / "cmdline");
    if (file.open(QIODevice::ReadOnly)) count += file.readAll().split('\0').contains(word.c_str()) ? 1 : 0;
  }
  return count;
}

}  // namespace twinrack::test
