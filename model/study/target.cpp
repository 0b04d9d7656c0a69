#include "model/study/target.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/analysis/statistics.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::study {
namespace {

class Sentence {
public:
  explicit Sentence(std::string_view text) : words_(split(text, " \t")) {}

  /// Moves past the next word if it is one of these.
  bool take(std::string_view choices) {
    if (next_ == words_.size() || !is_one_of(words_[next_], choices)) return false;
    ++next_;
    return true;
  }
  std::string_view word() { return next_ < words_.size() ? words_[next_++] : ""; }
  std::string rest() const { return fmt::to_string(fmt::join(std::span(words_).subspan(next_), " ")); }

private:
  std::vector<std::string_view> words_;
  std::size_t next_ = 0;
};

/// "[all] [GPU|CPU] jobs", or "jobs in partition P", "of account A" or "of user U".
bool read_whose(Sentence& sentence, Target& target) {
  using enum Target::Jobs;
  sentence.take("all the");
  if (sentence.take("gpu")) {
    target.jobs = Gpu;
  } else if (sentence.take("cpu")) {
    target.jobs = Cpu;
  }
  if (!sentence.take("jobs")) return false;
  if (target.jobs != All || !sentence.take("in of from")) return true;
  for (const auto& [word, jobs] : {std::pair{"partition", Partition}, {"account", Account}, {"user", User}}) {
    if (!sentence.take(word)) continue;
    target.jobs = jobs;
    target.owner = sentence.word();
    return true;
  }
  return false;
}

bool read_mean(Sentence& sentence, Target& target) {
  target.until_end = sentence.take("turnaround");
  if (!target.until_end && !sentence.take("wait")) return false;
  if (sentence.take("of for") && !read_whose(sentence, target)) return false;
  sentence.take("is");
  return sentence.take("under below within < <=");
}

bool read_share(Sentence& sentence, Target& target) {
  std::string_view number = sentence.word();
  if (number.ends_with('%')) {
    number.remove_suffix(1);
  } else if (!sentence.take("% percent")) {
    return false;
  }
  const double percent = to_number<double>(number).value_or(0);
  if (percent <= 0 || percent > 100 || !sentence.take("of") || !read_whose(sentence, target)) return false;
  target.share = percent / 100;
  target.until_end = sentence.take("finish end");
  return (target.until_end || sentence.take("start")) && sentence.take("within");
}

bool is_meant(const Target& target, const Attempt& job) {
  switch (target.jobs) {
    case Target::Jobs::Gpu: return job.tres.gpus > 0;
    case Target::Jobs::Cpu: return job.tres.gpus == 0;
    case Target::Jobs::Partition: return job.partition.str() == target.owner;
    case Target::Jobs::Account: return job.account.str() == target.owner;
    case Target::Jobs::User: return job.user.str() == target.owner;
    case Target::Jobs::All: break;
  }
  return true;
}

}  // namespace

double Target::shortfall(double figure) const {
  if (!share) return (figure - time.value) / std::max(time, minute).value;
  // A mean of shares that all meet it exactly may not, by a rounding.
  constexpr double rounding = 1e-9;
  return (*share - figure - rounding) / std::max(1 - *share, 0.01);
}

std::optional<Target> parse_target(std::string_view text) {
  text = trimmed(text);
  if (text.ends_with('.')) text.remove_suffix(1);
  Sentence sentence(text);
  Target target{.text = std::string(text)};
  if (!(sentence.take("mean average") ? read_mean(sentence, target) : read_share(sentence, target)))
    return std::nullopt;
  const std::optional<Seconds> time = parse_duration(sentence.rest());
  if (!time) return std::nullopt;
  target.time = *time;
  return target;
}

std::optional<double> measure(const Target& target, const Run& run, std::span<const JobResult> jobs) {
  double count = 0;
  double sum = 0;
  for (const JobResult& job : jobs) {
    const Attempt& first = run.history.attempts[job.first];
    const Attempt& last = run.history.attempts[job.last];
    if (!job.in_period || !is_meant(target, last)) continue;
    const Seconds held = first.eligible == never ? Seconds{} : first.eligible - first.submit;
    const Seconds time = (target.until_end ? job.turnaround : job.wait) - held;
    if (!job.ran() && !(target.share && job.refused)) continue;
    ++count;
    sum += !target.share ? time.value : job.ran() && time <= target.time ? 1 : 0;
  }
  return fraction(sum, count);
}

}  // namespace twinrack::study
