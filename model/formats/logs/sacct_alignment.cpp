#include "model/formats/logs/sacct_alignment.hpp"

#include <algorithm>

#include "model/base/scanner.hpp"
#include "model/base/text.hpp"
#include "model/formats/logs/sacct_dates.hpp"
#include "model/formats/logs/sacct_values.hpp"

namespace twinrack::sacct {
namespace {

using enum Column;

// What it costs to put a cell in a column. Only the order matters.
constexpr int natural = 1;
constexpr int likely = 2;
constexpr int possible = 3;
constexpr int unlikely = 10;
constexpr int far_fetched = 30;
constexpr int impossible = 1'000'000;

std::size_t hash_of(Column column, std::string_view name) {
  return std::hash<std::string_view>{}(name) + static_cast<std::size_t>(column);
}

bool is_word(std::string_view cell) { return !cell.empty() && cell.find_first_of(" =") == npos; }

/// Nothing for a column that takes any text.
std::optional<bool> can_hold(Column column, std::string_view cell) {
  switch (column) {
    case JobId:
    case JobIdRaw: return is_step_id(cell) || parse_record_id(cell);
    case State: return parse_state(cell).has_value();
    case Submit:
    case Eligible:
    case Start:
    case End: return is_no_date(cell) || parse_date(cell).readable();
    case Elapsed:
    case ElapsedRaw:
    case Suspended:
    case Timelimit:
    case TimelimitRaw:
    case TimelimitSeconds: return parse_span(cell, Seconds{1}) || is_unset_span(cell);
    case NCpus:
    case ReqCpus:
    case NNodes:
    case AllocNodes:
    case ReqNodes:
    case Gpus: return parse_count(cell).has_value();
    case ReqMem: return parse_memory_request(cell).has_value();
    case AllocTres:
    case ReqTres: return cell.find('=') != npos;
    default: return std::nullopt;
  }
}

/// The cost of `cell` going on with the value that `before` is part of, if that is free text.
int cost_to_continue_text(Column column, std::string_view before, std::string_view cell) {
  switch (column) {
    case Constraints: return is_word(before) && is_word(cell) ? natural : far_fetched;
    case JobName: return likely;
    case Prose: return possible;
    case Unnamed: return cell.empty() ? possible : impossible;
    case Other: return unlikely;
    default: return impossible;
  }
}

/// The same, if it may also be a list.
int cost_to_continue_list(Column column, std::string_view before, std::string_view cell) {
  const bool words = is_word(before) && is_word(cell);
  switch (column) {
    case AllocTres:
    case ReqTres:
      if (before.empty() || cell.find('=') == npos) return impossible;
      // Two lists side by side part where the second opens, which is with "billing" or "cpu".
      if (cell.starts_with("cpu=") && !before.starts_with("billing=")) return far_fetched;
      return cell.starts_with("billing=") ? unlikely : natural;
    case AllocGres:
    case ReqGres:
    case NodeList: return words ? natural : impossible;
    case Constraints: return words ? possible : far_fetched;
    case Partition: return words ? unlikely : impossible;
    case State: return is_one_of("by", cell) || is_one_of("by", before) ? natural : impossible;
    case Other: return cell.find('=') != npos ? natural : unlikely;
    default: return cost_to_continue_text(column, before, cell);
  }
}

std::string_view joined(std::string_view first, std::string_view last) { return {first.begin(), last.end()}; }

/// "12_[1", "5]" and "n[1", "3]" are one cell each.
Cells with_brackets_closed(const Cells& cells) {
  Cells whole;
  bool open = false;
  for (const std::string_view cell : cells) {
    if (open && !cell.empty() && Scanner::is_digit(cell.front())) {
      whole.back() = joined(whole.back(), cell);
    } else {
      whole.push_back(cell);
      open = false;
    }
    if (const std::size_t bracket = cell.find_last_of("[]"); bracket != npos) open = cell[bracket] == '[';
  }
  return whole;
}

}  // namespace

void Aligner::learn(std::span<const Job> jobs) {
  for (const Job& job : jobs) {
    for (const auto& [column, name] :
         {std::pair{User, job.user}, {Account, job.account}, {Partition, job.partition}, {Qos, job.qos}})
      known_names_.insert(hash_of(column, name.str()));
  }
}

int Aligner::cost_to_open(Column column, std::string_view cell) const {
  cell = trimmed(cell);
  if (const auto fits = can_hold(column, cell)) return cell.empty() ? unlikely : *fits ? 0 : impossible;
  if (column == Unnamed) return cell.empty() ? 0 : far_fetched;
  if (column != User && column != Account && column != Partition && column != Qos) return 0;
  if (known_names_.contains(hash_of(column, cell))) return 0;
  return cell.empty() ? possible : is_word(cell) ? unlikely : far_fetched;
}

bool Aligner::align(Cells& cells) const {
  if (cells.size() >= max_cells) return false;
  const auto cost_to_continue = splits_lists_ ? cost_to_continue_list : cost_to_continue_text;
  Cells pieces = splits_lists_ ? with_brackets_closed(cells) : cells;
  if (pieces.size() < columns_.size()) pieces = cells;

  // best[column][extra]: the cheapest way to fill columns up to this one with `extra` pieces more than one each.
  struct Way {
    int cost = impossible;
    bool continues = false;
  };
  const std::size_t width = pieces.size() - columns_.size() + 1;
  std::vector<Way> best(columns_.size() * width);
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    for (std::size_t extra = 0; extra < width; ++extra) {
      const std::size_t at = column * width + extra;
      const std::size_t piece = column + extra;
      const int so_far = column > 0 ? best[at - width].cost : extra == 0 ? 0 : impossible;
      if (so_far < impossible) best[at].cost = so_far + cost_to_open(columns_[column], pieces[piece]);
      if (extra == 0 || best[at - 1].cost >= impossible) continue;
      const int cost = best[at - 1].cost + cost_to_continue(columns_[column], pieces[piece - 1], pieces[piece]);
      if (cost < best[at].cost) best[at] = {cost, true};
    }
  }
  if (best.back().cost >= impossible) return false;

  cells.resize(columns_.size());
  for (std::size_t column = columns_.size(), extra = width - 1; column-- > 0;) {
    const std::string_view last = pieces[column + extra];
    while (best[column * width + extra].continues) --extra;
    cells[column] = joined(pieces[column + extra], last);
  }
  return true;
}

}  // namespace twinrack::sacct
