#include "model/formats/slurm_files/sacctmgr_text.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <boost/tokenizer.hpp>
#include <fmt/core.h>

#include "model/base/text.hpp"
#include "model/formats/platform/accounting_keys.hpp"
#include "model/formats/platform/slurm_values.hpp"
#include "model/formats/sacctmgr.hpp"

namespace twinrack {
namespace {

constexpr std::size_t most_columns = 100;
constexpr std::string_view listing_remedy =
    "give the output of `sacctmgr dump`, `sacctmgr show qos -P` or `sacctmgr show assoc -P`";

/// For a line like "User - 'alice':Fairshare=1".
std::optional<SacctmgrRecord> dump_line_kind(std::string_view line) {
  constexpr auto kinds = std::to_array<std::pair<std::string_view, SacctmgrRecord>>({
      {"Cluster Machine", SacctmgrRecord::Cluster},
      {"Parent", SacctmgrRecord::Parent},
      {"Account Project", SacctmgrRecord::Account},
      {"User", SacctmgrRecord::User},
      {"QOS", SacctmgrRecord::Qos},
  });
  const std::size_t dash = line.find('-');
  for (const auto& [words, kind] : kinds) {
    if (dash != std::string_view::npos && is_one_of(trimmed(line.substr(0, dash)), words)) return kind;
  }
  return std::nullopt;
}

/// Whether the colon at `at` comes before another setting, rather than inside "1:30:00" or "gres/gpu:a100=2".
bool ends_value(std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, at);
  const std::size_t last_mark = before.find_last_of("/=:");
  if (last_mark != std::string_view::npos && before[last_mark] == '/' && before.substr(0, last_mark).ends_with("gres"))
    return false;
  return at + 1 == text.size() || text[at + 1] < '0' || text[at + 1] > '9';
}

/// Takes a value, and the colon after it, from the front of `text`.
std::string_view take_value(std::string_view& text, Location where) {
  text = trimmed(text);
  std::size_t end = text.find(':');
  if (text.starts_with('\'') || text.starts_with('"')) {
    // A description may hold quotes of its own.
    while (end != std::string_view::npos && (end < 2 || text[end - 1] != text.front())) end = text.find(':', end + 1);
    const std::string_view quoted = text.substr(0, end);
    if (quoted.size() < 2 || quoted.back() != quoted.front())
      throw InputError(where, "a quote is opened and not closed; close it before the next ':'");
    text.remove_prefix(std::min(quoted.size() + 1, text.size()));
    return quoted.substr(1, quoted.size() - 2);
  }
  while (end != std::string_view::npos && !ends_value(text, end)) end = text.find(':', end + 1);
  const std::string_view value = text.substr(0, end);
  text.remove_prefix(std::min(value.size() + 1, text.size()));
  return trimmed(value);
}

Document dump_record(std::string_view line, Location where) {
  Document record = Document::map(where);
  line.remove_prefix(line.find('-') + 1);
  record.key = take_value(line, where);
  while (!trimmed(line).empty()) {
    const std::size_t equals = line.find_first_of("=:");
    if (equals == std::string_view::npos || line[equals] != '=' || record.children.size() == most_columns) {
      throw InputError(
          where,
          fmt::format("expected Key=Value but found '{:.40}'; write the line like Account - 'physics':Fairshare=50",
                      line));
    }
    std::string_view key = trimmed(line.substr(0, equals));
    line.remove_prefix(equals + 1);
    // "QOS+=high" is "QOS=+high".
    const std::string sign(key.ends_with('+') || key.ends_with('-') ? key.substr(key.size() - 1) : "");
    key.remove_suffix(sign.size());
    std::string value(take_value(line, where));
    for (std::size_t at = 0; !sign.empty() && (at = value.find(',', at)) != std::string::npos;)
      value.insert(++at, sign);
    record.add(key, Document::of(sign + value, where));
  }
  return record;
}

/// A spreadsheet may have saved the table with another separator, and with quotes. sacctmgr itself quotes nothing.
std::vector<std::string> cells_of(std::string_view line, char separator) {
  const bool has_quotes = separator != '|' || line.starts_with('"');
  const boost::escaped_list_separator<char> rule("", std::string(1, separator), has_quotes ? "\"" : "");
  const std::string text(line);
  std::vector<std::string> cells;
  for (const std::string& cell : boost::tokenizer<boost::escaped_list_separator<char>>(text, rule)) {
    cells.push_back(cell);
    if (cells.size() > most_columns) break;
  }
  return cells;
}

struct Header {
  SacctmgrRecord kind;
  char separator;
  std::vector<std::string> columns;
  std::size_t name_column;
};

std::optional<Header> header_in(std::string_view line) {
  const std::size_t first_separator = line.find_first_of("|\t;,");
  const char separator = first_separator == std::string_view::npos ? ' ' : line[first_separator];
  const std::string_view first =
      trimmed(line.substr(0, separator == ' ' ? line.find(' ', line.find_first_not_of(' ')) : first_separator));
  if (!first.starts_with('"') && !is_qos_key(first) && !is_association_key(first)) return std::nullopt;

  std::vector<std::string> columns = cells_of(line, separator);
  if (separator == ' ') {
    const std::vector<std::string_view> words = split(line, " ");
    columns.assign(words.begin(), words.end());
  }
  for (std::string& column : columns) column = std::string(trimmed(column));
  const auto position = [&](std::string_view names) -> std::size_t {
    return std::ranges::find_if(columns, [&](const std::string& column) { return is_one_of(column, names); }) -
           columns.begin();
  };
  const auto mostly = [&](bool (*is_key)(std::string_view)) {
    return std::ranges::count_if(columns, is_key) * 3 > std::ssize(columns) * 2;
  };
  if (columns.size() < 2 || position("JobID JobIDRaw Submit Start Elapsed State") < columns.size()) return std::nullopt;
  if (const std::size_t name = position("Name"); name < columns.size() && mostly(is_qos_key))
    return Header{SacctmgrRecord::Qos, separator, columns, name};
  if (const std::size_t name = position("Account Acct");
      name < columns.size() && position("User") < columns.size() && mostly(is_association_key)) {
    return Header{SacctmgrRecord::AssociationRow, separator, columns, name};
  }
  return std::nullopt;
}

Document row_record(const Header& header, std::string_view line, Location where) {
  const std::vector<std::string> cells = cells_of(line, header.separator);
  if (cells.size() != header.columns.size()) {
    throw InputError(where, fmt::format("this row has {} but the header has {}; {}", counted(std::ssize(cells), "cell"),
                                        header.columns.size(), listing_remedy));
  }
  Document record = Document::map(where);
  record.key = header.kind == SacctmgrRecord::Qos ? trimmed(cells[header.name_column]) : cells[header.name_column];
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!trimmed(cells[i]).empty()) record.add(header.columns[i], Document::of(trimmed(cells[i]), where));
  }
  return record;
}

bool is_blank(std::string_view line) {
  return line.find_first_not_of(" \t|;,\"") == std::string_view::npos || trimmed(line).starts_with('#');
}

/// A title, or the command itself, may stand above the first record.
constexpr int longest_preamble = 8;

}  // namespace

bool is_sacctmgr_output(std::string_view text) {
  constexpr std::size_t most_bytes = 1 << 16;
  int lines = 0;
  bool found = false;
  for_each_line(text.substr(0, most_bytes), [&](std::string_view line, int /*number*/) {
    if (!found && !is_blank(line) && ++lines <= longest_preamble) found = dump_line_kind(line) || header_in(line);
  });
  return found;
}

void for_each_sacctmgr_record(const TextFile& file, const std::function<void(SacctmgrRecord, const Document&)>& visit) {
  if (!is_sacctmgr_output(file.text))
    throw InputError(file.at(), fmt::format("this holds no accounts or QOS; {}, with its header", listing_remedy));
  const Symbol name = file.at().file;
  std::optional<Header> header;
  bool has_begun = false;
  for_each_line(file.text, [&](std::string_view line, int number) {
    if (is_blank(line)) return;
    const Location where{name, number};
    const bool may_be_row = header && line.find(header->separator) < line.find_first_of("'=");
    if (const auto kind = may_be_row ? std::nullopt : dump_line_kind(line)) {
      visit(*kind, dump_record(line, where));
    } else if (auto next = header_in(line)) {
      if (next->separator == ' ')
        throw InputError(where, "sacctmgr cuts values short in this layout; run the command again with -P");
      header = std::move(next);
    } else if (header) {
      visit(header->kind, row_record(*header, line, where));
    } else if (has_begun || (line.find(" - ") != std::string_view::npos && line.find('=') != std::string_view::npos)) {
      throw InputError(where, "expected a line that starts with Cluster, Parent, Account, User or QOS, and then ' - '");
    } else {
      return;
    }
    has_begun = true;
  });
}

}  // namespace twinrack
