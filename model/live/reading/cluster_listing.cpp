#include "model/live/reading/cluster_listing.hpp"

#include <algorithm>

#include "model/base/text.hpp"
#include "model/formats/text_file.hpp"
#include "model/live/reading/record.hpp"

namespace twinrack::live {
namespace {

/// Those that begin with `opening`, each on one line or several. A name may hold blanks, and a reason anything.
std::vector<Record> records_in(std::string_view text, std::string_view opening) {
  std::vector<Record> records;
  for_each_line(text, [&](std::string_view line, int /*number*/) {
    if (line.starts_with(opening)) {
      const std::size_t end = std::min(line.rfind(' ', line.find('=', opening.size())), line.size());
      records.emplace_back().add("Name", line.substr(opening.size(), end - opening.size()));
    }
    if (records.empty()) return;
    const std::size_t reason = line.find(" Reason=");
    if (reason != std::string_view::npos) records.back().add("Reason", trimmed(line.substr(reason + 8)));
    records.back().add_words(line.substr(0, std::min({reason, line.find(" Comment="), line.find(" Extra=")})));
  });
  return records;
}

NodeHealth health_of(std::string_view state) {
  const std::vector<std::string_view> words = split(state, "+*~#%!$@^-");
  const auto has = [&](std::string_view any) {
    return std::ranges::any_of(words, [&](std::string_view word) { return is_one_of(word, any); });
  };
  if (has("DOWN FUTURE")) return NodeHealth::Down;
  const bool takes_no_jobs = has("DRAIN DRAINED DRAINING FAIL FAILING ERROR INVALID_REG NOT_RESPONDING");
  return takes_no_jobs || state.find('*') != std::string_view::npos ? NodeHealth::Drained : NodeHealth::Up;
}

/// Without the "-bob" that keeps one out.
std::vector<Symbol> admitted(std::string_view list) {
  std::vector<Symbol> names;
  for (const std::string_view name : split(list, ",")) {
    if (!name.starts_with('-')) names.emplace_back(name);
  }
  return names;
}

}  // namespace

std::string_view config_value(std::string_view config, std::string_view key) {
  std::string_view value;
  for_each_line(config, [&](std::string_view line, int /*number*/) {
    const std::size_t equals = line.find('=');
    if (value.empty() && equals != std::string_view::npos && equal_ignoring_case(trimmed(line.substr(0, equals)), key))
      value = trimmed(line.substr(equals + 1));
  });
  return value == "(null)" ? "" : value;
}

void read_clock(std::string_view config, Observation& observation) {
  constexpr std::string_view opening = "Configuration data as of ";
  const std::size_t found = config.find(opening);
  std::string_view date = found == std::string_view::npos ? "" : config.substr(found + opening.size());
  date = trimmed(date.substr(0, date.find('\n')));
  observation.now = parse_moment(date);
  const Seconds on_the_wall = parse_moment(date.substr(0, std::string_view("2027-01-04T08:00:00").size()));
  if (observation.now == never || on_the_wall == never)
    throw InputError({}, "`scontrol show config` does not begin with its date, so this is not Slurm's scontrol");
  observation.zone = on_the_wall - observation.now;
}

std::vector<ObservedNode> read_node_states(std::string_view text) {
  std::vector<ObservedNode> nodes;
  for (const Record& record : records_in(text, "NodeName=")) {
    ObservedNode& node = nodes.emplace_back(ObservedNode{.health = health_of(record["State"])});
    node.in_use = {std::string(record["Name"]),
                   static_cast<int>(record.count("CPUAlloc")),
                   {record.count("AllocMem")},
                   gpus_in(record["GresUsed"])};
    // "bad disk [root@2027-01-04T08:00:00]"
    const std::string_view reason = record["Reason"];
    const std::size_t signature = reason.rfind(" [");
    const std::size_t date = reason.find('@', signature);
    node.reason = reason.empty() ? record["State"] : reason.substr(0, signature);
    if (date != std::string_view::npos)
      node.since = parse_moment(reason.substr(date + 1, reason.find(']', date) - date - 1));
  }
  return nodes;
}

std::vector<ObservedReservation> read_reservations(std::string_view text, std::vector<Gap>& gaps) {
  std::vector<ObservedReservation> reservations;
  int others = 0;
  for (const Record& record : records_in(text, "ReservationName=")) {
    const Interval when{record.moment("StartTime"), record.moment("EndTime")};
    if (record["Nodes"].empty() || !record["CoreIDs"].empty() || when.from >= when.to) {
      ++others;
      continue;
    }
    const std::vector<std::string_view> flags = split(record["Flags"], ",");
    reservations.push_back({std::string(record["Name"]), std::string(record["Nodes"]), when, admitted(record["Users"]),
                            admitted(record["Accounts"]), Words(flags.begin(), flags.end())});
  }
  if (others > 0) gaps.push_back({counted(others, "reservation") + " of single cores or of licences: not modelled"});
  return reservations;
}

}  // namespace twinrack::live
