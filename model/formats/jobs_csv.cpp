#include "model/formats/jobs_csv.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include "model/analysis/attempt_order.hpp"
#include "model/analysis/consumption.hpp"
#include "model/base/hostlist.hpp"
#include "model/base/symbol_numbers.hpp"
#include "model/base/text.hpp"
#include "model/formats/csv_cell.hpp"

namespace twinrack {
namespace {

constexpr std::string_view header =
    "job_id,name,user,account,partition,qos,state,submit_s,eligible_s,start_s,end_s,cpus,gpus,mem_mb,nodes,reason,"
    "energy_j,attempt,time_limit_s,started_by,core_used_s,gpu_used_s,mem_used_mb\n";

/// Longer than any number or fixed word, with its comma.
constexpr std::size_t most_for_one_value = 32;
constexpr std::size_t most_beside_texts = std::ranges::count(header, ',') * most_for_one_value;

std::string_view to_string(StartedBy started_by) {
  switch (started_by) {
    case StartedBy::MainPass: return "main";
    case StartedBy::Backfill: return "backfill";
    case StartedBy::Log: return "log";
    case StartedBy::Login: return "login";
    case StartedBy::Nobody: break;
  }
  return "";
}

/// Fills room that is already there.
struct Row {
  char* next;

  void put(std::string_view text) {
    if (text.empty()) return;
    std::memcpy(next, text.data(), text.size());
    next += text.size();
  }
  void put(std::int64_t number) {
    // Dividing 32 bits is quicker.
    const auto small = static_cast<std::uint32_t>(number);
    char* const limit = next + most_for_one_value;
    next = (small == number ? std::to_chars(next, limit, small) : std::to_chars(next, limit, number)).ptr;
  }
  void put(Seconds time) {
    if (time == never) return;
    if (std::abs(time.value) < 1e15 && static_cast<double>(static_cast<std::int64_t>(time.value)) == time.value) {
      put(static_cast<std::int64_t>(time.value));
    } else {
      next = std::to_chars(next, next + most_for_one_value, std::round(time.value * 1e6) / 1e6).ptr;
    }
  }
  void put(std::optional<double> amount) {
    if (amount) put(Seconds{*amount});
  }
  void put(JobId id) {
    put(id.number);
    if (id.task < 0) return;
    *next++ = id.separator;
    put(id.task);
  }
  void put_cells(const auto&... cell) {
    ((put(cell), *next++ = ','), ...);
    next[-1] = '\n';
  }
};

class Table {
public:
  Table(const Run& run, const Sink& sink)
      : history_(run.history),
        hostlists_(run.cluster.nodes),
        out_(sink),
        consumption_(run, {Seconds{} - never, run.end}) {
    for (const ProgramRecord& program : history_.programs) {
      peak_memory_.resize(history_.attempts.size());
      peak_memory_[program.attempt] = program.peak_memory;
    }
  }

  [[gnu::flatten]] void add(AttemptId id) {
    const Attempt& attempt = history_.attempts[id];
    nodes_.clear();
    hostlists_.append(nodes_, history_.shares_of(attempt));
    make_csv_cell(nodes_);
    const std::array numbers{numbers_[attempt.name],      numbers_[attempt.user], numbers_[attempt.account],
                             numbers_[attempt.partition], numbers_[attempt.qos],  numbers_[attempt.reason]};
    while (cells_.size() < numbers_.symbols().size()) {
      make_csv_cell(cells_.emplace_back(numbers_.symbols()[cells_.size()].str()));
    }
    std::size_t text_bytes = nodes_.size();
    for (const std::uint32_t number : numbers) text_bytes += cells_[number].size();

    const auto& [name, user, account, partition, qos, reason] = numbers;
    const Consumption used = consumption_.at(id);
    const auto if_known = [](bool known, double amount) {
      return known ? std::optional(std::round(amount * 1e3) / 1e3) : std::nullopt;
    };
    const Mebibytes peak = peak_memory_.empty() ? Mebibytes{} : peak_memory_[id];
    Row row{out_.begin_row(text_bytes + most_beside_texts)};
    row.put_cells(attempt.id, cells_[name], cells_[user], cells_[account], cells_[partition], cells_[qos],
                  twinrack::to_string(attempt.state), attempt.submit, attempt.eligible, attempt.start, attempt.end,
                  attempt.tres.cpus, attempt.tres.gpus, attempt.tres.memory.value, nodes_, cells_[reason],
                  if_known(used.energy.has_value(), used.energy.value_or(Joules{}).value), attempt.number,
                  attempt.time_limit, to_string(attempt.started_by), if_known(used.described, used.cores_used),
                  if_known(used.described, used.gpus_used), if_known(peak.value > 0, static_cast<double>(peak.value)));
    out_.end_row(row.next);
  }

  void finish() { out_.flush(); }

private:
  const History& history_;
  HostlistPrinter hostlists_;
  OutputBuffer out_;
  ConsumptionMeter consumption_;
  std::vector<Mebibytes> peak_memory_;
  SymbolNumbers numbers_;
  std::vector<std::string> cells_;  ///< Each Symbol, escaped, by its number.
  std::string nodes_;
};

}  // namespace

void write_jobs_csv(const Run& run, const Sink& sink) {
  sink(header);
  Table table(run, sink);
  for (const AttemptId id : attempt_order(run.history)) table.add(id);
  table.finish();
}

}  // namespace twinrack
