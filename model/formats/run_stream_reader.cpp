#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <span>
#include <stdexcept>

#include <fmt/core.h>
#include <msgpack/object.hpp>
#include <msgpack/unpack.hpp>
#include <zlib.h>

#include "model/formats/platform.hpp"
#include "model/formats/run_records.hpp"
#include "model/formats/run_stream.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack {
namespace {

using run_records::Kind;
using Items = std::span<const msgpack::object>;

/// An array's head, Kind::End and a uint32 at full width.
constexpr std::size_t end_record_size = 7;

struct Damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void require(bool condition, const char* fault) {
  if (!condition) [[unlikely]]
    throw Damage(fault);
}

Items items_of(const msgpack::object& object) {
  require(object.type == msgpack::type::ARRAY, "a list is missing");
  return {object.via.array.ptr, object.via.array.size};
}

/// Splits bytes into records.
class Records {
public:
  explicit Records(std::string_view bytes) : bytes_(bytes) {}

  bool done() const { return offset_ >= bytes_.size(); }

  /// Valid until the next call.
  Items next() {
    constexpr std::size_t deepest = 8;
    const std::size_t left = bytes_.size() - offset_;
    const auto leave_text_in_place = [](msgpack::type::object_type, std::size_t, void*) { return true; };
    zone_.clear();
    try {
      const Items record = items_of(msgpack::unpack(zone_, bytes_.data(), bytes_.size(), offset_, leave_text_in_place,
                                                    nullptr, {left, left, left, left, left, deepest}));
      require(record.size() >= 2, "a record is empty");
      return record;
    } catch (const msgpack::unpack_error&) {
      throw Damage("a record cannot be read");
    }
  }

private:
  std::string_view bytes_;
  std::size_t offset_ = 0;
  msgpack::zone zone_;
};

/// Turns records into structs.
class Decoder {
public:
  void add_symbol(const msgpack::object& from) { symbols_.emplace_back(text_of(from)); }

  template <class Row>
  void get_fields(Items from, Row& row) const {
    std::size_t i = 0;
    std::apply([&](auto&... field) { ((i < from.size() ? get(from[i++], field) : void()), ...); },
               run_records::fields(row));
  }

  static std::string_view text_of(const msgpack::object& from) {
    require(from.type == msgpack::type::STR, "a text is missing");
    return {from.via.str.ptr, from.via.str.size};
  }

  template <std::integral Integer>
  static Integer integer_of(const msgpack::object& from) {
    using Limits = std::numeric_limits<Integer>;
    require(from.type == msgpack::type::POSITIVE_INTEGER
                ? from.via.u64 <= static_cast<std::uint64_t>(Limits::max())
                : from.type == msgpack::type::NEGATIVE_INTEGER && from.via.i64 >= std::int64_t{Limits::lowest()},
            "a number is out of range");
    return static_cast<Integer>(from.via.i64);
  }

private:
  static void get(const msgpack::object& from, bool& flag) {
    require(from.type == msgpack::type::BOOLEAN, "a flag is missing");
    flag = from.via.boolean;
  }
  template <std::integral Integer>
  static void get(const msgpack::object& from, Integer& number) {
    number = integer_of<Integer>(from);
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  static void get(const msgpack::object& from, Enum& value) {
    value = static_cast<Enum>(integer_of<std::uint8_t>(from));
    require(value <= run_records::last(value), "a state or reason is unknown");
  }
  template <std::floating_point Real>
  static void get(const msgpack::object& from, Real& number) {
    if (from.type == msgpack::type::NIL) {
      number = std::numeric_limits<Real>::infinity();
    } else if (from.type == msgpack::type::FLOAT32 || from.type == msgpack::type::FLOAT64) {
      require(std::abs(from.via.f64) <= std::numeric_limits<Real>::max(), "a number is out of range");
      number = static_cast<Real>(from.via.f64);
    } else if (from.type == msgpack::type::POSITIVE_INTEGER) {
      number = static_cast<Real>(from.via.u64);
    } else {
      number = static_cast<Real>(integer_of<std::int64_t>(from));
    }
  }
  template <class Unit, class Number>
  static void get(const msgpack::object& from, Quantity<Unit, Number>& quantity) {
    get(from, quantity.value);
  }
  static void get(const msgpack::object& from, std::string& text) { text = text_of(from); }
  void get(const msgpack::object& from, Symbol& symbol) const {
    const auto number = integer_of<std::uint32_t>(from);
    require(number < symbols_.size(), "a name is missing");
    symbol = symbols_[number];
  }
  void get(const msgpack::object& from, std::optional<Interval>& interval) const {
    std::vector<Seconds> ends;
    get(from, ends);
    if (ends.size() == 2) interval = Interval{ends[0], ends[1]};
  }
  template <class Item>
  void get(const msgpack::object& from, std::vector<Item>& items) const {
    for (const msgpack::object& item : items_of(from)) get(item, items.emplace_back());
  }

  std::vector<Symbol> symbols_{Symbol()};
};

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
  require(Decoder::integer_of<std::uint32_t>(Records(end).next()[1]) ==
              crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()),
          "its checksum is wrong");
  return body;
}

Run decode(std::string_view body) {
  Run run;
  Decoder decoder;
  Records records(body);
  records.next();
  while (!records.done()) {
    const Items record = records.next();
    const Kind kind{Decoder::integer_of<std::uint8_t>(record[0])};
    if (kind == Kind::Symbol) decoder.add_symbol(record[1]);
    if (kind == Kind::Run) decoder.get_fields(record.subspan(1), run);
    run_records::for_each_table(run, [&](Kind table, auto& rows) {
      if (table == kind) decoder.get_fields(record.subspan(1), rows.emplace_back());
    });
  }
  return run;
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
    require(attempt.submit != never, "a job has no submit time");
  }
  for (const Wait& wait : history.waits) check(wait.attempt, wait.blocker);
  for (const PrioritySample& sample : history.priorities) check(sample.attempt);
  for (const Stint& stint : history.stints) check(stint.attempt);
  for (const ProgramRecord& program : history.programs) check(program.attempt);
  for (const Interruption& interruption : history.interruptions) check(interruption.attempt, interruption.by);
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
  if (const int format = Decoder::integer_of<int>(Records(stream).next()[1]); format > run_format) {
    throw InputError(where, fmt::format("this run has format {} and this twinrack reads up to format {}; open it with "
                                        "a later release",
                                        format, run_format));
  }
  Run run = decode(checked_body(stream));
  std::vector<std::string> notes_given_already;
  run.cluster = build_cluster(parse_yaml(run.platform_yaml, where.file), notes_given_already);
  require(run.end != never, "it has no end");
  check_job_indices(run.history);
  check_node_indices(run.history, run.cluster);
  return run;
} catch (const Damage& damage) {
  throw InputError(where, fmt::format("this run is damaged: {}. Run its scene again", damage.what()));
}

}  // namespace twinrack
