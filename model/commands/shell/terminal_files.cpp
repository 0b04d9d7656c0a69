// Enough of the file commands for a lesson. They work on the simulated home, and on pipes.
#include <algorithm>
#include <array>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fnmatch.h>
#include <regex.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/commands/shell/terminal.hpp"

namespace twinrack {
namespace {

/// Options by their letters, each followed by ":" if it takes a value.
Arguments file_arguments(const Words& words, std::string_view letters) {
  std::vector<OptionSpec> known;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (letters[i] != ':')
      known.push_back(
          {letters.substr(i, 1), letters[i], letters.substr(i + 1).starts_with(':') ? Takes::Value : Takes::Nothing});
  }
  return parse_arguments(std::span(words).subspan(1), known, Operands::MixWithOptions);
}

/// With their line ends.
std::vector<std::string> lines_with_ends(std::string_view text) {
  std::vector<std::string> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size()))
    lines.emplace_back(text.substr(0, std::min(text.find('\n'), text.size()) + 1));
  return lines;
}

class LinePattern {
public:
  LinePattern(const std::string& pattern, int flags) {
    if (regcomp(&compiled_, pattern.c_str(), flags | REG_NEWLINE) != 0)
      throw CommandError(fmt::format("{}: invalid regular expression", pattern));
  }
  LinePattern(const LinePattern&) = delete;
  LinePattern& operator=(const LinePattern&) = delete;
  ~LinePattern() { regfree(&compiled_); }

  std::optional<regmatch_t> find(const std::string& line, std::size_t from = 0) const {
    regmatch_t match{};
    return regexec(&compiled_, line.c_str() + from, 1, &match, from > 0 ? REG_NOTBOL : 0) == 0 ? std::optional(match)
                                                                                               : std::nullopt;
  }

private:
  regex_t compiled_{};
};

}  // namespace

std::string Terminal::read_file(const std::string& name) const {
  const std::string own = name_in_home(name);
  const Home::Files files = own.empty() ? Home::Files() : home_.files(*setup_, state(), own);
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

int Terminal::show_part(const Words& words) {
  Words spelt_out = words;
  if (words.size() > 1 && to_number<int>(words[1]) < 0 && to_number<int>(words[1]))
    spelt_out[1] = "-n" + words[1].substr(1);
  const Arguments given = file_arguments(spelt_out, "fn:");
  const std::string amount = given.last("n").value_or("10");
  const auto number = to_number<std::size_t>(amount.substr(amount.starts_with('+') ? 1 : 0));
  if (!number) return refuse(fmt::format("{}: invalid number of lines: '{}'", words.front(), amount));
  const std::vector<std::string> lines = lines_with_ends(read_all(given.operands));
  const std::size_t count = amount.starts_with('+')
                                ? lines.size() - std::clamp<std::size_t>(*number, 1, lines.size() + 1) + 1
                                : std::min(*number, lines.size());
  print(fmt::to_string(
      fmt::join(words.front() == "head" ? std::span(lines).first(count) : std::span(lines).last(count), "")));
  return 0;
}

int Terminal::count(const Words& words) {
  const Arguments given = file_arguments(words, "l");
  const std::string text = read_all(given.operands);
  const auto lines = std::ranges::count(text, '\n');
  print((given.last("l") ? std::to_string(lines)
                         : fmt::format("{:>7} {:>7} {:>7}", lines, split(text, " \t\n").size(), text.size())) +
        (given.operands.size() == 1 ? ' ' + given.operands.front() : "") + '\n');
  return 0;
}

int Terminal::grep(const Words& words) {
  const Arguments given = file_arguments(words, "cEiv");
  if (given.operands.empty()) return refuse("Usage: grep [-cEiv] PATTERN [FILE]...");
  const LinePattern pattern(given.operands.front(),
                            (given.last("E") ? REG_EXTENDED : 0) | (given.last("i") ? REG_ICASE : 0));
  std::vector<std::string> lines = lines_with_ends(read_all({given.operands.begin() + 1, given.operands.end()}));
  const bool inverts = given.last("v").has_value();
  std::erase_if(lines, [&](const std::string& line) {
    return pattern.find(line.substr(0, line.find('\n'))).has_value() == inverts;
  });
  print(given.last("c") ? fmt::format("{}\n", lines.size()) : fmt::to_string(fmt::join(lines, "")));
  return lines.empty() ? 1 : 0;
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
