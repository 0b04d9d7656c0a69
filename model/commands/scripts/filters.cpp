#include "model/commands/scripts/filters.hpp"

#include <algorithm>
#include <charconv>

#include <boost/algorithm/string/erase.hpp>
#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/scripts/line_pattern.hpp"
#include "model/formats/text_file.hpp"

namespace twinrack {
namespace {

using TextLines = std::vector<std::string_view>;

/// What a filter reads. The lines are without their ends.
struct FilterInput {
  FilterInput(const FilterHost& host, std::span<const std::string> names)
      : text(host.read({names.begin(), names.end()})) {
    host.spend(std::ranges::count(text, '\n') * sizeof(std::string_view));
    for_each_line(text, [&](std::string_view line, int /*number*/) { lines.push_back(line); });
  }
  FilterInput(const FilterInput&) = delete;
  FilterInput& operator=(const FilterInput&) = delete;

  std::string text;
  TextLines lines;
};

Filtered as_text(std::span<const std::string_view> lines) {
  Filtered result;
  for (const std::string_view line : lines) result.text.append(line) += '\n';
  return result;
}

Filtered head_or_tail(Words words, const FilterHost& host) {
  if (words.size() > 1 && to_number<int>(words[1]).value_or(0) < 0) words[1] = "-n" + words[1].substr(1);
  const Arguments given = file_arguments(words, "fn:");
  const std::string amount = given.last("n").value_or("10");
  const auto number = to_number<std::size_t>(amount.substr(amount.starts_with('+') ? 1 : 0));
  if (!number) throw CommandError(fmt::format("invalid number of lines: '{}'", amount));
  const FilterInput input(host, given.operands);
  const std::span lines(input.lines);
  if (words.front() == "head") return as_text(lines.first(std::min(*number, lines.size())));
  return as_text(amount.starts_with('+') ? lines.subspan(std::clamp<std::size_t>(*number, 1, lines.size() + 1) - 1)
                                         : lines.last(std::min(*number, lines.size())));
}

Filtered count_words(const Words& words, const FilterHost& host) {
  const Arguments given = file_arguments(words, "l");
  const std::string text = host.read(given.operands);
  const auto lines = std::ranges::count(text, '\n');
  return {(given.last("l") ? std::to_string(lines)
                           : fmt::format("{:>7} {:>7} {:>7}", lines, split(text, " \t\n").size(), text.size())) +
          (given.operands.size() == 1 ? ' ' + given.operands.front() : "") + '\n'};
}

Filtered grep_lines(const Words& words, const FilterHost& host) {
  const Arguments given = file_arguments(words, "cEiv");
  if (given.operands.empty()) throw CommandError("write grep [-cEiv] PATTERN [FILE]...");
  const LinePattern pattern(given.operands.front(), given.last("E").has_value(), given.last("i").has_value(), host);
  FilterInput input(host, std::span(given.operands).subspan(1));
  const bool inverts = given.last("v").has_value();
  std::erase_if(input.lines, [&](std::string_view line) { return pattern.occurs_in(line) == inverts; });
  return {given.last("c") ? fmt::format("{}\n", input.lines.size()) : as_text(input.lines).text,
          input.lines.empty() ? 1 : 0};
}

/// The pattern, the replacement and the flags of "s/OLD/NEW/g".
Words parts_of_substitution(const std::string& order) {
  Words parts(1);
  for (std::size_t at = 2; at < order.size(); ++at) {
    const char next = order[at + 1];
    if (order[at] == order[1]) {
      parts.emplace_back();
    } else if (order[at] == '\\' && next != '\0') {
      if (next != order[1] && next != 'n' && next != 'r') parts.back() += '\\';
      parts.back() += next == order[1] ? next : next == 'n' ? '\n' : next == 'r' ? '\r' : next;
      ++at;
    } else {
      parts.back() += order[at];
    }
  }
  return parts;
}

Filtered substitute_in_lines(const Words& words, const FilterHost& host) {
  const Arguments given = file_arguments(words, "Ei");
  const std::string order = given.operands.empty() ? "" : given.operands.front();
  const Words parts = parts_of_substitution(order);
  const bool in_place = given.last("i").has_value();
  if (!order.starts_with('s') || parts.size() != 3 || (!parts[2].empty() && parts[2] != "g") ||
      (in_place && given.operands.size() != 2))
    throw CommandError("twinrack has only sed [-i] 's/OLD/NEW/[g]' FILE");
  const LinePattern pattern(parts[0], given.last("E").has_value(), false, host);
  const FilterInput input(host, std::span(given.operands).subspan(1));
  Filtered result{.file = in_place ? given.operands.back() : ""};
  for (const std::string_view line : input.lines)
    result.text += pattern.replaced_in(line, parts[1], !parts[2].empty()) + '\n';
  if (!input.text.empty() && !input.text.ends_with('\n')) result.text.pop_back();
  return result;
}

Filtered sort_lines(const Words& words, const FilterHost& host) {
  const Arguments given = file_arguments(words, "nru");
  FilterInput input(host, given.operands);
  TextLines& lines = input.lines;
  const auto leading_number = [](std::string_view line) {
    line = trimmed(line);
    double number = 0;
    std::from_chars(line.data(), line.data() + line.size(), number, std::chars_format::fixed);
    return std::isfinite(number) ? number : 0;
  };
  std::ranges::sort(lines);
  if (given.last("n")) std::ranges::stable_sort(lines, {}, leading_number);
  if (given.last("r")) std::ranges::reverse(lines);
  if (given.last("u")) lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return as_text(lines);
}

Filtered unique_lines(const Words& words, const FilterHost& host) {
  const Arguments given = file_arguments(words, "c");
  const FilterInput input(host, given.operands);
  const bool counts = given.last("c").has_value();
  Filtered result;
  for (auto from = input.lines.begin(); from != input.lines.end();) {
    const auto to = std::find_if(from, input.lines.end(), [&](std::string_view line) { return line != *from; });
    result.text += counts ? fmt::format("{:>7} {}\n", to - from, *from) : fmt::format("{}\n", *from);
    from = to;
  }
  return result;
}

Filtered cut_field(const Words& words, const FilterHost& host) {
  const Arguments given = file_arguments(words, "d:f:");
  const std::string delimiter = given.last("d").value_or("\t");
  const std::size_t field = to_number<std::size_t>(given.last("f").value_or("")).value_or(0);
  if (delimiter.size() != 1 || field == 0) throw CommandError("twinrack has only cut -d LETTER -f NUMBER");
  FilterInput input(host, given.operands);
  for (std::string_view& line : input.lines) {
    if (line.find(delimiter) == std::string_view::npos) continue;
    for (std::size_t before = 1; before < field && !line.empty(); ++before)
      line.remove_prefix(std::min(line.find(delimiter), line.size() - 1) + 1);
    line = line.substr(0, line.find(delimiter));
  }
  return as_text(input.lines);
}

/// Enough for the guides' way to take a job's id from sbatch.
Filtered print_field(const Words& words, const FilterHost& host) {
  const std::string program = words.size() > 1 ? boost::erase_all_copy(words[1], " ") : "";
  const std::string field =
      program.starts_with("{print$") && program.ends_with('}') ? program.substr(7, program.size() - 8) : "";
  const std::size_t number = to_number<std::size_t>(field).value_or(0);
  if (number == 0 && field != "NF") throw CommandError("twinrack has only awk '{print $NUMBER}'");
  FilterInput input(host, std::span(words).subspan(2));
  for (std::string_view& line : input.lines) {
    const std::vector<std::string_view> fields = split(line, " \t");
    line = fields.empty() || number > fields.size() ? "" : number == 0 ? fields.back() : fields[number - 1];
  }
  return as_text(input.lines);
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

Filtered run_filter(const Words& words, const FilterHost& host) {
  const std::string& name = words.front();
  if (name == "wc") return count_words(words, host);
  if (name == "grep") return grep_lines(words, host);
  if (name == "sed") return substitute_in_lines(words, host);
  if (name == "sort") return sort_lines(words, host);
  if (name == "uniq") return unique_lines(words, host);
  if (name == "cut") return cut_field(words, host);
  if (name == "awk") return print_field(words, host);
  return head_or_tail(words, host);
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

}  // namespace twinrack
