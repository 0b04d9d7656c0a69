#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string_view>

#include <boost/endian/conversion.hpp>
#include <msgpack/null_visitor.hpp>
#include <msgpack/unpack.hpp>

namespace twinrack::run_records {

struct Damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool condition, const char* fault) {
  if (!condition) [[unlikely]]
    throw Damage(fault);
}

/// Takes MessagePack values of the types that the caller expects, and throws Damage for any other. The library's parser
/// allocates for each record and looks at each value twice, which was half of the time to open a run.
class Cursor {
public:
  explicit Cursor(std::string_view bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  std::size_t left() const { return end_ - next_; }

  /// Gives the number of its items, which follow.
  std::uint32_t list() {
    const auto head = take<std::uint8_t>();
    if ((head & 0xf0) == 0x90) return head & 0x0f;
    require(head == 0xdc || head == 0xdd, "a list is missing");
    return head == 0xdc ? take<std::uint16_t>() : take<std::uint32_t>();
  }

  std::string_view text() {
    const auto head = take<std::uint8_t>();
    require((head & 0xe0) == 0xa0 || (head >= 0xd9 && head <= 0xdb), "a text is missing");
    const std::size_t size = head == 0xd9   ? take<std::uint8_t>()
                             : head == 0xda ? take<std::uint16_t>()
                             : head == 0xdb ? take<std::uint32_t>()
                                            : head & 0x1fU;
    return {pass(size), size};
  }

  bool flag() {
    const auto head = take<std::uint8_t>();
    require(head == 0xc2 || head == 0xc3, "a flag is missing");
    return head == 0xc3;
  }

  /// One from 2^63 up wraps round, and comes back by a cast.
  std::int64_t integer() { return integer_after(take<std::uint8_t>()); }

  /// Nil is infinity.
  double real() {
    const auto head = take<std::uint8_t>();
    if (head == 0xc0) return std::numeric_limits<double>::infinity();
    if (head != 0xca && head != 0xcb) return static_cast<double>(integer_after(head));
    const double number =
        head == 0xca ? std::bit_cast<float>(take<std::uint32_t>()) : std::bit_cast<double>(take<std::uint64_t>());
    require(std::abs(number) <= std::numeric_limits<float>::max(), "a number is out of range");
    return number;
  }

  /// Passes over a value of any type.
  [[gnu::noinline]] void skip() {
    std::size_t size = 0;
    msgpack::null_visitor nobody;
    require(msgpack::parse(next_, left(), size, nobody), "a record cannot be read");
    pass(size);
  }

private:
  std::int64_t integer_after(std::uint8_t head) {
    if (head < 0x80 || head >= 0xe0) return static_cast<std::int8_t>(head);
    switch (head) {
      case 0xcc: return take<std::uint8_t>();
      case 0xcd: return take<std::uint16_t>();
      case 0xce: return take<std::uint32_t>();
      case 0xd0: return take<std::int8_t>();
      case 0xd1: return take<std::int16_t>();
      case 0xd2: return take<std::int32_t>();
      default: require(head == 0xcf || head == 0xd3, "a number is missing"); return take<std::int64_t>();
    }
  }

  const char* pass(std::size_t size) {
    require(size <= left(), "a record is cut short");
    return (next_ += size) - size;
  }

  template <class Integer>
  Integer take() {
    return boost::endian::endian_load<Integer, sizeof(Integer), boost::endian::order::big>(
        reinterpret_cast<const unsigned char*>(pass(sizeof(Integer))));
  }

  const char *next_, *end_;
};

}  // namespace twinrack::run_records
