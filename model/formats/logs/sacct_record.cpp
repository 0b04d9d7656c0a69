#include "model/formats/logs/sacct_record.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "model/base/scanner.hpp"
#include "model/base/text.hpp"
#include "model/formats/logs/sacct_dates.hpp"

namespace twinrack::sacct {
namespace {

using enum Column;

template <class... Numbers>
int first_above_zero(Numbers... numbers) {
  for (const std::int64_t number : {std::int64_t{numbers}...}) {
    if (number > 0) return static_cast<int>(number);
  }
  return 0;
}

/// A log gives a job's total, and a request is per node or per CPU. Either reproduces the total if it divides it.
void share_out_memory(Mebibytes total, MemoryPer asked_per, ResourceRequest& request) {
  const int cpus = request.tasks;
  const int nodes = std::max(request.min_nodes, 1);
  const bool even_nodes = request.max_nodes > 0 && cpus % nodes == 0 && total.value % nodes == 0;
  const bool suits_cpus = asked_per == MemoryPer::Cpu || (asked_per == MemoryPer::Default && !even_nodes);
  const bool per_cpu = suits_cpus && (total.value % cpus == 0 || request.min_nodes == 0);
  request.memory_per = per_cpu ? MemoryPer::Cpu : MemoryPer::Node;
  request.memory = std::max(total / (per_cpu ? cpus : nodes), Mebibytes{1});
}

void share_out_gpus(std::int64_t total, ResourceRequest& request) {
  const int nodes = request.min_nodes;
  if (nodes > 0 && total % nodes == 0 && total / nodes <= std::numeric_limits<std::int16_t>::max()) {
    request.gpus_per_node = static_cast<std::int16_t>(total / nodes);
  } else {
    request.gpus = static_cast<int>(std::min<std::int64_t>(total, max_log_cpus));
  }
}

class RecordParser {
public:
  RecordParser(const Row& row, const ColumnSet& present, DateReading& dates)
      : row_(row), present_(present), dates_(dates) {}

  Record record() && {
    read_identity();
    read_times();
    record_.started = has_started();
    read_resources();
    return std::move(record_);
  }

private:
  void fail(Column column, std::string_view example) {
    if (record_.fault) return;
    record_.fault = {fmt::format("bad {}", name_of(column)),
                     fmt::format("found {}; write it like {}", quoted_value(row_[column]), example)};
  }

  /// An empty cell gives the default value, and an unreadable one also makes the row a fault.
  template <class Parse>
  auto value_of(Column column, Parse parse, std::string_view example) {
    using Value = typename decltype(parse(row_[column]))::value_type;
    if (row_[column].empty()) return Value{};
    const auto value = parse(row_[column]);
    if (!value && !is_no_date(row_[column])) fail(column, example);
    return value.value_or(Value{});
  }

  int count(Column column) { return value_of(column, parse_count, "16"); }

  Seconds moment(Column column) {
    if (is_no_date(row_[column])) return never;
    const WrittenDate date = parse_date(row_[column]);
    const auto chosen = dates_.day_first ? date.day_first : date.month_first;
    dates_.has_order = dates_.has_order || date.month_first != date.day_first;
    if (date.short_last >= 0 && date.readable()) {
      dates_.short_years.set(date.short_last);
      dates_.before_short_years.set(date.short_first);
    }
    if (!chosen && date.readable()) ++dates_.contradictions;
    if (!(chosen >= 0 && chosen < max_log_seconds)) {
      fail(column, "2027-01-20T12:34:56");
      return never;
    }
    dates_.on_wall_clock = dates_.on_wall_clock || !date.is_absolute;
    if (date.month_first && date.day_first) weigh(*date.day_first - *date.month_first, column);
    return {static_cast<double>(*chosen)};
  }

  void weigh(std::int64_t gap, Column column) {
    if (!dates_.gap) dates_.gap = gap;
    dates_.changes_intervals = dates_.changes_intervals || gap != dates_.gap;
    if (gap == 0 || dates_.first_doubtful_line != 0) return;
    dates_.first_doubtful = row_[column];
    dates_.first_doubtful_line = row_.line;
  }

  void read_identity() {
    // An id that was cut off has lost its array task, but the raw id is unique.
    const Column column = row_[JobId].empty() || row_[JobId].ends_with('+') ? JobIdRaw : JobId;
    if (auto id = parse_record_id(row_[column].empty() ? row_.id() : row_[column])) {
      record_.id = std::move(*id);
    } else {
      fail(present_.has_any(JobId) ? JobId : JobIdRaw, "1234, 1234_5 or 1234_[1-9]");
    }
    if (row_[State].empty()) return;
    record_.state = parse_state(row_[State]);
    if (!record_.state) fail(State, "COMPLETED");
  }

  void read_times() {
    record_.submit = moment(Submit);
    if (record_.submit == never) fail(Submit, "2027-01-20T12:34:56");
    const bool has_own_eligible = present_.has_any(Eligible) && row_[Eligible] != row_[Submit];
    record_.eligible = has_own_eligible ? moment(Eligible) : record_.submit;
    record_.start = moment(Start);
    record_.end = moment(End);
    read_elapsed();
    if (!row_[Suspended].empty()) record_.suspended = parse_span(row_[Suspended], Seconds{1}).value_or(Seconds{});
    if (record_.suspended == never) record_.suspended = {};
    for (const auto& [column, unit] : {std::pair{TimelimitRaw, minute}, {Timelimit, minute}, {TimelimitSeconds, {1}}}) {
      if (is_unset_span(row_[column])) continue;
      const auto limit = parse_span(row_[column], unit);
      if (!limit) fail(column, column == Timelimit ? "1-12:00:00" : "120");
      record_.time_limit = limit.value_or(Seconds{});
      break;
    }
  }

  void read_elapsed() {
    const Column column = row_[ElapsedRaw].empty() ? Elapsed : ElapsedRaw;
    const bool has_both_ends = record_.start != never && record_.end != never;
    if (!row_[column].empty()) record_.elapsed = parse_span(row_[column], Seconds{1});
    if (record_.elapsed == never) record_.elapsed.reset();
    if (!record_.elapsed) {
      if (!is_unset_span(row_[column])) fail(column, column == Elapsed ? "1-02:03:04" : "3600");
      // Up to an hour is the clocks going back.
      if (has_both_ends && record_.end + hour < record_.start) fail(End, "a time after Start");
    } else if (has_both_ends && std::abs((record_.end - record_.start - *record_.elapsed) / week) > 1) {
      ++dates_.contradictions;
    }
  }

  /// A job cancelled in the queue has a Start too, equal to its End.
  bool has_started() {
    if (record_.state == JobState::Pending || (present_.has_any(Start) && record_.start == never)) return false;
    if (equal_ignoring_case(row_[NodeList], "None assigned")) return false;
    if (!row_[AllocNodes].empty()) return count(AllocNodes) > 0;
    if (!row_[NodeList].empty() || record_.state != JobState::Cancelled) return true;
    return record_.elapsed ? *record_.elapsed > Seconds{} : record_.end != record_.start;
  }

  /// sacct rounds a large count to "1.02K", but not within a TRES list.
  int exact_count(Column column, std::int64_t from_tres) {
    const int written = count(column);
    return row_[column].ends_with('K') ? first_above_zero(from_tres, written) : first_above_zero(written, from_tres);
  }

  void read_resources() {
    constexpr std::string_view example = "cpu=4,mem=16G,node=1";
    const Resources asked = value_of(ReqTres, parse_tres, example);
    const Resources given = row_[AllocTres] == row_[ReqTres] ? asked : value_of(AllocTres, parse_tres, example);
    record_.has_unmodelled = asked.has_unmodelled || given.has_unmodelled;
    const int given_nodes = first_above_zero(exact_count(NNodes, given.amounts.nodes), count(AllocNodes));
    const int given_cpus = exact_count(NCpus, given.amounts.cpus);
    const int asked_cpus = exact_count(ReqCpus, asked.amounts.cpus);

    ResourceRequest& request = record_.resources;
    request.min_nodes = first_above_zero(given_nodes, exact_count(ReqNodes, asked.amounts.nodes));
    // What was asked for is only the fewest nodes that might do.
    request.max_nodes = record_.started ? given_nodes : 0;
    request.tasks =
        record_.started ? first_above_zero(given_cpus, asked_cpus) : first_above_zero(asked_cpus, given_cpus);
    if (request.tasks == 0 && record_.started) {
      const Column column = present_.has_any(NCpus) ? NCpus : present_.has_any(ReqCpus) ? ReqCpus : AllocTres;
      fail(column, column == AllocTres ? example : "16");
    }
    request.tasks = std::max({request.tasks, request.min_nodes, 1});
    read_memory(asked, given);
    read_gpus(asked, given);
  }

  void read_memory(const Resources& asked, const Resources& given) {
    const Memory written = value_of(ReqMem, parse_memory_request, "4G, 4000Mn or 2000Mc");
    ResourceRequest& request = record_.resources;
    if (record_.started && given.amounts.memory.value > 0) {
      share_out_memory(given.amounts.memory, written.per, request);
    } else if (written.amount.value > 0 && written.per != MemoryPer::Default) {
      request.memory_per = written.per;
      request.memory = written.amount;
    } else if (const Mebibytes total = written.amount.value > 0 ? written.amount : asked.amounts.memory;
               total.value > 0) {
      share_out_memory(total, MemoryPer::Default, request);
    }
  }

  void read_gpus(const Resources& asked, const Resources& given) {
    const bool has_other_sources = !row_[ReqGres].empty() || !row_[AllocGres].empty() || !row_[Gpus].empty();
    if (asked.amounts.gpus == 0 && given.amounts.gpus == 0 && !has_other_sources) return;
    ResourceRequest& request = record_.resources;
    Resources asked_gres = parse_gres(row_[ReqGres]);
    const Resources given_gres = parse_gres(row_[AllocGres]);
    if (!Scanner(row_[ReqGres]).take("PER_JOB")) asked_gres.amounts.gpus *= std::max(request.min_nodes, 1);
    const Resources counted{.amounts = {.gpus = count(Gpus)}};
    const auto first_with_gpus = [](std::initializer_list<const Resources*> sources) {
      const auto* const found = std::ranges::find_if(sources, [](auto* source) { return source->amounts.gpus > 0; });
      return found == sources.end() ? Resources{} : **found;
    };
    share_out_gpus(first_with_gpus({&given, &asked, &asked_gres, &given_gres, &counted}).amounts.gpus, request);
    // A job that asked for any GPU is not tied to the type it happened to get.
    request.gpu_type = Symbol(first_with_gpus({&asked, &asked_gres, &given, &given_gres}).gpu_type);
  }

  const Row& row_;
  const ColumnSet& present_;
  DateReading& dates_;
  Record record_;
};

}  // namespace

Record parse_record(const Row& row, const ColumnSet& present, DateReading& dates) {
  return RecordParser(row, present, dates).record();
}

}  // namespace twinrack::sacct
