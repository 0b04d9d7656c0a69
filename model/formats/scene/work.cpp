#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/formats/scene_work.hpp"
#include "model/formats/yaml.hpp"
#include "model/work/kernels.hpp"

namespace twinrack {
namespace {

constexpr int most_threads = 100'000'000;
constexpr Seconds usual_patience = minute * 10;

Bytes read_traffic(const Field& field) {
  constexpr Bytes exabyte{1e18};
  const Bytes amount = field.bytes().value_or(Bytes{});
  if (amount > exabyte) field.fail_expecting("at most 1EB");
  return amount;
}

/// A `time` at `speed`, or a count of `flops`.
Flops read_arithmetic(const Field& time, const Field& flops, FlopsPerSecond speed) {
  if (time && flops) flops.fail(fmt::format("'{}' says the same; keep one of the two", time.key()));
  return flops.parsed(parse_flops, "a count with its unit, such as 3PFlop")
      .value_or(speed * time.duration().value_or(Seconds{}));
}

const NodeFigures& usual_node(const Cluster& cluster) {
  const Partition& partition = *std::ranges::max_element(cluster.partitions, {}, &Partition::is_default);
  return cluster.group_of(partition.nodes.empty() ? 0 : partition.nodes.front()).figures;
}

Work::OnGpus read_gpu_work(const Field& field, const Cluster& baseline) {
  const auto group = std::ranges::find_if(baseline.groups, [](const NodeGroup& one) { return one.gpu_count() > 0; });
  const FlopsPerSecond speed = (group == baseline.groups.end() ? GpuFigures() : group->figures.gpu).speed;
  if (field.is_scalar()) return {speed * *field.duration()};
  field.allow_only({"time", "flops", "stream", "copy", "peer", "used"});
  return {read_arithmetic(field["time"], field["flops"], speed), read_traffic(field["stream"]),
          read_traffic(field["copy"]), read_traffic(field["peer"]), field["used"].integer(1, most_threads).value_or(0)};
}

Program read_kernel(const Field& field, const Job& job) {
  const ResourceRequest& request = job.resources;
  KernelCall call{
      .ranks = std::max(request.tasks, std::max(1, request.min_nodes) * std::max(1, request.tasks_per_node)),
      .threads = std::max(1, request.cpus_per_task)};
  if (field.is_scalar()) {
    call.name = Symbol(*field.text());
    return {.kernel = checked(call, field.where())};
  }
  field.allow_only({"name", "size", "iterations", "threads", "real", "timeout"});
  call.name = Symbol(*field["name"].required().text());
  call.size = field["size"].long_integer(1, std::numeric_limits<std::int64_t>::max()).value_or(0);
  call.iterations = field["iterations"].integer(1, no_limit).value_or(0);
  call.threads = field["threads"].integer(1, 65'535).value_or(call.threads);
  Program program{.kernel = checked(call, field.where())};
  if (field["real"].boolean().value_or(false))
    program.in_the_loop = field["timeout"].duration().value_or(usual_patience);
  return program;
}

}  // namespace

Work read_work(const Field& field, bool on_login_node, const Cluster& baseline) {
  if (on_login_node) {
    field.allow_only({"cpu", "flops", "threads", "serial", "read", "write", "home"});
  } else {
    field.allow_only({"cpu", "flops", "threads", "serial", "stream", "read", "write", "home", "scratch", "ranks", "mpi",
                      "gpu", "memory"});
  }
  field["scratch"].allow_only({"read", "write"});
  Work work{.flops = read_arithmetic(field["cpu"], field["flops"],
                                     on_login_node ? baseline.login.core_speed : usual_node(baseline).core_speed),
            .serial = field["serial"].number(0, 1).value_or(0),
            .threads = field["threads"].integer(1, most_threads).value_or(0),
            .ranks = field["ranks"].integer(1, most_threads).value_or(0),
            .stream = read_traffic(field["stream"]),
            .read = read_traffic(field["read"]),
            .write = read_traffic(field["write"]) + read_traffic(field["home"]),
            .home = read_traffic(field["home"]),
            .scratch_read = read_traffic(field["scratch"]["read"]),
            .scratch_write = read_traffic(field["scratch"]["write"]),
            .gpu = read_gpu_work(field["gpu"], baseline),
            .peak_memory = field["memory"].memory().value_or(Mebibytes{})};
  if (work.threads > 0 && work.threads < work.ranks)
    field["threads"].fail_expecting("at least `ranks`: it counts the threads of all ranks");
  for (const Field& exchange : field["mpi"].items()) {
    exchange.required().allow_only({"pattern", "size", "count"});
    work.mpi.push_back(
        {static_cast<Pattern>(*exchange["pattern"].required().choice({"pingpong", "halo", "allreduce", "alltoall"})),
         read_traffic(exchange["size"].required()), exchange["count"].number(0, 1e15).value_or(1)});
  }
  return work;
}

std::optional<Program> read_program(const Field& entry, const Job& job, const Cluster& baseline) {
  const Field work = entry["work"];
  const Field kernel = entry["kernel"];
  if (int{bool{work}} + int{bool{kernel}} + int{bool{entry["runs"]}} > 1) {
    (work ? work : kernel).fail("a job has one of `runs`, `work` and `kernel`; remove the others");
  }
  if (job.on_login_node && (!work || entry["sbatch"] || entry["script"])) {
    entry["on"].fail("a program on the login node has `work`, and no `sbatch` or `script`");
  }
  if (work) return Program{read_work(work, job.on_login_node, baseline)};
  // sbatch's refusal is the result, and may have left the request half read.
  return kernel && job.refusal.empty() ? std::optional(read_kernel(kernel, job)) : std::nullopt;
}

std::vector<ApplicationClass> read_classes(const Field& classes) {
  std::vector<std::string_view> keys{"partition", "name", "account"};
  keys.insert(keys.end(), bottleneck_names.begin(), bottleneck_names.end());
  std::vector<ApplicationClass> all;
  for (const Field& field : classes.entries()) {
    field.required().allow_only(keys);
    ApplicationClass kind{field.key(), field["partition"].words(), field["name"].words(), field["account"].words()};
    for (std::size_t i = 0; i < kind.shares.size(); ++i)
      kind.shares.at(i) = field[bottleneck_names.at(i)].number(0, 1).value_or(0);
    if (const double sum = std::reduce(kind.shares.begin(), kind.shares.end()); sum > 1 + 1e-9) {
      field.fail(fmt::format("its shares add up to {:g}; they are parts of one runtime, so make them at most 1", sum));
    }
    all.push_back(std::move(kind));
  }
  return all;
}

std::map<MeasurementKey, Measurement> read_measurements(const Field& measurements) {
  std::map<MeasurementKey, Measurement> all;
  for (const Field& field : measurements.items()) {
    field.required().allow_only({"job", "kernel", "time", "failure"});
    all[{*field["job"].required().parsed(parse_job_id, "a job's id"), *field["kernel"].required().text()}] = {
        *field["time"].required().duration(), field["failure"].text().value_or("")};
  }
  return all;
}

Document measurements_of(const Run& run) {
  Document list = Document::list();
  for (const ProgramRecord& program : run.history.programs) {
    if (program.measured == never) continue;
    Document& entry = list.children.emplace_back(Document::map());
    entry.add("job", Document::of(to_string(run.history.attempts[program.attempt].id)));
    entry.add("kernel", Document::of(program.name.str()));
    entry.add("time", Document::of(fmt::format("{:.6f}s", program.measured.value)));
    if (!program.failure.empty()) entry.add("failure", Document::of(program.failure.str()));
  }
  return list;
}

std::string measurements_yaml(const Run& run) {
  Document root = Document::map();
  return root.add("measurements", measurements_of(run)).children.empty() ? "" : to_yaml(root);
}

}  // namespace twinrack
