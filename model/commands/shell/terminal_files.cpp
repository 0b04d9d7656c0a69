// Enough of the file commands for a lesson. They work on the simulated home, and on pipes.
#include <algorithm>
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
  if (name.starts_with('/') || !has_file(name)) return true;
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
  if (takes_from_disk(name)) {
    // A script, and no other file of this machine.
    std::string text = read_from_disk(name);
    if (text.starts_with("#!") || text.starts_with("\ufeff#!")) return text;
  }
  const std::string own = name_in_home(name);
  Home::Files found = files(own);
  if (!found.contains(own)) throw CommandError(fmt::format("{}: No such file or directory", name));
  if (found[own].is_program) throw CommandError(fmt::format("{}: this is a compiled program, and not text", name));
  return std::move(found[own].text);
}

Words Terminal::matching_files(const std::string& pattern) {
  check_pace();
  const std::string own = name_in_home(pattern);
  Words names;
  for (const auto& [name, file] : files()) {
    spend(own.size() / 8);
    if (fnmatch(own.c_str(), name.c_str(), FNM_PATHNAME) == 0) names.push_back(name);
  }
  return names;
}

void Terminal::write_file(const std::string& name, std::string text) {
  home_.write({.at = now(), .text = std::move(text), .file = name_in_home(name), .replaces = true});
}

int Terminal::list(const Words& words) {
  const Arguments given = file_arguments(words, "1aFhlrt");
  const Home::Files all = files();
  const bool is_long = given.last("l") || words.front() == "ll";
  int status = 0;
  Words names;
  for (const std::string& operand : given.operands.empty() ? Words{"."} : given.operands) {
    const std::string wanted = name_in_home(operand);
    const std::size_t before = names.size();
    for (auto file = all.lower_bound(wanted); file != all.end() && file->first.starts_with(wanted); ++file) {
      const std::string& name = file->first;
      spend(name.size());
      if (wanted.empty() || name == wanted || name[wanted.size()] == '/') names.push_back(name);
    }
    if (names.size() == before && !wanted.empty())
      status = 2 * refuse(fmt::format("ls: cannot access '{}': No such file or directory", operand));
  }
  const bool is_one_a_line = is_long || given.last("1") || out_.pipe || !out_.file.empty();
  std::string text;
  for (const std::string& name : names) {
    const HomeFile& file = all.at(name);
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
  const Home::Files all = files();
  int status = given.operands.empty() ? refuse("rm: missing operand") : 0;
  for (const std::string& operand : given.operands) {
    const auto file = all.find(name_in_home(operand));
    if (file != all.end() && !file->second.is_program) {
      home_.remove(file->first, now());
    } else if (file != all.end() || operand.starts_with('/') || name_in_home(operand).empty()) {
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
  // Refuses a program.
  if (has_file(words[1])) read_file(words[1]);
  reply_.edit = name_in_home(words[1]);
  return 0;
}

int Terminal::dos2unix(const Words& words) {
  if (words.size() == 1) return refuse("dos2unix: name a file");
  for (const std::string& name : std::span(words).subspan(1)) {
    const std::optional<BatchScript> script = find_script(name);
    if (!script) return refuse(fmt::format("dos2unix: {}: No such file or directory", name));
    const std::string_view mark = "\ufeff";
    const std::string own = name.starts_with('/') && !has_file(name) ? script->name : name;
    std::string text = script->bytes.substr(script->bytes.starts_with(mark) ? mark.size() : 0);
    boost::replace_all(text, "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
    write_file(own, std::move(text));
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
