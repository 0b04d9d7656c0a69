#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "model/base/input_error.hpp"

namespace twinrack {

/// A whole input file as UTF-8 with "\n" line ends, whether it was gzipped, UTF-16, or saved with a byte-order mark.
struct TextFile {
  std::filesystem::path path;
  std::string text;

  Location at(int line = 0) const { return {Symbol(path.string()), line}; }
};

/// Throws InputError if the file is missing, damaged, not text, or past the size limit.
TextFile read_text_file(const std::filesystem::path& path);

/// Calls `visit(line, number)` for each line, numbered from 1.
template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = text.find('\n');
    visit(text.substr(0, end), number);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  }
}

}  // namespace twinrack
