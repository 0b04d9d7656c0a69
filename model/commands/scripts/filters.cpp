#include "model/commands/scripts/filters.hpp"

#include <algorithm>
#include <cstdlib>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include "model/base/text.hpp"

namespace twinrack {
namespace {

std::vector<std::string> bare_lines(std::string_view text) {
  std::vector<std::string> lines = lines_with_ends(text);
  for (std::string& line : lines) boost::erase_last(line, "\n");
  return lines;
}

Filtered as_text(std::span<const std::string> lines) {
  Filtered result;
  for (const std::string& line : lines) result.text += line + '\n';
  return result;
}

Filtered head_or_tail(Words words, const ReadText& read) {
  if (words.size() > 1 && to_number<int>(words[1]).value_or(0) < 0) words[1] = "-n" + words[1].substr(1);
  const Arguments given = file_arguments(words, "fn:");
  const std::string amount = given.last("n").value_or("10");
  const auto number = to_number<std::size_t>(amount.substr(amount.starts_with('+') ? 1 : 0));
  if (!number) throw CommandError(fmt::format("invalid number of lines: '{}'", amount));
  const std::vector<std::string> lines = lines_with_ends(read(given.operands));
  const std::size_t count = amount.starts_with('+')
                                ? lines.size() - std::clamp<std::size_t>(*number, 1, lines.size() + 1) + 1
                                : std::min(*number, lines.size());
  return {fmt::to_string(
      fmt::join(words.front() == "head" ? std::span(lines).first(count) : std::span(lines).last(count), ""))};
}

Filtered count_words(const Words& words, const ReadText& read) {
  const Arguments given = file_arguments(words, "l");
  const std::string text = read(given.operands);
  const auto lines = std::ranges::count(text, '\n');
  return {(given.last("l") ? std::to_string(lines)
                           : fmt::format("{:>7} {:>7} {:>7}", lines, split(text, " \t\n").size(), text.size())) +
          (given.operands.size() == 1 ? ' ' + given.operands.front() : "") + '\n'};
}

Filtered grep_lines(const Words& words, const ReadText& read) {
  const Arguments given = file_arguments(words, "cEiv");
  if (given.operands.empty()) throw CommandError("write grep [-cEiv] PATTERN [FILE]...");
  const LinePattern pattern(given.operands.front(),
                            (given.last("E") ? REG_EXTENDED : 0) | (given.last("i") ? REG_ICASE : 0));
  std::vector<std::string> lines = bare_lines(read({given.operands.begin() + 1, given.operands.end()}));
  const bool inverts = given.last("v").has_value();
  std::erase_if(lines, [&](const std::string& line) { return pattern.find(line).has_value() == inverts; });
  return {given.last("c") ? fmt::format("{}\n", lines.size()) : as_text(lines).text, lines.empty() ? 1 : 0};
}

Filtered sort_lines(const Words& words, const ReadText& read) {
  const Arguments given = file_arguments(words, "nru");
  std::vector<std::string> lines = bare_lines(read(given.operands));
  std::ranges::sort(lines);
  if (given.last("n"))
    std::ranges::stable_sort(lines, {},
                             [](const std::string& line) { return std::strtoll(line.c_str(), nullptr, 10); });
  if (given.last("r")) std::ranges::reverse(lines);
  if (given.last("u")) lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return as_text(lines);
}

Filtered unique_lines(const Words& words, const ReadText& read) {
  const Arguments given = file_arguments(words, "c");
  const std::vector<std::string> lines = bare_lines(read(given.operands));
  Filtered result;
  for (auto from = lines.begin(); from != lines.end();) {
    const auto to = std::find_if(from, lines.end(), [&](const std::string& line) { return line != *from; });
    result.text += given.last("c") ? fmt::format("{:>7} {}\n", to - from, *from) : *from + '\n';
    from = to;
  }
  return result;
}

Filtered cut_field(const Words& words, const ReadText& read) {
  const Arguments given = file_arguments(words, "d:f:");
  const std::string delimiter = given.last("d").value_or("\t");
  const std::size_t field = to_number<std::size_t>(given.last("f").value_or("")).value_or(0);
  if (delimiter.size() != 1 || field == 0) throw CommandError("twinrack has only cut -d LETTER -f NUMBER");
  std::vector<std::string> lines = bare_lines(read(given.operands));
  for (std::string& line : lines) {
    Words fields;
    boost::split(fields, line, [&](char letter) { return letter == delimiter.front(); });
    if (fields.size() > 1) line = field <= fields.size() ? fields[field - 1] : "";
  }
  return as_text(lines);
}

/// Enough for the guides' way to take a job's id from sbatch.
Filtered print_field(const Words& words, const ReadText& read) {
  const std::string program = words.size() > 1 ? boost::erase_all_copy(words[1], " ") : "";
  const std::string field =
      program.starts_with("{print$") && program.ends_with('}') ? program.substr(7, program.size() - 8) : "";
  const std::size_t number = to_number<std::size_t>(field).value_or(0);
  if (number == 0 && field != "NF") throw CommandError("twinrack has only awk '{print $NUMBER}'");
  std::vector<std::string> lines = bare_lines(read({words.begin() + 2, words.end()}));
  for (std::string& line : lines) {
    const std::vector<std::string_view> fields = split(line, " \t");
    line =
        fields.empty() || number > fields.size() ? "" : std::string(number == 0 ? fields.back() : fields[number - 1]);
  }
  return as_text(lines);
}

}  // namespace

bool is_filter(const Words& words, const Statement& statement) {
  if (words.front() != "sort") return std::ranges::count(split(filter_names, " "), words.front()) > 0;
  const auto reads = [](const Redirection& one) {
    return one.kind == Redirection::Kind::Read || one.kind == Redirection::Kind::HereDocument;
  };
  return statement.joint == Statement::Joint::Pipe || std::ranges::any_of(statement.redirections, reads) ||
         (words.size() > 1 && !words[1].starts_with("--"));
}

Filtered run_filter(const Words& words, const ReadText& read) {
  const std::string& name = words.front();
  if (name == "wc") return count_words(words, read);
  if (name == "grep") return grep_lines(words, read);
  if (name == "sort") return sort_lines(words, read);
  if (name == "uniq") return unique_lines(words, read);
  if (name == "cut") return cut_field(words, read);
  if (name == "awk") return print_field(words, read);
  return head_or_tail(words, read);
}

Arguments file_arguments(const Words& words, std::string_view letters) {
  std::vector<OptionSpec> known;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (letters[i] != ':')
      known.push_back(
          {letters.substr(i, 1), letters[i], letters.substr(i + 1).starts_with(':') ? Takes::Value : Takes::Nothing});
  }
  return parse_arguments(std::span(words).subspan(1), known, Operands::MixWithOptions);
}

std::vector<std::string> lines_with_ends(std::string_view text) {
  std::vector<std::string> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size()))
    lines.emplace_back(text.substr(0, std::min(text.find('\n'), text.size()) + 1));
  return lines;
}

}  // namespace twinrack
