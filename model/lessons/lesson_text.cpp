#include "model/lessons/lesson_text.hpp"

#include "model/formats/text_file.hpp"

namespace twinrack::lessons {

std::string set_apart(std::string_view said) {
  constexpr std::size_t width = 78;
  if (said.empty()) return "";
  std::string text = "\n";
  for_each_line(said, [&](std::string_view line, int) {
    std::size_t from = 0;
    std::size_t last_blank = 0;
    bool in_command = false;
    for (std::size_t at = 0; at <= line.size(); ++at) {
      if (at < line.size() && line[at] == '`') in_command = !in_command;
      if (at < line.size() && (line[at] != ' ' || in_command)) continue;
      if (at - from > width && last_blank > from + 1) {
        text.append("| ").append(line.substr(from, last_blank - from)) += '\n';
        from = last_blank + 1;
      }
      last_blank = at;
    }
    text.append(line.empty() ? "|" : "| ").append(line.substr(from)) += '\n';
  });
  return text + '\n';
}

}  // namespace twinrack::lessons
