#include "model/formats/logs/log_lines.hpp"

#include <utility>

#include <fmt/core.h>

#include "model/formats/text_stream.hpp"

namespace twinrack {

LogLines::LogLines(const TextFile& file, Lines start)
    : at_hand(start), file_(file), unread_(start.rest), bytes_read_(file.text.size()), is_last_part_(!file.rest) {
  if (!is_last_part_) at_hand.rest = unread_.substr(0, unread_.rfind('\n') + 1);
}

void LogLines::read_on() {
  constexpr int most_lines = 2'000'000'000;
  constexpr std::size_t longest_line_mb = 32;
  if (at_hand.number > most_lines) throw InputError(file_.at(), "has over two billion lines; split it");
  buffer_.assign(at_hand.rest.data(), unread_.data() + unread_.size() - at_hand.rest.data());
  std::size_t whole_lines = at_hand.rest.size();
  while (!file_.rest->done() && whole_lines < 4 * lookahead) {
    const std::size_t before = buffer_.size();
    file_.rest->append_to(buffer_);
    bytes_read_ += buffer_.size() - before;
    if (const std::size_t end = std::string_view(buffer_).substr(before).rfind('\n'); end != std::string_view::npos)
      whole_lines = before + end + 1;
    if (buffer_.size() - whole_lines > longest_line_mb << 20U)
      throw InputError(file_.at(),
                       fmt::format("has a line over the limit of {} MB; check that it is a job log", longest_line_mb));
  }
  is_last_part_ = file_.rest->done();
  unread_ = buffer_;
  at_hand.rest = is_last_part_ ? unread_ : unread_.substr(0, whole_lines);
}

std::string_view LogLines::take_part() {
  at_hand.rest = {};
  if (!unread_.empty()) return std::exchange(unread_, {});
  for (buffer_.clear(); buffer_.empty() && file_.rest && !file_.rest->done();) file_.rest->append_to(buffer_);
  bytes_read_ += buffer_.size();
  return buffer_;
}

double LogLines::share_read() const {
  const double of_text = 1 - static_cast<double>(at_hand.rest.size()) / static_cast<double>(bytes_read_ + 1);
  return of_text * (file_.rest ? file_.rest->share_read() : 1);
}

}  // namespace twinrack
