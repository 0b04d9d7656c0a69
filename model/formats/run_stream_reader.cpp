#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <fmt/core.h>
#include <zlib.h>

#include "model/base/large_list.hpp"
#include "model/formats/platform.hpp"
#include "model/formats/run_records.hpp"
#include "model/formats/run_stream.hpp"
#include "model/formats/run_stream_cursor.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack {
namespace {

using run_records::Cursor;
using run_records::Damage;
using run_records::Kind;
using run_records::require;

/// An array's head, Kind::End and a uint32 at full width.
constexpr std::size_t end_record_size = 7;

/// Turns records into structs.
class Decoder {
public:
  explicit Decoder(std::string_view body) : cursor_(body), size_(body.size()) {}

  Run decode() {
    Run run;
    cursor_.skip();
    while (cursor_.left() > 0) {
      record_start_ = cursor_.left();
      unread_ = cursor_.list();
      require(unread_ >= 2, "a record is empty");
      std::uint8_t number = 0;
      get_field(number);
      const Kind kind{number};
      if (kind == Kind::Symbol) {
        symbols_.emplace_back(cursor_.text());
        --unread_;
      }
      if (kind == Kind::Run) get_fields(run);
      run_records::for_each_table(run, [&](Kind table, auto& rows) {
        if (table == kind) add_row(rows);
      });
      for (; unread_ > 0; --unread_) cursor_.skip();
    }
    return run;
  }

private:
  template <class Row>
  void add_row(std::vector<Row>& rows) {
    Row& row = rows.emplace_back();
    get_fields(row);
    constexpr std::size_t few = 4'096;
    if (rows.size() < rows.capacity() || rows.size() < few) return;
    // A stream does not say how many rows are coming, so there is room as if all the rest were such rows. Doubling
    // would copy a table of a million rows, and hold both copies. No row is 16 times its record, if that is whole.
    const std::size_t most = few + 16 * size_ / sizeof(Row);
    require(rows.size() < most, "its records are too short");
    const std::size_t coming = cursor_.left() / (record_start_ - cursor_.left());
    reserve_large(rows, std::min(most, rows.size() + std::max(coming, rows.size() / 2)));
  }

  template <class Row>
  [[gnu::flatten]] void get_fields(Row& row) {
    std::apply([&](auto&... field) { (get_field(field), ...); }, run_records::fields(row));
  }

  void get_field(auto& field) {
    if (unread_ == 0) return;
    --unread_;
    get(field);
  }

  void get(bool& flag) { flag = cursor_.flag(); }
  template <std::integral Integer>
  void get(Integer& number) {
    const std::int64_t wide = cursor_.integer();
    number = static_cast<Integer>(wide);
    require(static_cast<std::int64_t>(number) == wide, "a number is out of range");
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void get(Enum& value) {
    std::uint8_t number = 0;
    get(number);
    value = static_cast<Enum>(number);
    require(value <= run_records::last(value), "a state or reason is unknown");
  }
  template <std::floating_point Real>
  void get(Real& number) {
    number = static_cast<Real>(cursor_.real());
  }
  template <class Unit, class Number>
  void get(Quantity<Unit, Number>& quantity) {
    get(quantity.value);
  }
  void get(std::string& text) { text = cursor_.text(); }
  void get(Symbol& symbol) {
    const auto number = static_cast<std::uint64_t>(cursor_.integer());
    require(number < symbols_.size(), "a name is missing");
    symbol = symbols_[number];
  }
  void get(std::optional<Interval>& interval) {
    std::vector<Seconds> ends;
    get(ends);
    if (ends.size() == 2) interval = Interval{ends[0], ends[1]};
  }
  template <class Item>
  void get(std::vector<Item>& items) {
    for (std::uint32_t count = cursor_.list(); count > 0; --count) get(items.emplace_back());
  }

  Cursor cursor_;
  std::size_t size_;
  std::size_t record_start_ = 0;  ///< The bytes that were left then.
  std::uint32_t unread_ = 0;      ///< Fields of this record.
  std::vector<Symbol> symbols_{Symbol()};
};

/// The number that follows the first item of the record that `bytes` begin with.
std::int64_t second_item(std::string_view bytes) {
  Cursor cursor(bytes);
  require(cursor.list() >= 2, "a record is empty");
  cursor.skip();
  return cursor.integer();
}

void check_signature(std::string_view stream, Location where) {
  // The signature follows the one-byte heads of an array and a string.
  if (stream.size() < 2 || !stream.substr(2).starts_with(run_records::signature)) {
    throw InputError(where, "this is not a twinrack run; `twinrack run --out DIR` makes one");
  }
}

/// The stream without its end record.
std::string_view checked_body(std::string_view stream) {
  const std::string_view body = stream.substr(0, stream.size() - end_record_size);
  const std::string_view end = stream.substr(body.size());
  require(end.starts_with(std::string_view("\x92\x00\xce", 3)), "it is cut short");
  require(std::cmp_equal(second_item(end), crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size())),
          "its checksum is wrong");
  return body;
}

/// Whether `count` rows from `first` are all in the table.
bool within(const auto& table, std::int64_t first, std::int64_t count = 1) {
  return first >= 0 && count >= 0 && first + count <= std::ssize(table);
}

void check_job_indices(const History& history) {
  const auto check = [&](AttemptId attempt, AttemptId other = no_attempt) {
    require(within(history.attempts, attempt) && (other == no_attempt || within(history.attempts, other)),
            "it names a job that it does not hold");
  };
  for (const Attempt& attempt : history.attempts) {
    require(within(history.requests, attempt.request), "a job's request is missing");
    require(within(history.shares, attempt.first_share, attempt.share_count), "a job's nodes are missing");
  }
  for (const Wait& wait : history.waits) check(wait.attempt, wait.blocker);
  for (const PrioritySample& sample : history.priorities) check(sample.attempt);
  for (const Stint& stint : history.stints) check(stint.attempt);
  for (const ProgramRecord& program : history.programs) check(program.attempt);
  for (const Interruption& interruption : history.interruptions) check(interruption.attempt, interruption.by);
}

/// Only what no simulation gives, and what would overflow a sum of a run's figures or turn it negative.
void check_amounts(const Run& run) {
  const auto is_moment = [](Seconds moment) { return std::abs(moment.value) <= 1e18; };
  const auto is_span = [&](Interval when) { return is_moment(when.from) && when.from <= when.to; };
  const auto are_below = [](std::int64_t bound, auto... amount) { return ((amount >= 0 && amount < bound) && ...); };
  constexpr const char *wrong_time = "a time is impossible", *wrong_amount = "an amount is impossible";
  require(is_moment(run.end) && is_moment({static_cast<double>(run.calendar.epoch)}), wrong_time);
  for (const Attempt& job : run.history.attempts) {
    require(is_moment(job.submit) && (job.started() ? is_span({job.start, job.end}) : job.share_count == 0),
            wrong_time);
  }
  for (const Wait& wait : run.history.waits) require(is_moment(wait.at), wrong_time);
  for (const Stint& stint : run.history.stints) require(is_span(stint.when), wrong_time);
  for (const Share& share : run.history.shares) {
    require(are_below(1 << 24, share.cores, share.cpus) && are_below(1LL << 52, share.memory.value), wrong_amount);
  }
}

void check_node_indices(const History& history, const Cluster& cluster) {
  const auto check = [&](NodeId first, int count = 1) {
    require(count > 0 && within(cluster.nodes, first, count), "it names a node that its cluster lacks");
  };
  for (const Share& share : history.shares) {
    check(share.first_node, share.node_count);
    for (int i = 0; share.gpus != 0 && i < share.node_count; ++i) {
      require(static_cast<int>(std::bit_width(share.gpus)) <= cluster.group_of(share.first_node + i).gpu_count(),
              "it names a GPU that its cluster lacks");
    }
  }
  for (const Outage& outage : history.outages) check(outage.node);
  for (const Reservation& reservation : history.reservations) {
    for (const NodeId node : reservation.nodes) check(node);
  }
}

}  // namespace

Run read_run_stream(std::string_view stream, Location where) try {
  check_signature(stream, where);
  if (const std::int64_t format = second_item(stream); format > run_format) {
    throw InputError(where, fmt::format("this run has format {} and this twinrack reads up to format {}; open it with "
                                        "a later release",
                                        format, run_format));
  }
  Run run = Decoder(checked_body(stream)).decode();
  std::vector<std::string> notes_given_already;
  run.cluster = build_cluster(parse_yaml(run.platform_yaml, where.file), notes_given_already);
  check_amounts(run);
  check_job_indices(run.history);
  check_node_indices(run.history, run.cluster);
  return run;
} catch (const Damage& damage) {
  throw InputError(where, fmt::format("this run is damaged: {}. Run its scene again", damage.what()));
}

}  // namespace twinrack
