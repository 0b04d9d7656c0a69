// Enough of the file commands for a lesson. They work on the simulated home, and on pipes.
#include <algorithm>
#include <array>
#include <filesystem>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fnmatch.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/commands/scripts/filters.hpp"
#include "model/commands/shell/terminal.hpp"
#include "model/formats/scene_jobs.hpp"

namespace twinrack {
bool Terminal::takes_from_disk(const std::string& name) const {
  std::error_code unreadable;
  if (!options_.reads_real_scripts || !std::filesystem::is_regular_file(name, unreadable)) return false;
  const std::string own = name_in_home(name);
  const Home::Files files = home_.files(*setup_, state(), own);
  if (name.starts_with('/') || !files.contains(own)) return true;
  return options_.prefers_real_scripts && setup_->files.contains(own) && !home_.was_written(own);
}

std::string Terminal::read_from_disk(const std::string& name) {
  try {
    return read_script_bytes(name);
  } catch (const InputError& error) {
    throw CommandError(error.what());
  }
}

std::string Terminal::read_file(const std::string& name) const {
  const std::string own = name_in_home(name);
  const Home::Files files = own.empty() ? Home::Files() : home_.files(*setup_, state(), own);
  if (takes_from_disk(name)) {
    // A script, and no other file of this machine.
    std::string text = read_from_disk(name);
    if (text.starts_with("#!") || text.starts_with("\ufeff#!")) return text;
  }
  if (files.empty()) throw CommandError(fmt::format("{}: No such file or directory", name));
  if (files.begin()->second.is_program)
    throw CommandError(fmt::format("{}: this is a compiled program, and not text", name));
  return files.begin()->second.text;
}

Words Terminal::matching_files(const std::string& pattern) const {
  Words names;
  for (const auto& [name, file] : home_.files(*setup_, state())) {
    if (fnmatch(name_in_home(pattern).c_str(), name.c_str(), FNM_PATHNAME) == 0) names.push_back(name);
  }
  return names;
}

std::string Terminal::read_all(const Words& names) const {
  std::string text = names.empty() ? input_ : "";
  for (const std::string& name : names) text += read_file(name);
  return text;
}

void Terminal::write_file(const std::string& name, std::string text) {
  home_.write({.at = now(), .text = std::move(text), .file = name_in_home(name), .replaces = true});
}

int Terminal::list(const Words& words) {
  const Arguments given = file_arguments(words, "1aFhlrt");
  const Home::Files files = home_.files(*setup_, state());
  const bool is_long = given.last("l") || words.front() == "ll";
  int status = 0;
  Words names;
  for (const std::string& operand : given.operands.empty() ? Words{"."} : given.operands) {
    const std::string wanted = name_in_home(operand);
    const std::size_t before = names.size();
    for (const auto& [name, file] : files) {
      if (wanted.empty() || name == wanted || name.starts_with(wanted + '/')) names.push_back(name);
    }
    if (names.size() == before && !wanted.empty())
      status = 2 * refuse(fmt::format("ls: cannot access '{}': No such file or directory", operand));
  }
  const bool is_one_a_line = is_long || given.last("1") || out_.pipe || !out_.file.empty();
  std::string text;
  for (const std::string& name : names) {
    const HomeFile& file = files.at(name);
    if (is_long) {
      text += fmt::format("{0} 1 {1} {1} {2:>6} {3} ", file.is_program ? "-rwxr-xr-x" : "-rw-r--r--", setup_->user,
                          file.text.size(), calendar_.format(file.changed, "%b %e %H:%M"));
    }
    constexpr std::size_t screen_width = 80;
    if (!is_one_a_line && !text.empty())
      text += text.size() - (text.rfind('\n') + 1) + name.size() + 2 > screen_width ? "\n" : "  ";
    text += name + (is_one_a_line || &name == &names.back() ? "\n" : "");
  }
  print(text);
  return status;
}

int Terminal::show(const Words& words) {
  const Words names = file_arguments(words, "").operands;
  if (names.empty() && input_.empty() && statement_->joint != Statement::Joint::Pipe &&
      statement_->redirections.size() < 2)
    return refuse(words.front() + ": name a file", "to write one, type `cat > FILE <<EOF`, its lines, and then `EOF`");
  print(read_all(names));
  return 0;
}

int Terminal::filter(const Words& words) {
  const Filtered result = run_filter(words, [&](const Words& names) { return read_all(names); });
  print(result.text);
  return result.status;
}

int Terminal::sed(const Words& words) {
  const Arguments given = file_arguments(words, "Ei");
  const std::string order = given.operands.empty() ? "" : given.operands.front();
  Words parts(1);
  for (std::size_t at = 2; at < order.size(); ++at) {
    if (order[at] == order[1]) {
      parts.emplace_back();
    } else {
      const bool escapes =
          order[at] == '\\' && (order[at + 1] == order[1] || order[at + 1] == 'n' || order[at + 1] == 'r');
      const char letter = order[escapes ? ++at : at];
      parts.back() += !escapes || letter == order[1] ? letter : letter == 'n' ? '\n' : '\r';
    }
  }
  const bool in_place = given.last("i").has_value();
  if (!order.starts_with('s') || parts.size() != 3 || (!parts[2].empty() && parts[2] != "g") ||
      (in_place && given.operands.size() != 2))
    return refuse("sed: twinrack has only sed [-i] 's/OLD/NEW/[g]' FILE");
  const LinePattern pattern(parts[0], given.last("E") ? REG_EXTENDED : 0);
  std::string text;
  for (const std::string& whole : lines_with_ends(read_all({given.operands.begin() + 1, given.operands.end()}))) {
    const std::string line = whole.substr(0, whole.find('\n'));
    std::size_t from = 0;
    while (const auto match = pattern.find(line, from)) {
      text += line.substr(from, match->rm_so) +
              boost::replace_all_copy(parts[1], "&", line.substr(from + match->rm_so, match->rm_eo - match->rm_so));
      from += match->rm_eo;
      if (parts[2].empty() || match->rm_eo == match->rm_so || from == line.size()) break;
    }
    text += whole.substr(from);
  }
  in_place ? write_file(given.operands.back(), text) : print(text);
  return 0;
}

int Terminal::copy(const Words& words) {
  const Words names = file_arguments(words, "fi").operands;
  if (names.size() != 2) return refuse(fmt::format("{0}: write {0} FROM TO", words.front()));
  write_file(names[1], read_all({names[0]}));
  if (words.front() == "mv" && name_in_home(names[0]) != name_in_home(names[1]))
    home_.remove(name_in_home(names[0]), now());
  return 0;
}

int Terminal::remove(const Words& words) {
  const Arguments given = file_arguments(words, "firR");
  const Home::Files files = home_.files(*setup_, state());
  int status = given.operands.empty() ? refuse("rm: missing operand") : 0;
  for (const std::string& operand : given.operands) {
    const auto file = files.find(name_in_home(operand));
    if (file != files.end() && !file->second.is_program) {
      home_.remove(file->first, now());
    } else if (file != files.end() || operand.starts_with('/') || name_in_home(operand).empty()) {
      status = refuse(fmt::format("rm: cannot remove '{}': Permission denied", operand));
    } else if (!given.last("f")) {
      status = refuse(fmt::format("rm: cannot remove '{}': No such file or directory", operand));
    }
  }
  return status;
}

/// The home has no modes, and a folder is only a part of a name. So chmod and mkdir have nothing to do.
int Terminal::touch(const Words& words) {
  for (const std::string& name : words.front() == "touch" ? file_arguments(words, "").operands : Words())
    home_.write({.at = now(), .file = name_in_home(name)});
  return 0;
}

int Terminal::edit(const Words& words) {
  if (words.size() != 2) return refuse(fmt::format("{0}: write {0} FILE", words.front()));
  if (takes_from_disk(words[1])) write_file(words[1], read_file(words[1]));
  if (!matching_files(words[1]).empty()) read_all({words[1]});
  reply_.edit = name_in_home(words[1]);
  return 0;
}

int Terminal::dos2unix(const Words& words) {
  if (words.size() == 1) return refuse("dos2unix: name a file");
  for (const std::string& name : std::span(words).subspan(1)) {
    const std::optional<BatchScript> script = find_script(name);
    if (!script) return refuse(fmt::format("dos2unix: {}: No such file or directory", name));
    const std::string_view mark = "\ufeff";
    const std::string own = name.starts_with('/') && matching_files(name).empty() ? script->name : name;
    write_file(own, boost::replace_all_copy(script->bytes.substr(script->bytes.starts_with(mark) ? mark.size() : 0),
                                            "\r\n", "\n"));
    complain(fmt::format("dos2unix: converting file {} to Unix format...", own));
  }
  return 0;
}

int Terminal::quota(const Words& /*words*/) {
  const std::optional<Bytes> limit = cluster_.file_server().home_quota;
  print(limit ? fmt::format("Disk quotas for user {}:\n{:>15} {:>10} {:>10}\n{:>15} {:>10} {:>10}\n", setup_->user,
                            "Filesystem", "space", "limit", "/home", format_amount(state().written_home.value, "B"),
                            format_amount(limit->value, "B"))
              : fmt::format("Disk quotas for user {}: none\n", setup_->user));
  return 0;
}

}  // namespace twinrack
