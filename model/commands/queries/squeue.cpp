#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/command_values.hpp"
#include "model/commands/queries/job_rows.hpp"

namespace twinrack {
namespace {

constexpr auto squeue_options = std::to_array<OptionSpec>({{"account", 'A'},
                                                           {"all", 'a', Takes::Nothing},
                                                           {"array", 'r', Takes::Nothing},
                                                           {"format", 'o'},
                                                           {"Format", 'O'},
                                                           {"jobs", 'j', Takes::OptionalValue},
                                                           {"long", 'l', Takes::Nothing},
                                                           {"me", 0, Takes::Nothing},
                                                           {"name", 'n'},
                                                           {"nodelist", 'w'},
                                                           {"noheader", 'h', Takes::Nothing},
                                                           {"partition", 'p'},
                                                           {"qos", 'q'},
                                                           {"sort", 'S'},
                                                           {"start", 0, Takes::Nothing},
                                                           {"states", 't'},
                                                           {"user", 'u'}});

/// In the order of %all.
constexpr std::string_view squeue_headers =
    "aACCOUNT bTRES_PER_NODE cMIN_CPUS dMIN_TMP_DISK eEND_TIME fFEATURES gGROUP hOVER_SUBSCRIBE iJOBID jNAME kCOMMENT "
    "lTIME_LIMIT mMIN_MEMORY nREQ_NODES oCOMMAND pPRIORITY qQOS rREASON s tST uUSER vRESERVATION wWCKEY xEXC_NODES "
    "yNICE "
    "zS:C:T AJOBID BEXEC_HOST CCPUS DNODES EDEPENDENCY FARRAY_JOB_ID GGROUP HSOCKETS_PER_NODE ICORES_PER_SOCKET "
    "JTHREADS_PER_CORE KARRAY_TASK_ID LTIME_LEFT MTIME NNODELIST OCONTIGUOUS PPARTITION QPRIORITY RNODELIST(REASON) "
    "SSTART_TIME TSTATE UUID VSUBMIT_TIME WLICENSES XCORE_SPEC YSCHEDNODES ZWORK_DIR";

/// The fields of -O by their letters. A digit stands for one that -o lacks.
constexpr std::string_view squeue_names =
    "aAccount btres-per-node bGres cMinCpus dMinTmpDisk eEndTime fFeature gGroupName hOverSubscribe iJobArrayID jName "
    "kComment lTimeLimit mMinMemory nReqNodes oCommand pPriority qQOS rReason tStateCompact uUserName vReservation "
    "wWCKey yNice zsct AJobID BBatchHost CNumCPUs DNumNodes EDependency FArrayJobID GGroupID HSockets ICores JThreads "
    "KArrayTaskID LTimeLeft MTimeUsed NNodeList OContiguous PPartition QPriorityLong RReasonList SStartTime TState "
    "UUserID VSubmitTime WLicenses XCoreSpec YSchedNodes ZWorkDir 1tres 1tres-alloc 2NumTasks 3cpus-per-task "
    "4PendingTime 5EligibleTime";
constexpr std::string_view further_headers = "1TRES_ALLOC 2TASKS 3CPUS_PER_TASK 4PENDING_TIME 5ELIGIBLE_TIME";

Seconds shown_start(const JobRecord& job) { return job.started() ? job.start : job.expected_start; }

std::string squeue_cell(char letter, const JobRow& row, const Query& query) {
  const JobRecord& job = *row.job;
  const auto moment = [&](Seconds at) { return at == never ? "N/A" : query.calendar.format(at); };
  const auto number = [](auto value) { return fmt::to_string(value); };
  switch (letter) {
    case 'a': return or_null(job.account.str());
    case 'b': return job.asked.gpus_per_node > 0 ? gpus_on_a_node(job) : "N/A";
    case 'c': return number(least_cpus_on_a_node(job));
    case 'd': return "0";
    case 'e': return moment(expected_end(job, query.state.now));
    case 'f': return or_null(job.asked.constraint.str());
    case 'g':
    case 'u': return job.user.str();
    case 'h': return std::string(sharing_word(job));
    case 'i': return row.id();
    case 'j': return job.name.str();
    case 'k': return or_null(job.comment.str());
    case 'l': return short_duration(job.time_limit);
    case 'm': return slurm_memory(least_memory(job, query.cluster).first);
    case 'n': return job.asked.required_nodes.str();
    case 'o': return path_in_home(job, job.script);
    case 'p': return fmt::format("{:.14f}", job.priority / 4'294'967'295.0);
    case 'q': return job.qos.str();
    case 'r': return described_reason(job, query);
    case 's': return "";
    case 't': return std::string(short_state(job.state));
    case 'v': return or_null(job.reservation.str());
    case 'x': return job.asked.excluded_nodes.str();
    case 'y': return number(job.nice);
    case 'z': return "*:*:*";
    case 'A':
    case 'F': return number(job.id.number);
    case 'B': return job.shares.empty() ? "n/a" : query.cluster.nodes[job.shares.front().first_node].name;
    case 'C': return number(shown_tres(job, query.cluster).cpus);
    case 'D': return number(job.tres.nodes);
    case 'E': return dependency_of(job, query.state);
    case 'G':
    case 'U': return number(uid_of(job.user, query));
    case 'H':
    case 'I':
    case 'J': return "*";
    case 'K': return job.id.is_array_task() ? row.task_list() : "N/A";
    case 'L': return short_duration(std::max(job.time_limit - Seconds{std::floor(job.elapsed.value)}, {}));
    case 'M': return short_duration(job.elapsed);
    case 'N': return job.nodes.str();
    case 'O': return job.asked.contiguous ? "1" : "0";
    case 'P': return job.partition.str();
    case 'Q': return fmt::format("{:.0f}", job.priority);
    case 'R':
      return job.state == JobState::Pending || reason_of(job) != "None" ? '(' + described_reason(job, query) + ')'
                                                                        : job.nodes.str();
    case 'S': return moment(shown_start(job));
    case 'T': return std::string(to_string(job.state));
    case 'V': return moment(job.submit);
    case 'X': return "N/A";
    case 'Y': return or_null(job.expected_nodes.str());
    case 'Z': return "/home/" + job.user.str();
    case '1': return controller_tres(shown_tres(job, query.cluster));
    case '2': return number(tasks_of(job));
    case '3': return number(std::max(1, job.asked.cpus_per_task));
    case '4': return number(std::floor((std::min({job.start, job.end, query.state.now}) - job.submit).value));
    case '5': return moment(job.eligible);
    default: return "(null)";
  }
}

void sort_queue(std::vector<JobRow>& rows, std::string_view order, const Query& query) {
  const auto key = [&](char letter, const JobRow& row) -> std::pair<double, std::string> {
    switch (letter) {
      case 'i': return {static_cast<double>(row->id.number), ""};
      case 'l': return {row->time_limit.value, ""};
      case 'M': return {row->elapsed.value, ""};
      case 'S': return {shown_start(*row.job).value, ""};
      default:
        const std::string text = squeue_cell(letter, row, query);
        return {to_number<double>(text).value_or(0), text};
    }
  };
  for (std::size_t at = order.size(); at-- > 0;) {
    if (std::isalpha(static_cast<unsigned char>(order[at])) == 0 || order.find(order[at]) < at) continue;
    std::vector<std::pair<std::pair<double, std::string>, JobRow>> keyed;
    keyed.reserve(rows.size());
    for (JobRow& row : rows) {
      auto own = key(order[at], row);
      keyed.emplace_back(std::move(own), std::move(row));
    }
    const bool descends = at > 0 && order[at - 1] == '-';
    std::ranges::stable_sort(
        keyed, [&](const auto& a, const auto& b) { return descends ? b.first < a.first : a.first < b.first; });
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = std::move(keyed[i].second);
  }
}

std::string squeue_letters(const QueryOptions& options) {
  std::string given =
      options.value("format").value_or(options.has("start")  ? "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R"
                                       : options.has("long") ? "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R"
                                                             : "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R");
  if (!equal_ignoring_case(given, "%all")) return given;
  std::string all;
  for (const std::string_view word : split(squeue_headers, " "))
    all += fmt::format("{}%{}", all.empty() ? "" : "|", word.front());
  return all;
}

LetterFormat squeue_format(const QueryOptions& options) {
  if (const auto list = options.value("Format")) {
    static const std::string headers = fmt::format("{} {}", squeue_headers, further_headers);
    return {options, *list, headers, squeue_names};
  }
  LetterFormat format(options, squeue_letters(options), squeue_headers);
  for (LetterFormat::Column& column : format.columns())
    column.may_overflow = std::string_view("lLM").find(column.letter) != std::string_view::npos;
  return format;
}

bool is_on_any(const JobRecord& job, const std::vector<NodeId>& nodes) {
  return std::ranges::any_of(job.shares, [&](const Share& share) {
    const auto next = std::ranges::lower_bound(nodes, share.first_node);
    return next != nodes.end() && *next < share.first_node + share.node_count;
  });
}

}  // namespace

std::string squeue(const Query& query) {
  const QueryOptions options(query, squeue_options);
  const LetterFormat format = squeue_format(options);
  if (!options.operands().empty() && (!options.has("jobs") || options.operands().size() > 1))
    options.refuse("Unrecognized option: " + options.operands().back());
  const std::string list = options.operands().empty() ? options.value("jobs").value_or("") : options.operands().front();
  const std::vector<JobId> ids = job_ids_in(options, list);
  const std::vector<JobState> states =
      job_states_in(options, options.value("states").value_or(options.has("start") ? "PD" : "PD,R,S"));
  const auto nodes = options.value("nodelist");
  const std::vector<NodeId> wanted_nodes = nodes ? find_nodes(*nodes, query.cluster) : std::vector<NodeId>();

  std::vector<JobRow> rows =
      job_rows(query.state, {.ended_since = query.state.now - remembered_for, .folds_arrays = !options.has("array")});
  if (!ids.empty()) std::erase_if(rows, [&](const JobRow& row) { return !row.is_among(ids); });
  if (ids.size() == 1 && rows.empty()) throw CommandError("slurm_load_jobs error: Invalid job id specified");
  std::erase_if(rows, [&](const JobRow& row) {
    return !passes_filters(*row.job, options) || std::ranges::count(states, row->state) == 0 ||
           (options.has("me") && row->user != query.user) || (nodes && !is_on_any(*row.job, wanted_nodes));
  });
  sort_queue(rows, options.value("sort").value_or(options.has("start") ? "S" : "P,t,-p"), query);

  std::string text = date_line(options, query) + format.header();
  for (const JobRow& row : rows) text += format.line([&](char letter) { return squeue_cell(letter, row, query); });
  return text;
}

}  // namespace twinrack
