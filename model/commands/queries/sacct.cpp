#include <algorithm>
#include <array>
#include <bit>

#include <fmt/format.h>

#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/commands/queries/job_rows.hpp"

namespace twinrack {
namespace {

constexpr auto sacct_options = std::to_array<OptionSpec>({{"account", 'A'},
                                                          {"accounts"},
                                                          {"allocations", 'X', Takes::Nothing},
                                                          {"allusers", 'a', Takes::Nothing},
                                                          {"brief", 'b', Takes::Nothing},
                                                          {"delimiter"},
                                                          {"duplicates", 'D', Takes::Nothing},
                                                          {"endtime", 'E'},
                                                          {"format", 'o'},
                                                          {"helpformat", 'e', Takes::Nothing},
                                                          {"jobs", 'j'},
                                                          {"long", 'l', Takes::Nothing},
                                                          {"name"},
                                                          {"noheader", 'n', Takes::Nothing},
                                                          {"parsable", 'p', Takes::Nothing},
                                                          {"parsable2", 'P', Takes::Nothing},
                                                          {"partition", 'r'},
                                                          {"qos", 'q'},
                                                          {"starttime", 'S'},
                                                          {"state", 's'},
                                                          {"user", 'u'}});

/// Every field, with its width where that is not 10. One that AccountingLine does not fill is empty.
constexpr std::string_view sacct_field_list =
    "Account AdminComment:15 AllocCPUS AllocNodes AllocTRES AssocID:7 AveCPU AveCPUFreq AveDiskRead:14 AveDiskWrite:14 "
    "AvePages AveRSS AveVMSize BlockID:16 Cluster Comment:14 Constraints:19 ConsumedEnergy:14 ConsumedEnergyRaw:17 "
    "Container:19 CPUTime CPUTimeRAW DBIndex:-10 DerivedExitCode:15 Elapsed ElapsedRaw Eligible:19 End:19 ExitCode:8 "
    "Flags:19 GID:6 Group:9 JobID:-12 JobIDRaw:-12 JobName Layout:9 MaxDiskRead:12 MaxDiskReadNode:15 "
    "MaxDiskReadTask:15 MaxDiskWrite:12 MaxDiskWriteNode:16 MaxDiskWriteTask:16 MaxPages:8 MaxPagesNode:12 "
    "MaxPagesTask:14 MaxRSS MaxRSSNode MaxRSSTask MaxVMSize MaxVMSizeNode:14 MaxVMSizeTask:14 McsLabel:12 MinCPU "
    "MinCPUNode MinCPUTask NCPUS NNodes:8 NodeList:15 NTasks:8 Partition Priority QOS QOSRAW:6 Reason:22 ReqCPUFreq "
    "ReqCPUFreqGov:13 ReqCPUFreqMax:13 ReqCPUFreqMin:13 ReqCPUS:8 ReqMem ReqNodes:8 ReqTRES Reservation:20 "
    "ReservationId:8 Reserved ResvCPU ResvCPURAW Start:19 State Submit:19 SubmitLine:20 Suspended SystemComment:15 "
    "SystemCPU Timelimit TimelimitRaw TotalCPU TRESUsageInAve:14 TRESUsageInMax:14 TRESUsageInMaxNode:18 "
    "TRESUsageInMaxTask:18 TRESUsageInMin:14 TRESUsageInMinNode:18 TRESUsageInMinTask:18 TRESUsageInTot:14 "
    "TRESUsageOutAve:15 TRESUsageOutMax:15 TRESUsageOutMaxNode:19 TRESUsageOutMaxTask:19 TRESUsageOutMin:15 "
    "TRESUsageOutMinNode:19 TRESUsageOutMinTask:19 TRESUsageOutTot:15 UID:6 User:9 UserCPU WCKey WCKeyID WorkDir:20";

constexpr std::string_view long_fields =
    "JobID, JobIDRaw, JobName, Partition, MaxVMSize, MaxVMSizeNode, MaxVMSizeTask, AveVMSize, MaxRSS, MaxRSSNode, "
    "MaxRSSTask, AveRSS, MaxPages, MaxPagesNode, MaxPagesTask, AvePages, MinCPU, MinCPUNode, MinCPUTask, AveCPU, "
    "NTasks, AllocCPUS, Elapsed, State, ExitCode, AveCPUFreq, ReqCPUFreqMin, ReqCPUFreqMax, ReqCPUFreqGov, ReqMem, "
    "ConsumedEnergy, MaxDiskRead, MaxDiskReadNode, MaxDiskReadTask, AveDiskRead, MaxDiskWrite, MaxDiskWriteNode, "
    "MaxDiskWriteTask, AveDiskWrite, ReqTRES, AllocTRES, TRESUsageInAve, TRESUsageInMax, TRESUsageInMaxNode, "
    "TRESUsageInMaxTask, TRESUsageInMin, TRESUsageInMinNode, TRESUsageInMinTask, TRESUsageInTot, TRESUsageOutMax, "
    "TRESUsageOutMaxNode, TRESUsageOutMaxTask, TRESUsageOutAve, TRESUsageOutTot";

const std::vector<FieldFormat::Field>& sacct_fields() {
  static const auto fields = [] {
    std::vector<FieldFormat::Field> all;
    for (const std::string_view word : split(sacct_field_list, " "))
      all.push_back({word.substr(0, word.find(':')), to_number<int>(word.substr(word.find(':') + 1)).value_or(10)});
    return all;
  }();
  return fields;
}

/// "00:00.024", "01:02:03" or "00:00:00"
std::string cpu_time_text(Seconds time) {
  const double thousandths = std::round(time.value * 1e3);
  if (time >= hour || thousandths == 0) return format_slurm_duration(time);
  return fmt::format("{:02.0f}:{:06.3f}", std::floor(thousandths / 6e4), std::fmod(thousandths, 6e4) / 1e3);
}

StepRecord batch_step_of(const JobRecord& job, const Cluster& cluster) {
  const Share& share = job.shares.front();
  const bool ended_itself = job.state <= JobState::Failed || job.state == JobState::OutOfMemory;
  StepRecord batch{Symbol("batch"),
                   Symbol(cluster.nodes[share.first_node].name),
                   {job.start, job.end},
                   1,
                   {share.cpus, share.memory, std::popcount(share.gpus), 1},
                   job.cpu_time,
                   job.peak_memory,
                   ended_itself ? job.state : JobState::Cancelled,
                   job.exit_code};
  for (const StepRecord& step : job.steps) {
    batch.cpu_time = std::max(batch.cpu_time - step.cpu_time, {});
    if (step.peak_memory == job.peak_memory) batch.peak_memory = {};
  }
  return batch;
}

/// One line of sacct: a job, or one of its steps.
class AccountingLine {
public:
  AccountingLine(const JobRow& row, const Query& query)
      : row_(row),
        job_(*row.job),
        query_(query),
        own_{job_.name, job_.nodes, {job_.start, job_.end}, 0, shown_tres(job_, query.cluster), job_.cpu_time,
             {},        job_.state, job_.exit_code} {}
  AccountingLine(const JobRow& row, const Query& query, const StepRecord& step, const std::string& number)
      : row_(row), job_(*row.job), query_(query), own_(step), suffix_('.' + number) {}

  std::string cell(std::string_view field) const {
    const Seconds elapsed{std::floor(
        (is_step() && suffix_ != ".batch" ? std::min(own_.when.to, query_.state.now) - own_.when.from : job_.elapsed)
            .value)};
    const Seconds held = elapsed * static_cast<double>(own_.tres.cpus);
    const bool has_ended = own_.state > JobState::Suspended;
    if (field == "JobID") return row_.id() + suffix_;
    if (field == "JobIDRaw") return std::to_string(job_.id.number) + suffix_;
    if (field == "JobName") return own_.name.str();
    if (field == "Account") return job_.account.str();
    if (field == "AllocCPUS" || field == "NCPUS" || (field == "ReqCPUS" && is_step()))
      return std::to_string(own_.tres.cpus);
    if (field == "State") return state();
    if (field == "ExitCode") return exit_code();
    if (field == "Elapsed") return format_slurm_duration(elapsed);
    if (field == "ElapsedRaw") return fmt::format("{:.0f}", elapsed.value);
    if (field == "Start") return job_.is_over() && !job_.started() ? "None" : moment(own_.when.from);
    if (field == "End") return moment(own_.when.to);
    if (field == "Submit") return moment(is_step() ? own_.when.from : job_.submit);
    if (field == "Eligible") return moment(is_step() ? own_.when.from : job_.eligible);
    if (field == "NNodes" || field == "ReqNodes") return std::to_string(own_.tres.nodes);
    if (field == "AllocNodes") return std::to_string(job_.started() ? own_.tres.nodes : 0);
    if (field == "AllocTRES") return job_.started() ? accounting_tres(own_.tres, !is_step()) : "";
    if (field == "NodeList") return job_.started() ? own_.nodes.str() : "None assigned";
    if (field == "Cluster") return query_.cluster.name;
    if (field == "CPUTime") return format_slurm_duration(held);
    if (field == "CPUTimeRAW") return fmt::format("{:.0f}", held.value);
    if (field == "TotalCPU" || field == "UserCPU") return cpu_time_text(has_ended ? own_.cpu_time : Seconds{});
    if (field == "SystemCPU") return "00:00:00";
    if (field == "Suspended")
      return format_slurm_duration(
          job_.started() ? std::max(std::min(job_.end, query_.state.now) - job_.start - job_.elapsed, {}) : Seconds{});
    if (!is_step()) return job_cell(field);
    if (field == "NTasks") return std::to_string(own_.tasks);
    if (has_ended && (field == "MaxRSS" || field == "AveRSS"))
      return own_.peak_memory.value == 0 ? "0" : fmt::format("{}K", own_.peak_memory.value * 1024 / own_.tasks);
    return has_ended && field == "AveCPU" ? format_slurm_duration(own_.cpu_time / own_.tasks) : "";
  }

private:
  bool is_step() const { return !suffix_.empty(); }
  std::string moment(Seconds at) const { return query_.calendar.format(at); }

  std::string state() const {
    // Who cancelled it is not recorded, so its owner is named.
    if (own_.state == JobState::Cancelled && !is_step())
      return fmt::format("CANCELLED by {}", uid_of(job_.user, query_));
    return std::string(to_string(own_.state));
  }

  std::string exit_code() const {
    if (own_.state == JobState::OutOfMemory) return "0:125";
    if (is_step() && own_.state == JobState::Cancelled) return job_.state == JobState::NodeFail ? "" : "0:15";
    return fmt::format("{}:0", own_.state == JobState::Failed ? own_.exit_code : 0);
  }

  std::string job_cell(std::string_view field) const {
    const ResourceRequest& asked = job_.asked;
    const Tres wanted = requested_tres(job_, query_.cluster);
    const Seconds waited = std::max(std::min({job_.start, job_.end, query_.state.now}) - job_.eligible, {});
    if (field == "Partition") return job_.partition.str();
    if (field == "User" || field == "Group") return job_.user.str();
    if (field == "UID" || field == "GID") return std::to_string(uid_of(job_.user, query_));
    if (field == "QOS") return job_.qos.str();
    if (field == "Timelimit") return format_slurm_duration(job_.time_limit);
    if (field == "TimelimitRaw")
      return job_.time_limit == never ? "UNLIMITED" : fmt::format("{:.0f}", job_.time_limit / minute);
    if (field == "ReqCPUS") return std::to_string(wanted.cpus);
    if (field == "ReqMem") return slurm_memory(wanted.memory);
    if (field == "ReqTRES") return accounting_tres(wanted, true);
    if (field == "Priority") return job_.priority > 0 || !job_.started() ? fmt::format("{:.0f}", job_.priority) : "";
    if (field == "Reason") return job_.state == JobState::Pending && !job_.is_queued ? reason_of(job_) : "None";
    if (field == "Reserved") return format_slurm_duration(waited);
    if (field == "Reservation") return job_.reservation.str();
    if (field == "Constraints") return asked.constraint.str();
    if (field == "SubmitLine") return job_.typed.str();
    if (field == "WorkDir") return "/home/" + job_.user.str();
    if (field == "DerivedExitCode") return "0:0";
    if (field == "Flags" && job_.started())
      return job_.started_by == StartedBy::Backfill ? "SchedBackfill" : "SchedMain";
    return "";
  }

  const JobRow& row_;
  const JobRecord& job_;
  const Query& query_;
  StepRecord own_;
  std::string suffix_;
};

Seconds sacct_moment(const QueryOptions& options, std::string_view name, Seconds otherwise, const Query& query) {
  const auto text = options.value(name);
  if (!text) return otherwise;
  const bool is_past = text->starts_with("now-");
  std::optional<Seconds> moment =
      query.calendar.parse_slurm_moment(is_past ? "now+" + text->substr(4) : *text, query.state.now);
  if (const auto date = parse_iso_date(*text)) moment = Seconds{static_cast<double>(*date - query.calendar.epoch)};
  if (!moment) throw CommandError(fmt::format("Invalid time specification (pos=0): {}", *text));
  // sbatch takes a time of day for the next one; sacct takes it for today's.
  const bool is_tomorrow =
      text->find(':') < 3 && query.calendar.format(*moment, "%F") != query.calendar.format(query.state.now, "%F");
  return is_past ? query.state.now * 2 - *moment : is_tomorrow ? *moment - day : *moment;
}

}  // namespace

std::string sacct(const Query& query) {
  const QueryOptions options(query, sacct_options);
  std::string text;
  if (options.has("helpformat")) {
    int count = 0;
    for (const FieldFormat::Field& field : sacct_fields())
      text += fmt::format("{:<20}{}", field.name, ++count % 4 == 0 ? "\n" : "");
    return text + '\n';
  }
  if (!options.operands().empty()) options.refuse("Unknown arguments:\nsacct: error:  " + options.operands().front());
  if (options.has("long") && options.has("format")) {
    throw CommandError(
        "sacct: fatal: Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.");
  }
  const std::string_view usual = options.has("long")    ? long_fields
                                 : options.has("brief") ? "JobID,State,ExitCode"
                                                        : "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
  const FieldFormat format(options, options.has("format") ? options.list("format") : std::string(usual),
                           sacct_fields());
  const std::vector<JobId> ids = job_ids_in(options, options.value("jobs").value_or(""));
  const std::vector<JobState> states = job_states_in(options, options.value("state").value_or("all"));
  const Seconds now = query.state.now;
  const Seconds midnight = now - Seconds{std::fmod(static_cast<double>(query.calendar.epoch) + now.value, day.value)};
  const Seconds from = sacct_moment(options, "starttime", ids.empty() ? midnight : never * -1, query);
  const Seconds to = sacct_moment(options, "endtime", now, query);
  const bool everyone = !ids.empty() || options.has("allusers") || options.has("user") || query.user.str() == "root";

  std::vector<JobRow> rows =
      job_rows(query.state, {.ended_since = from, .earlier_attempts = options.has("duplicates")});
  std::erase_if(rows, [&](const JobRow& row) {
    return (ids.empty() ? std::min(row->eligible, row->start) > to : !row.is_among(ids)) ||
           !(everyone || row->user == query.user) || !passes_filters(*row.job, options) ||
           !options.allows("accounts", row->account.str()) || std::ranges::count(states, row->state) == 0;
  });
  std::ranges::stable_sort(rows, {},
                           [](const JobRow& row) { return std::pair(row->submit.value, row->id.is_array_task()); });
  text = format.header();
  const auto add = [&](const AccountingLine& line) {
    text += format.line([&](std::size_t field) { return line.cell(sacct_fields()[field].name); });
  };
  const bool with_steps = !options.has("allocations");
  for (const JobRow& row : rows) {
    add({row, query});
    if (with_steps && row->started() && row->is_batch)
      add({row, query, batch_step_of(*row.job, query.cluster), "batch"});
    for (std::size_t step = 0; with_steps && step < row->steps.size(); ++step)
      add({row, query, row->steps[step], std::to_string(step)});
  }
  return text;
}

}  // namespace twinrack
