#include <cmath>
#include <cstring>

#include <msgpack/pack.hpp>
#include <zlib.h>

#include "model/base/symbol_numbers.hpp"
#include "model/formats/output_buffer.hpp"
#include "model/formats/run_records.hpp"
#include "model/formats/run_stream.hpp"

namespace twinrack {
namespace {

using run_records::Kind;

/// The most that MessagePack takes for a number, or for the head of a string or an array.
constexpr std::size_t most_for_one_item = 9;

std::size_t most_bytes(const auto& /*number*/) { return most_for_one_item; }
std::size_t most_bytes(const std::string& text) { return most_for_one_item + text.size(); }
std::size_t most_bytes(const std::optional<Interval>& /*interval*/) { return 3 * most_for_one_item; }
template <class Item>
std::size_t most_bytes(const std::vector<Item>& items) {
  std::size_t total = most_for_one_item;
  for (const Item& item : items) total += most_bytes(item);
  return total;
}

/// Packs fields into room that is already there.
class Encoder {
public:
  Encoder(char* room, SymbolNumbers& symbols) : next_(room), symbols_(symbols) {}

  const char* end() const { return next_; }
  msgpack::packer<Encoder> packer() { return {*this}; }
  /// What msgpack::packer calls.
  void write(const char* bytes, std::size_t size) {
    std::memcpy(next_, bytes, size);
    next_ += size;
  }

  void put(bool flag) { flag ? packer().pack_true() : packer().pack_false(); }
  void put(std::uint64_t number) { packer().pack_uint64(number); }
  void put(std::integral auto number) {
    // Most fields are small, and the packer tries the sizes in an order that finds these last.
    if (static_cast<std::uint64_t>(number) < 128) [[likely]] {
      packer().pack_uint8(static_cast<std::uint8_t>(number));
    } else {
      packer().pack_int64(number);
    }
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void put(Enum value) {
    put(static_cast<std::uint8_t>(value));
  }
  /// Most times are whole seconds, which take half the room as integers. Nil is `never`.
  template <std::floating_point Real>
  void put(Real number) {
    if (std::abs(number) < Real{1e15F} && static_cast<Real>(static_cast<std::int64_t>(number)) == number) {
      packer().pack_int64(static_cast<std::int64_t>(number));
    } else if (number == never.value) {
      packer().pack_nil();
    } else if constexpr (std::is_same_v<Real, float>) {
      packer().pack_float(number);
    } else {
      packer().pack_double(number);
    }
  }
  template <class Unit, class Number>
  void put(Quantity<Unit, Number> quantity) {
    put(quantity.value);
  }
  void put(Symbol symbol) { put(symbols_[symbol]); }
  void put(const std::string& text) {
    const auto size = static_cast<std::uint32_t>(text.size());
    packer().pack_str(size).pack_str_body(text.data(), size);
  }
  void put(const std::optional<Interval>& interval) {
    put(interval ? std::vector{interval->from, interval->to} : std::vector<Seconds>{});
  }
  template <class Item>
  void put(const std::vector<Item>& items) {
    packer().pack_array(static_cast<std::uint32_t>(items.size()));
    for (const Item& item : items) put(item);
  }

private:
  char* next_;
  SymbolNumbers& symbols_;
};

class StreamWriter {
public:
  explicit StreamWriter(const Sink& sink)
      : sink_(sink), ahead_([this](std::string_view piece) { send(piece); }), records_([this](std::string_view piece) {
          send_new_symbols();
          send(piece);
        }) {
    put_array(ahead_, std::string(run_records::signature), run_format);
  }

  /// Flattened so that the Encoder's pointer lives in a register.
  template <class Row>
  [[gnu::flatten]] void put_record(Kind kind, const Row& row) {
    std::apply([&](const auto&... field) { put_array(records_, kind, field...); }, run_records::fields(row));
  }

  void finish() {
    records_.flush();
    Encoder encoder(ahead_.begin_row(3 * most_for_one_item), symbols_);
    encoder.packer().pack_array(2).pack_uint8(static_cast<std::uint8_t>(Kind::End)).pack_fix_uint32(checksum_);
    ahead_.end_row(encoder.end());
    ahead_.flush();
  }

private:
  void put_array(OutputBuffer& buffer, const auto&... item) {
    Encoder encoder(buffer.begin_row((most_for_one_item + ... + most_bytes(item))), symbols_);
    encoder.packer().pack_array(sizeof...(item));
    (encoder.put(item), ...);
    buffer.end_row(encoder.end());
  }

  void send_new_symbols() {
    for (; symbols_sent_ < symbols_.symbols().size(); ++symbols_sent_) {
      put_array(ahead_, Kind::Symbol, symbols_.symbols()[symbols_sent_].str());
    }
    ahead_.flush();
  }

  void send(std::string_view piece) {
    checksum_ =
        static_cast<std::uint32_t>(crc32_z(checksum_, reinterpret_cast<const Bytef*>(piece.data()), piece.size()));
    sink_(piece);
  }

  const Sink& sink_;
  OutputBuffer ahead_;  ///< What must go out before the records gathered so far.
  OutputBuffer records_;
  SymbolNumbers symbols_;
  std::size_t symbols_sent_ = 1;
  std::uint32_t checksum_ = 0;
};

}  // namespace

void write_run_stream(const Run& run, const Sink& sink) {
  StreamWriter writer(sink);
  writer.put_record(Kind::Run, run);
  run_records::for_each_table(run, [&](Kind kind, const auto& rows) {
    for (const auto& row : rows) writer.put_record(kind, row);
  });
  writer.finish();
}

}  // namespace twinrack
