#include "app/gui/jobs/jobs_model.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "app/gui/core/canvas.hpp"
#include "app/gui/core/descriptions.hpp"
#include "model/base/hostlist.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {
namespace {

struct ColumnInfo {
  const char* title;
  double width;
  bool is_number = false;
  Symbol Attempt::*symbol = nullptr;
};

constexpr std::array<ColumnInfo, JobsModel::ColumnCount> column_infos{{{"Job", 5.2},
                                                                       {"Name", 7.5, false, &Attempt::name},
                                                                       {"User", 5.2, false, &Attempt::user},
                                                                       {"Account", 6.4, false, &Attempt::account},
                                                                       {"Partition", 6, false, &Attempt::partition},
                                                                       {"Now", 6.2},
                                                                       {"Submitted", 7.4},
                                                                       {"Wait", 6.6, true},
                                                                       {"Runtime", 6.6, true},
                                                                       {"CPUs", 4.2, true},
                                                                       {"GPUs", 4.2, true},
                                                                       {"Memory", 5.6, true},
                                                                       {"Used", 4.2, true},
                                                                       {"Outcome", 8.6}}};

std::string_view state_now(const Playback& playback, AttemptId id, Seconds now) {
  const std::optional<JobState> state = playback.state_at(id, now);
  if (!state) return "";
  const bool is_live = state == JobState::Pending || state == JobState::Running || state == JobState::Suspended;
  return is_live ? to_string(*state) : "over";
}

std::string cell_text(const RunData& data, AttemptId id, int column, Seconds now) {
  const Attempt& job = data.playback.attempt(id);
  const Interval span = data.playback.span();
  switch (column) {
    case JobsModel::Id: return to_string(job.id) + (job.number > 1 ? fmt::format(" ({})", job.number) : "");
    case JobsModel::Now: return std::string(state_now(data.playback, id, now));
    case JobsModel::Submitted:
      return data.run().calendar.format(job.submit, span.to - span.from > week * 26 ? "%F" : "%d %b %H:%M");
    case JobsModel::Wait: return job.started() ? format_duration(job.start - job.submit) : "";
    case JobsModel::Runtime: return job.started() && job.end != never ? format_duration(job.end - job.start) : "";
    case JobsModel::Cpus: return grouped(job.tres.cpus);
    case JobsModel::Gpus: return job.tres.gpus > 0 ? grouped(job.tres.gpus) : "";
    case JobsModel::Memory: return job.tres.memory.value > 0 ? format_memory(job.tres.memory) : "";
    case JobsModel::Used:
      return data.use.is_known(id) ? fmt::format("{:.0f}%", 100 * data.use.efficiency(id).value_or(0)) : "";
    case JobsModel::Outcome: return std::string(to_string(job.state));
    default: return (job.*column_infos.at(column).symbol).str();
  }
}

/// An empty cell sorts below all others.
double sort_key(const RunData& data, AttemptId id, int column, Seconds now) {
  const Attempt& job = data.playback.attempt(id);
  switch (column) {
    case JobsModel::Id: return static_cast<double>(job.id.number);
    case JobsModel::Now: return static_cast<double>(data.playback.state_at(id, now).value_or(JobState::Rejected));
    case JobsModel::Wait: return job.started() ? (job.start - job.submit).value : -1;
    case JobsModel::Runtime: return job.started() && job.end != never ? (job.end - job.start).value : -1;
    case JobsModel::Cpus: return static_cast<double>(job.tres.cpus);
    case JobsModel::Gpus: return static_cast<double>(job.tres.gpus);
    case JobsModel::Memory: return static_cast<double>(job.tres.memory.value);
    case JobsModel::Used: return data.use.efficiency(id).value_or(-1);
    case JobsModel::Outcome: return static_cast<double>(job.state);
    default: return job.submit.value;
  }
}

/// Each name's place in their order, in which job10 comes after job9.
std::unordered_map<Symbol, double> ranks_of(const History& history, Symbol Attempt::*symbol) {
  std::unordered_map<Symbol, double> ranks;
  std::vector<std::pair<std::string, Symbol>> names;
  for (const Attempt& job : history.attempts) {
    if (ranks.try_emplace(job.*symbol).second) names.emplace_back(lowered((job.*symbol).str()), job.*symbol);
  }
  std::ranges::stable_sort(names, [](const auto& a, const auto& b) { return node_name_less(a.first, b.first); });
  for (std::size_t rank = 0; rank < names.size(); ++rank) ranks[names[rank].second] = static_cast<double>(rank);
  return ranks;
}

void keep_those_with(std::vector<AttemptId>& rows, const History& history, const std::string& word) {
  const auto holds = [&](std::string_view text) { return lowered(text).find(word) != std::string::npos; };
  const bool may_be_id = word.find_first_not_of("0123456789_+") == std::string::npos;
  std::array<bool, job_state_count> states{};
  for (int state = 0; state < job_state_count; ++state)
    states.at(state) = holds(to_string(static_cast<JobState>(state)));
  std::unordered_map<Symbol, bool> known;
  const auto symbol_holds = [&](Symbol symbol) {
    const auto [entry, is_new] = known.try_emplace(symbol);
    return entry->second = is_new ? holds(symbol.str()) : entry->second;
  };
  std::erase_if(rows, [&](AttemptId id) {
    const Attempt& job = history.attempts[id];
    return !states.at(static_cast<int>(job.state)) && !(may_be_id && to_string(job.id).starts_with(word)) &&
           std::ranges::none_of(std::array{job.name, job.user, job.account, job.partition, job.qos, job.reason},
                                symbol_holds);
  });
}

}  // namespace

JobsModel::JobsModel(ViewState& state) : state_(state) {}

double JobsModel::width_of(int column) {
  const auto add = [](double sum, const ColumnInfo& info) { return sum + info.width; };
  return column_infos.at(column).width / std::accumulate(column_infos.begin(), column_infos.end(), 0.0, add);
}

std::vector<AttemptId> JobsModel::rows_for(const RunData& data, const Query& query) {
  const History& history = data.run().history;
  std::vector<AttemptId> rows(query.scope == Scope::All ? history.attempts.size() : 0);
  std::iota(rows.begin(), rows.end(), 0);
  if (query.scope == Scope::Pending) rows = data.playback.pending_during(query.now, query.now);
  if (query.scope == Scope::Running) rows = data.playback.allocated_at(query.now);
  for (const std::string& word : query.words) keep_those_with(rows, history, word);

  const auto symbol = column_infos.at(query.column).symbol;
  const auto ranks = symbol != nullptr ? ranks_of(history, symbol) : std::unordered_map<Symbol, double>();
  std::vector<std::pair<double, AttemptId>> keyed;
  keyed.reserve(rows.size());
  for (const AttemptId id : rows) {
    const double key =
        symbol != nullptr ? ranks.at(history.attempts[id].*symbol) : sort_key(data, id, query.column, query.now);
    keyed.emplace_back(query.descending ? -key : key, id);
  }
  std::sort(keyed.begin(), keyed.end());
  std::ranges::transform(keyed, rows.begin(), &std::pair<double, AttemptId>::second);
  return rows;
}

void JobsModel::filter(const QString& words, Scope scope) {
  const std::string text = lowered(words.toStdString());
  const std::vector<std::string_view> parts = split(text, " ");
  query_.words.assign(parts.begin(), parts.end());
  query_.scope = scope;
  query_changed_ = true;
  refresh();
}

void JobsModel::sort(int column, Qt::SortOrder order) {
  query_.column = std::clamp<int>(column, 0, ColumnCount - 1);
  query_.descending = order == Qt::DescendingOrder;
  query_changed_ = true;
  refresh();
}

void JobsModel::refresh() {
  if (!state_.run()) return;
  const bool has_moved = std::exchange(query_.now, state_.now()) != state_.now();
  if (!std::exchange(query_changed_, false) && run_ == state_.run() && (!has_moved || query_.scope == Scope::All))
    return;
  task_.start([run = state_.run(), query = query_] { return std::pair(run, rows_for(*run, query)); },
              [this](std::pair<SharedRun, std::vector<AttemptId>> found) {
                if (found.first == run_ && found.second == rows_) return;
                beginResetModel();
                run_ = std::move(found.first);
                rows_ = std::move(found.second);
                endResetModel();
              });
}

int JobsModel::row_of(AttemptId attempt) const {
  const auto found = std::ranges::find(rows_, attempt);
  return found == rows_.end() || run_ != state_.run() ? -1 : static_cast<int>(found - rows_.begin());
}

QVariant JobsModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  if (role == Qt::TextAlignmentRole) return headerData(index.column(), Qt::Horizontal, role);
  return role == Qt::DisplayRole ? QVariant(to_qt(cell_text(*run_, rows_[index.row()], index.column(), state_.now())))
                                 : QVariant();
}

QVariant JobsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount) return {};
  if (role == Qt::TextAlignmentRole)
    return static_cast<int>(Qt::AlignVCenter | (column_infos.at(section).is_number ? Qt::AlignRight : Qt::AlignLeft));
  if (role == Qt::ToolTipRole && section == Used) return "The core time that the job used, of what it held";
  return role == Qt::DisplayRole ? QVariant(column_infos.at(section).title) : QVariant();
}

}  // namespace twinrack::gui
