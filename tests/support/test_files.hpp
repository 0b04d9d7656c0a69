#pragma once

#include <QTemporaryDir>
#include <QTest>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>

#include "model/base/input_error.hpp"

namespace twinrack::test {

inline std::filesystem::path source_dir() { return qgetenv("TWINRACK_SOURCE_DIR").toStdString(); }
inline std::filesystem::path bin_dir() { return qgetenv("TWINRACK_BIN_DIR").toStdString(); }

/// Other people's data: the folder that holds `peers/` and `corpus/`. Use SKIP_WITHOUT_TEST_DATA first.
inline std::filesystem::path test_data() { return qgetenv("TWINRACK_TEST_DATA").toStdString(); }

inline std::string contents(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

/// A folder that disappears with the test.
class Scratch {
public:
  std::filesystem::path path(std::string_view name = "") const {
    return std::filesystem::path(folder_.path().toStdString()) / name;
  }
  std::filesystem::path write(std::string_view name, std::string_view text) const {
    std::filesystem::create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }

private:
  QTemporaryDir folder_;
};

/// The message of the InputError that `action` throws, or "no error".
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace twinrack::test

#define SKIP_WITHOUT_TEST_DATA() \
  if (twinrack::test::test_data().empty()) QSKIP("TWINRACK_TEST_DATA is not set")

#define VERIFY_CONTAINS(text, part)                                           \
  do {                                                                        \
    const auto whole_text = std::string(text);                                \
    QVERIFY2(whole_text.find(part) != std::string::npos, whole_text.c_str()); \
  } while (false)
