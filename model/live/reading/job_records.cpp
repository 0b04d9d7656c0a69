// A record is "JobId=... JobName=NAME", some lines from "UserId=" on that hold no free text and end with "SubmitTime=",
// and the rest. The name, and paths and comments in the rest, may hold anything. So records are found by their marked
// SubmitTime, and read backwards from there.
#include "model/live/reading/job_records.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "model/base/text.hpp"
#include "model/formats/text_file.hpp"

namespace twinrack::live {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

void read_lines(std::string_view lines, ListedJob& listed) {
  bool in_free_text = false;
  for_each_line(lines, [&](std::string_view line, int /*number*/) {
    if (!line.starts_with("   ")) return;
    const std::string_view pairs = trimmed(line);
    const std::string_view key = pairs.substr(0, pairs.find('='));
    in_free_text |= key == "Command";
    if (in_free_text) {
      if (key.starts_with("TresPer") || key.ends_with("PerTres") ||
          is_one_of(key, "NtasksPerTRES GresEnforceBind KillOInInvalidDependent SpreadJob"))
        listed.job.add_words(pairs);
    } else if (key == "Nodes") {
      if (listed.job["MinCPUsNode"].empty()) listed.nodes.emplace_back().add_words(pairs);
    } else if (key == "Reservation") {
      listed.job.add(key, pairs.substr(pairs.find('=') + 1));
    } else {
      listed.job.add_words(pairs);
    }
  });
}

/// From "JobId=" up to the line with the user.
void read_heading(std::string_view heading, Record& job) {
  const std::size_t name = heading.find("Name=");
  if (name == nowhere) return;
  job.add_words(heading.substr(0, name));
  const std::string_view rest = heading.substr(name + std::string_view("Name=").size());
  const bool has_parts = job.count("HetJobId") + job.count("PackJobId") > 0;
  job.add("JobName", rest.substr(0, has_parts ? rest.rfind("\n   ") : nowhere));
}

class JobSplitter {
public:
  JobSplitter(std::string_view text, std::string_view mark, const std::function<std::string()>& list_ids)
      : text_(text), mark_(text.find(mark) == nowhere ? "" : mark), list_ids_(list_ids) {}

  std::vector<ListedJob> split() {
    std::vector<ListedJob> jobs;
    std::size_t lines = 0;  // Where those of the last job begin,
    std::size_t known = 0;  // and up to where they are surely its own.
    for (std::size_t submit = 0; (submit = text_.find(" SubmitTime=", submit + 1)) != nowhere;) {
      const std::string_view pair = text_.substr(submit, text_.find_first_of(" \n", submit + 1) - submit);
      if (!pair.ends_with(mark_)) continue;
      const std::size_t from = std::exchange(known, submit + pair.size());
      const std::size_t user = text_.substr(from, submit - from).rfind("\n   UserId=");
      const std::size_t heading =
          user == nowhere ? nowhere
                          : heading_in(text_.substr(from, user), text_.substr(from + user, known - from - user));
      if (!jobs.empty())
        read_lines(text_.substr(lines, from + (heading == nowhere ? 0 : heading) - lines), jobs.back());
      jobs.emplace_back();
      lines = heading == nowhere ? known : from + user;
      if (heading != nowhere) read_heading(text_.substr(from + heading, user - heading), jobs.back().job);
    }
    if (!jobs.empty()) read_lines(text_.substr(lines), jobs.back());
    return jobs;
  }

private:
  /// Where the job whose real lines are `lines` begins in `text`. Its name, or the comment of the job before it, may
  /// hold further headings.
  std::size_t heading_in(std::string_view text, std::string_view lines) {
    std::vector<std::size_t> headings;
    for (std::size_t at = 0; (at = text.find("JobId=", at)) != nowhere; ++at) {
      if (at == 0 || text[at - 1] == '\n') headings.push_back(at);
    }
    if (headings.size() < 2 || !list_ids_) return headings.empty() ? nowhere : headings.front();
    ListedJob real;
    read_lines(lines, real);
    const std::string_view user = real.job["UserId"];
    const std::string_view uid = user.substr(user.rfind('(') + 1, user.size() - user.rfind('(') - 2);
    if (!owners_) read_owners();
    if (owners_->empty()) return headings.front();
    const auto is_real = [&](std::size_t at) {
      const std::string_view id = text.substr(at, text.find(' ', at) - at).substr(std::string_view("JobId=").size());
      const auto owner = owners_->find(id);
      return owner != owners_->end() && owner->second == std::pair(std::string(uid), real.job.moment("SubmitTime"));
    };
    const auto found = std::ranges::find_if(headings, is_real);
    return found == headings.end() ? nowhere : *found;
  }

  void read_owners() {
    owners_.emplace();
    for_each_line(list_ids_(), [&](std::string_view line, int /*number*/) {
      if (const std::vector<std::string_view> cells = twinrack::split(line, ","); cells.size() == 3)
        (*owners_)[std::string(cells[0])] = {std::string(cells[1]), parse_moment(cells[2])};
    });
  }

  std::string_view text_, mark_;
  const std::function<std::string()>& list_ids_;
  /// By job id: its user's number, and when it was submitted.
  std::optional<std::map<std::string, std::pair<std::string, Seconds>, std::less<>>> owners_;
};

}  // namespace

std::vector<ListedJob> listed_jobs(std::string_view text, std::string_view mark,
                                   const std::function<std::string()>& list_ids) {
  return JobSplitter(text, mark, list_ids).split();
}

}  // namespace twinrack::live
