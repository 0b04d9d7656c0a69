#include "model/formats/calibration/osu.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/calibration/trial.hpp"

namespace twinrack {
namespace {

/// Enough for a median, and few enough to compare in pairs.
constexpr std::size_t most_osu_runs = 1'000;

bool mentions(std::string_view text, std::string_view word) { return text.find(word) != std::string_view::npos; }

/// OSU prints two decimals, so a mark before exactly three digits groups thousands unless it is a lone point.
std::optional<double> osu_number(std::string_view cell) {
  std::string text = fmt::to_string(fmt::join(split(cell, " \u00a0\u202f"), ""));
  const std::size_t comma = text.rfind(',');
  const bool is_decimal = comma != std::string::npos && text.find('.', comma) == std::string::npos &&
                          (text.size() - comma != 4 || text.starts_with("0,"));
  if (is_decimal || std::ranges::count(text, '.') > 1) std::erase(text, '.');
  if (is_decimal) text[text.rfind(',')] = '.';
  std::erase(text, ',');
  return to_number<double>(text);
}

/// A size is whole, so there even a lone point groups thousands.
std::optional<double> osu_size(std::string_view cell) {
  std::string text(cell);
  if (text.size() > 4 && text[text.size() - 4] == '.' && !text.ends_with(".000")) std::erase(text, '.');
  return osu_number(text);
}

std::vector<std::string_view> osu_cells(std::string_view line) {
  const bool has_blanks = line.find_first_of(" \t") != std::string_view::npos;
  const bool by_commas = !mentions(line, "\"") && (!has_blanks || mentions(line, ", "));
  std::vector<std::string_view> cells = split(line, mentions(line, ";") ? ";\"" : by_commas ? ", \t|" : " \t|\"");
  for (std::string_view& cell : cells) {
    while (cell.starts_with(',')) cell.remove_prefix(1);
    while (cell.ends_with(',')) cell.remove_suffix(1);
  }
  std::erase(cells, std::string_view());
  // srun --label and mpirun --tag-output put the rank first.
  if (!cells.empty() && cells[0].ends_with(':') && cells[0].find_first_of("0123456789[") == 0)
    cells.erase(cells.begin());
  return cells;
}

class OsuReader {
public:
  OsuReader(const TextFile& file, OsuTest test)
      : file_(file), is_latency_(test == OsuTest::Latency), program_(is_latency_ ? "osu_latency" : "osu_bw") {}

  Curve read() && {
    for_each_line(file_.text, [this](std::string_view line, int number) {
      const std::vector<std::string_view> cells = osu_cells(trimmed(line));
      if (cells.empty()) return;
      if (const std::optional<double> size = osu_size(cells[0])) return read_row(*size, cells, number);
      read_heading(lowered(line), number);
    });
    if (values_.size() < 2) {
      throw InputError(
          file_.at(other_line_),
          fmt::format("{}; give what {} printed, with a line for each message size",
                      other_line_ > 0 ? "this is another benchmark's table" : "there is no table", program_));
    }
    Curve curve;
    for (const auto& [size, values] : values_)
      curve.push_back(
          {Bytes{size}, median_of(values), values.size() > 1 ? std::optional(spread_of(values)) : std::nullopt});
    if (!has_heading_) check_shape(curve);
    return curve;
  }

private:
  void read_heading(const std::string& line, int number) {
    const bool is_title = mentions(line, "osu mpi");
    const bool names_figure = mentions(line, "latency") || mentions(line, "bandwidth") || mentions(line, "mb/s");
    if (!is_title && !(mentions(line, "size") && names_figure)) return;
    if (is_title) {
      const std::vector<std::string_view> words = split(std::string_view(line).substr(line.find("osu mpi")), " \t");
      other_title_ = words.size() < 3 || !words[2].starts_with(is_latency_ ? "latency" : "bandwidth");
    }
    wanted_ = !other_title_ && mentions(line, "latency") == is_latency_;
    if (!wanted_ && other_line_ == 0) other_line_ = number;
    // Numbers before the first heading were some other program's.
    if (!has_heading_) values_.clear();
    has_heading_ = true;
    previous_ = {};
    if (is_latency_) scale_ = mentions(line, "(ms)") ? 1e-3 : mentions(line, "(ns)") ? 1e-9 : 1e-6;
    if (!is_latency_) scale_ = mentions(line, "(gb/s)") ? 1e9 : 1e6;
  }

  void read_row(double size, const std::vector<std::string_view>& cells, int number) {
    if (!wanted_) return;
    const std::optional<double> value = cells.size() > 1 ? osu_number(cells[1]) : std::nullopt;
    // Other output may start with a number, but hardly with the next size of the table.
    const bool is_next = previous_.size == Bytes{} ? has_heading_ && size <= 1 : size == 2 * previous_.size.value;
    if (!value && !is_next) return;
    if (!value || *value < 0 || *value > 1e7 || size < 0 || size > 1e12 || size != std::floor(size)) {
      throw InputError(file_.at(number),
                       fmt::format("this line should hold a size in bytes and {}; correct or remove it",
                                   is_latency_ ? "microseconds" : "MB/s"));
    }
    // A slow link's smallest messages round to 0.00 MB/s.
    if (*value == 0) return;
    if (is_latency_ && Bytes{size} > std::max(previous_.size, large_message) && *value < previous_.value / 3) {
      throw InputError(file_.at(number),
                       "this message is larger than the one before and takes a fraction of its time; "
                       "if the line was cut short, remove it");
    }
    previous_ = {Bytes{size}, *value};
    if (values_[size].size() < most_osu_runs) values_[size].push_back(*value * scale_);
  }

  /// Among the smallest messages the time stays level, so the rate grows with the size.
  void check_shape(const Curve& curve) const {
    const std::size_t first = curve.front().size == Bytes{} ? 1 : 0;
    if (first + 1 >= curve.size() || curve[first + 1].size > Bytes{16}) return;
    if ((curve[first + 1].value < 1.5 * curve[first].value) == is_latency_) return;
    throw InputError(file_.at(), fmt::format("these look like {}; give what {} printed, with its heading",
                                             is_latency_ ? "bandwidths" : "latencies", program_));
  }

  const TextFile& file_;
  bool is_latency_;
  std::string_view program_;
  double scale_ = is_latency_ ? 1e-6 : 1e6;
  bool has_heading_ = false, other_title_ = false, wanted_ = true;
  int other_line_ = 0;
  CurvePoint previous_;  ///< As printed.
  std::map<double, std::vector<double>> values_;
};

}  // namespace

Curve read_osu(const TextFile& file, OsuTest test) { return OsuReader(file, test).read(); }

}  // namespace twinrack
