#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/base/units.hpp"

/// Quantities as twinrack's own files and messages spell them. A parser gives nothing for text it cannot read, for a
/// negative amount, and for a bare number other than 0, whose unit would be a guess.
namespace twinrack {

/// "90s", "1.5 h", "2d", "1h30min", "1.2us", "1w", and the clock forms "1-12:00:00" and "02:30:00".
std::optional<Seconds> parse_duration(std::string_view text);
/// "512GB", "512G" and "512GiB" are all 524,288: memory is sold, and counted by Slurm, in powers of two.
std::optional<Mebibytes> parse_memory(std::string_view text);
/// Storage and traffic: "218TB" is decimal and "4GiB" binary.
std::optional<Bytes> parse_bytes(std::string_view text);
/// "100Gbps", "100Gb/s" or "1.5GB/s".
std::optional<BytesPerSecond> parse_bandwidth(std::string_view text);
/// "44.8GFlops" or "9.7TFLOP/s".
std::optional<FlopsPerSecond> parse_speed(std::string_view text);
/// "200W" or "1.5kW".
std::optional<Watts> parse_power(std::string_view text);
/// "3TFlop" or "2.5 PFLOP".
std::optional<Flops> parse_flops(std::string_view text);

/// For people, to the two largest units: "45 s", "3 min 20 s", "2 h 5 min", "3 d 4 h".
std::string format_duration(Seconds duration);
/// For people: "500 MB", "62.5 GB", "2 TB".
std::string format_memory(Mebibytes memory);
/// For people, to three digits with a decimal prefix: "12.3 GB/s", "120 kJ", "1.2 µs".
std::string format_amount(double amount, std::string_view unit);

}  // namespace twinrack
