#include "model/commands/queries/tables.hpp"

#include <algorithm>
#include <utility>

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include "model/base/text.hpp"

namespace twinrack {
namespace {

constexpr int widest_column = 1'000;
constexpr std::size_t most_columns = 1'000;
constexpr std::string_view too_many_columns = "twinrack takes at most 1,000 fields";

std::string_view header_for(char letter, std::string_view headers) {
  for (const std::string_view word : split(headers, " ")) {
    if (word.front() == letter) return word;
  }
  return {};
}

void append_cell(std::string& line, std::string_view text, std::size_t width, bool to_right) {
  if (width > 0 && text.size() > width) {
    // Not in the middle of a UTF-8 character.
    std::size_t kept = width;
    while (kept > 0 && (text[kept] & 0xc0) == 0x80) --kept;
    text = text.substr(0, kept);
  }
  const std::size_t padding = width - std::min(width, text.size());
  line.append(to_right ? padding : 0, ' ').append(text).append(to_right ? 0 : padding, ' ');
}

}  // namespace

QueryOptions::QueryOptions(const Query& query, std::span<const OptionSpec> known)
    : command_(query.command), room_(query.most_text) {
  const std::span<const std::string> words = query.words;
  std::string usage = fmt::format("In twinrack, {} takes:", command_);
  for (const OptionSpec& spec : known) usage += fmt::format(" --{}", spec.name);
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "--usage") > 0) throw CommandError(usage);
  try {
    given_ = parse_arguments(words, known, Operands::MixWithOptions);
  } catch (const CommandError& error) {
    throw CommandError(fmt::format("{0}: {1}\nTry \"{0} --help\" for more information", command_, error.what()));
  }
}

std::optional<std::string> QueryOptions::value(std::string_view name) const { return given_.last(name); }

std::string QueryOptions::list(std::string_view name) const {
  std::string all;
  for (const GivenOption& option : given_.options) {
    if (option.spec.name == name) all += option.value.value_or("") + ',';
  }
  return all;
}

bool QueryOptions::allows(std::string_view name, std::string_view item) const {
  const auto list = value(name);
  return !list || std::ranges::count(split(*list, ","), item) > 0;
}

void QueryOptions::refuse(std::string_view cause) const {
  throw CommandError(fmt::format("{}: error: {}", command_, cause));
}

void QueryOptions::take_room(std::size_t size) const {
  if (size > room_) refuse("twinrack stops here: the table is too long; ask for fewer or narrower fields");
  room_ -= size;
}

std::string date_line(const QueryOptions& options, const Query& query) {
  return options.has("long") && !options.has("noheader") ? query.calendar.format(query.state.now, "%a %b %d %T %Y\n")
                                                         : "";
}

LetterFormat::LetterFormat(const QueryOptions& options, std::string_view format, std::string_view headers)
    : options_(options) {
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%' || format.substr(at).starts_with("%%")) {
      end_ += format[format[at] == '%' ? at++ : at];
      continue;
    }
    const std::size_t letter = std::min(format.find_first_not_of("#.-0123456789", at + 1), format.size() - 1);
    add_column(format[letter], format.substr(at + 1, letter - at - 1), headers);
    at = letter;
  }
}

LetterFormat::LetterFormat(const QueryOptions& options, std::string_view list, std::string_view headers,
                           std::string_view names)
    : options_(options) {
  const std::vector<std::string_view> known = split(names, " ");
  Words items;
  for (const std::string& item : boost::split(items, list, [](char sign) { return sign == ','; })) {
    if (item.empty()) continue;
    const std::size_t colon = std::min(item.find(':'), item.size());
    const std::string name = item.substr(0, colon);
    const auto field =
        std::ranges::find_if(known, [&](std::string_view word) { return equal_ignoring_case(word.substr(1), name); });
    if (field == known.end()) options.refuse("Invalid job format specification: " + name);
    const std::string layout = colon == item.size() ? "20" : item.substr(colon + 1);
    const std::size_t suffix = std::min(layout.find_first_not_of(".0123456789"), layout.size());
    add_column(field->front(), layout.substr(0, suffix), headers);
    end_ = layout.substr(suffix);
  }
}

void LetterFormat::add_column(char letter, std::string_view size, std::string_view headers) {
  const std::string_view header = header_for(letter, headers);
  if (header.empty()) {
    options_.refuse(
        fmt::format("Invalid {} format specification: {}", options_.command() == "sinfo" ? "node" : "job", letter));
  }
  if (columns_.size() == most_columns) options_.refuse(too_many_columns);
  const bool to_right = size.starts_with('.');
  const int width = std::abs(to_number<short>(size.substr(to_right ? 1 : 0)).value_or(0));
  columns_.push_back({std::exchange(end_, {}), letter, header.substr(1),
                      static_cast<std::size_t>(std::min(width, widest_column)), to_right});
}

std::string LetterFormat::header() const {
  if (options_.has("noheader")) return "";
  std::string text;
  for (const Column& column : columns_)
    append_cell(text += column.before, column.header, column.width, column.to_right);
  return text + end_ + '\n';
}

std::string LetterFormat::line(const std::function<std::string(char)>& cell) const {
  std::string text;
  for (const Column& column : columns_) {
    const std::string value = cell(column.letter);
    options_.take_room(column.before.size() + std::max(column.width, value.size()));
    append_cell(text += column.before, value, column.may_overflow ? std::max(column.width, value.size()) : column.width,
                column.to_right);
  }
  options_.take_room(end_.size());
  return text + end_ + '\n';
}

FieldFormat::FieldFormat(const QueryOptions& options, std::string_view list, std::span<const Field> known)
    : options_(options), known_(known), ends_with_delimiter_(!options.has("parsable2")) {
  if (options.has("parsable") || options.has("parsable2")) delimiter_ = options.value("delimiter").value_or("|");
  for (const std::string_view item : split(list, ",")) {
    const std::string name = lowered(item.substr(0, item.find('%')));
    const auto width = to_number<int>(item.substr(std::min(name.size() + 1, item.size())));
    auto field = std::ranges::find_if(known, [&](const Field& one) { return equal_ignoring_case(one.name, name); });
    if (field == known.end())
      field = std::ranges::find_if(known, [&](const Field& one) { return lowered(one.name).starts_with(name); });
    if (name != "all" && field == known.end()) options.refuse(fmt::format("Invalid field requested: \"{}\"", item));
    if (columns_.size() >= most_columns) options.refuse(too_many_columns);
    for (const Field& chosen : name == "all" ? known : std::span(field, 1))
      columns_.emplace_back(&chosen - known.data(),
                            std::clamp(width.value_or(chosen.width), -widest_column, widest_column));
  }
}

std::string FieldFormat::header() const {
  if (options_.has("noheader")) return "";
  std::string text;
  if (!delimiter_.empty()) return line([&](std::size_t field) { return std::string(known_[field].name); });
  for (const auto& [field, width] : columns_)
    append_cell(text, known_[field].name, std::abs(width), width > 0), text += ' ';
  text += '\n';
  for (const auto& [field, width] : columns_) text.append(std::abs(width), '-') += ' ';
  return text + '\n';
}

std::string FieldFormat::line(const std::function<std::string(std::size_t)>& cell) const {
  std::string text;
  for (const auto& [field, width] : columns_) {
    const std::string value = cell(field);
    const auto room = static_cast<std::size_t>(std::abs(width));
    options_.take_room(delimiter_.empty() ? room + 1 : value.size() + delimiter_.size());
    if (!delimiter_.empty()) {
      text += value + delimiter_;
    } else if (room > 1 && value.size() > room) {
      append_cell(text, value, room - 1, false);
      text += "+ ";
    } else {
      append_cell(text, value, room, width > 0);
      text += ' ';
    }
  }
  if (!ends_with_delimiter_ && !text.empty()) text.resize(text.size() - delimiter_.size());
  return text + '\n';
}

}  // namespace twinrack
