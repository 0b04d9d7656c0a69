#include "model/commands/queries/tables.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/base/text.hpp"

namespace twinrack {
namespace {

constexpr int widest_column = 1'000;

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

QueryOptions::QueryOptions(std::string_view command, std::span<const std::string> words,
                           std::span<const OptionSpec> known) {
  std::string usage = fmt::format("In twinrack, {} takes:", command);
  for (const OptionSpec& spec : known) usage += fmt::format(" --{}", spec.name);
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "--usage") > 0) throw CommandError(usage);
  try {
    given_ = parse_arguments(words, known, Operands::MixWithOptions);
  } catch (const CommandError& error) {
    throw CommandError(fmt::format("{0}: {1}\nTry \"{0} --help\" for more information", command, error.what()));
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

LetterFormat::LetterFormat(std::string_view command, std::string_view format, std::string_view headers)
    : headers_(headers) {
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%' || format.substr(at).starts_with("%%")) {
      end_ += format[format[at] == '%' ? at++ : at];
      continue;
    }
    const std::size_t letter = std::min(format.find_first_not_of("#.-0123456789", at + 1), format.size() - 1);
    std::string_view size = format.substr(at + 1, letter - at - 1);
    const bool to_right = size.starts_with('.');
    const int width = std::abs(to_number<short>(size.substr(to_right ? 1 : 0)).value_or(0));
    if (header_for(format[letter], headers).empty())
      throw CommandError(fmt::format("{}: error: Invalid {} format specification: {}", command,
                                     command == "sinfo" ? "node" : "job", format.substr(letter, 1)));
    columns_.push_back(
        {std::move(end_), format[letter], static_cast<std::size_t>(std::min(width, widest_column)), to_right});
    end_.clear();
    at = letter;
  }
}

std::string LetterFormat::header() const {
  return line([&](char letter) { return std::string(header_for(letter, headers_).substr(1)); }, true);
}

std::string LetterFormat::line(const std::function<std::string(char)>& cell, bool is_header) const {
  std::string text;
  for (const Column& column : columns_) {
    const std::string value = cell(column.letter);
    append_cell(text += column.before, value,
                column.may_overflow && !is_header ? std::max(column.width, value.size()) : column.width,
                column.to_right);
  }
  return text + end_ + '\n';
}

FieldFormat::FieldFormat(std::string_view command, std::string_view list, std::span<const Field> known,
                         const QueryOptions& options)
    : known_(known), ends_with_delimiter_(!options.has("parsable2")), has_header_(!options.has("noheader")) {
  if (options.has("parsable") || options.has("parsable2")) delimiter_ = options.value("delimiter").value_or("|");
  for (const std::string_view item : split(list, ",")) {
    const std::string name = lowered(item.substr(0, item.find('%')));
    const auto width = to_number<int>(item.substr(std::min(name.size() + 1, item.size())));
    auto field = std::ranges::find_if(known, [&](const Field& one) { return equal_ignoring_case(one.name, name); });
    if (field == known.end())
      field = std::ranges::find_if(known, [&](const Field& one) { return lowered(one.name).starts_with(name); });
    if (name != "all" && field == known.end())
      throw CommandError(fmt::format("{}: error: Invalid field requested: \"{}\"", command, item));
    for (const Field& chosen : name == "all" ? known : std::span(field, 1))
      columns_.emplace_back(&chosen - known.data(),
                            std::clamp(width.value_or(chosen.width), -widest_column, widest_column));
  }
}

std::string FieldFormat::header() const {
  if (!has_header_) return "";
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
