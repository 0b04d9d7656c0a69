#include "model/formats/text_file.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "model/base/scanner.hpp"
#include "model/formats/text_stream.hpp"

namespace twinrack {

TextFile open_text_file(const std::filesystem::path& path) {
  TextFile file{.path = path, .rest = std::make_shared<TextStream>(path)};
  const std::size_t opening = file.rest->is_plain_file() ? 1U << 20U : TextStream::unpacked_on_trust;
  while (!file.rest->done() && file.text.size() < opening) file.rest->append_to(file.text);
  if (file.rest->done()) file.rest.reset();
  return file;
}

void read_rest(TextFile& file) {
  constexpr int most_mb = 128;
  for (; file.rest && !file.rest->done(); file.rest->append_to(file.text)) {
    if (static_cast<double>(file.text.size()) / file.rest->share_read() < most_mb << 20) continue;
    throw InputError(file.at(), fmt::format("is over the limit of {} MB for a file that is not a job log", most_mb));
  }
  file.rest.reset();
}

TextFile read_text_file(const std::filesystem::path& path) {
  TextFile file = open_text_file(path);
  read_rest(file);
  return file;
}

void note_if_cut_short(const TextFile& file, std::vector<std::string>& notes) {
  const std::string_view last_line = std::string_view(file.text).substr(file.text.rfind('\n') + 1);
  if (last_line.empty() || !Scanner::is_digit(last_line.back()) || last_line.find('#') != std::string_view::npos)
    return;
  notes.push_back(
      located(file.at(static_cast<int>(std::ranges::count(file.text, '\n')) + 1),
              "the last line has no line end, so its last number may be cut short; check that it is whole"));
}

}  // namespace twinrack
