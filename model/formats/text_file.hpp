#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/input_error.hpp"

namespace twinrack {

class TextStream;

/// An input file as UTF-8 with "\n" line ends, whether it was gzipped, UTF-16, or saved with a byte-order mark.
struct TextFile {
  std::filesystem::path path;
  std::string text;
  std::shared_ptr<TextStream> rest;  ///< What follows `text`. Null if that is the whole file.

  Location at(int line = 0) const { return {Symbol(path.string()), line}; }
};

/// The whole file. These three throw InputError if it is missing, damaged, not text, or past a limit.
TextFile read_text_file(const std::filesystem::path& path);
/// Only its first megabytes, for a reader that goes on with `rest`.
TextFile open_text_file(const std::filesystem::path& path);
/// Makes an opened file whole.
void read_rest(TextFile& file);

/// A word or a list that was cut short is refused as a wrong value, but a number is still a number. So one that ends
/// the file, with no line end after it, gets a note.
void note_if_cut_short(const TextFile& file, std::vector<std::string>& notes);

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
