#include "model/workload/generator.hpp"

#include <cmath>
#include <map>

#include <fmt/core.h>

#include "model/workload/random.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;

namespace {

/// Adds `count` nodes as a partition of their own.
Partition& add_partition(Cluster& cluster, NodeGroup group, int count) {
  Partition& partition = cluster.partitions.emplace_back();
  partition.name = Symbol(group.name);
  partition.is_default = cluster.partitions.size() == 1;
  for (int i = 0; i < count; ++i) {
    partition.nodes.push_back(static_cast<NodeId>(cluster.nodes.size()));
    cluster.nodes.push_back({fmt::format("{}{}", group.name, i), static_cast<int>(cluster.groups.size())});
  }
  cluster.groups.push_back(std::move(group));
  return partition;
}

Cluster usual_cluster() {
  Cluster cluster;
  add_partition(cluster, {.name = "cpu", .cores = 64, .cpus_per_core = 2, .memory = {524'288}}, 20);
  add_partition(cluster, {.name = "gpu", .cores = 64, .memory = {2'097'152}, .gpus = {{Symbol("a100"), 8}}}, 2);
  return cluster;
}

Cluster odd_cluster(Random& random) {
  Cluster cluster;
  cluster.slurm.max_array_size = random.one_of({0, 5, 1001});
  for (int i = random.one_of({1, 2, 3}); i > 0; --i) {
    NodeGroup group{.name = fmt::format("p{}-", i),
                    .cores = random.one_of({1, 3, 8, 48}),
                    .cpus_per_core = random.one_of({1, 2}),
                    .memory = {random.one_of({900, 7'000, 190'000})}};
    if (random.chance(0.3)) group.gpus = {{Symbol(), random.one_of({1, 3})}};
    Partition& partition = add_partition(cluster, group, random.one_of({2, 5, 17}));
    partition.max_time = random.one_of({minute * 7, hour * 5, never});
    partition.min_nodes = random.one_of({0, 0, 2});
    partition.max_nodes = random.one_of({2, no_limit});
    partition.memory.max_per_cpu = {random.one_of({0, 100})};
    partition.whole_nodes = random.chance(0.2);
  }
  return cluster;
}

Workload generate(const GeneratorSettings& settings, const Cluster& cluster = usual_cluster(), std::uint64_t seed = 1) {
  std::vector<std::string> notes;
  return generate_workload(settings, cluster, {}, seed, notes);
}

/// Of the partition "cpu", counting each job's scarcest resource.
double offered_load(const Workload& workload) {
  Seconds work;
  for (const Job& job : workload.jobs) {
    const ResourceRequest& request = job.resources;
    const double share = std::max(request.tasks_per_node * request.cpus_per_task / 128.0,
                                  static_cast<double>(request.memory.value) / 524'288);
    if (job.partition.str() == "cpu") work += std::min(job.runtime, job.time_limit) * share * request.min_nodes;
  }
  return work / (workload.steady_period->to * 20);
}

std::string fingerprint(const Workload& workload) {
  std::string text;
  for (const Job& job : workload.jobs) {
    text += fmt::format("{} {} {} {};", to_string(job.id), job.user.str(), job.submit.value, job.runtime.value);
  }
  return text;
}

}  // namespace

class GeneratorTest : public QObject {
  Q_OBJECT

private slots:
  void the_seed_decides_the_jobs() {
    QCOMPARE(fingerprint(generate({})), fingerprint(generate({})));
    QVERIFY(fingerprint(generate({})) != fingerprint(generate({}, usual_cluster(), 2)));
  }

  void offers_the_load() {
    for (const double load : {0.3, 0.8, 1.5}) {
      for (const Seconds duration : {hour * 6, week, week * 5}) {
        QVERIFY(std::abs(offered_load(generate({.duration = duration, .load = load})) / load - 1) < 0.03);
      }
    }
  }

  void nodes_of_one_megabyte_are_loaded_by_whole_nodes() {
    Cluster cluster;
    cluster.slurm.memory_is_consumable = true;
    add_partition(cluster, {.name = "cpu", .cores = 64, .memory = {1}}, 20);
    Seconds work;
    for (const Job& job : generate({}, cluster).jobs)
      work += std::min(job.runtime, job.time_limit) * job.resources.min_nodes;
    QVERIFY(std::abs(work / (week * 20) - 0.8) < 0.03);
  }

  void a_count_of_jobs_scales_runtimes_or_the_period() {
    for (const std::optional<Seconds> duration : {std::optional(week), std::optional<Seconds>()}) {
      const Workload workload = generate({.duration = duration, .jobs = 50'001});
      QCOMPARE(workload.jobs.size(), 50'001);
      QVERIFY(std::abs(offered_load(workload) - 0.8) < 0.03);
      QVERIFY(duration ? workload.steady_period->to == week : workload.steady_period->to > week * 10);
    }
    QCOMPARE(generate({.jobs = 1}).jobs.size(), 1);
  }

  void every_job_fits_its_partition() {
    Random random(7);
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
      const Cluster cluster = odd_cluster(random);
      const Workload workload = generate({.duration = day * 2, .jobs = 300}, cluster, seed);
      QVERIFY(std::ranges::is_sorted(workload.jobs, {}, &Job::id));
      QVERIFY(std::ranges::is_sorted(workload.jobs, {}, [](const Job& job) { return job.submit.value; }));
      for (const Job& job : workload.jobs) {
        const Partition& partition = *cluster.find_partition(job.partition);
        const NodeGroup& node = cluster.group_of(partition.nodes.front());
        const ResourceRequest& request = job.resources;
        const int cpus = request.tasks_per_node * request.cpus_per_task;
        QVERIFY(workload.steady_period->contains(job.submit));
        QVERIFY(job.runtime >= Seconds{1} && job.time_limit <= partition.max_time);
        QVERIFY(request.min_nodes >= partition.min_nodes && request.min_nodes <= partition.max_nodes);
        QVERIFY(request.min_nodes <= std::ssize(partition.nodes) && job.id.task < cluster.slurm.max_array_size);
        QVERIFY(cpus >= 1 && cpus <= node.cpus() && request.gpus_per_node <= node.gpu_count());
        QVERIFY(request.memory.value > 0 && request.memory <= node.memory);
        QVERIFY(partition.memory.max_per_cpu.value == 0 || request.memory <= partition.memory.max_per_cpu * cpus);
      }
    }
  }

  void uses_the_sites_accounts_within_their_limits() {
    Cluster cluster = usual_cluster();
    const Symbol physics("physics"), ai("ai");
    cluster.accounting.associations = {
        {.account = Symbol("root")},
        {.account = physics, .parent = 0, .group = {.tres = {256, unlimited_tres.memory, no_limit, no_limit}}},
        {.account = ai, .parent = 0},
        {.account = physics, .user = Symbol("alice"), .parent = 1},
        {.account = ai, .user = Symbol("bob"), .parent = 2, .per_job = {.wall = hour}}};
    cluster.partitions[1].allow_accounts = {ai};
    for (const Job& job : generate({}, cluster).jobs) {
      QCOMPARE(job.user.str(), job.account == ai ? "bob" : "alice");
      QVERIFY(job.account == ai ? job.time_limit <= hour
                                : job.partition.str() == "cpu" && job.resources.min_nodes <= 2);
    }
  }

  void looks_like_people() {
    const Workload workload = generate({.duration = week * 20});
    std::map<std::string, double> count;
    std::map<std::string, int> by_user;
    for (const Job& job : workload.jobs) {
      const double hour_of_week = std::fmod(job.submit / hour, 168);
      const double hour_of_day = std::fmod(hour_of_week, 24);
      count["office"] += hour_of_day >= 9 && hour_of_day < 15;
      count["night"] += hour_of_day < 6;
      count["weekend"] += hour_of_week >= 120;
      count["failed"] += job.outcome == JobState::Failed;
      count["timeout"] += job.runtime > job.time_limit;
      count["array"] += job.id.is_array_task();
      count["gpu"] += job.resources.gpus_per_node > 0;
      count["multi-node"] += job.resources.min_nodes > 1;
      count["padded"] += job.time_limit > job.runtime * 1.5;
      ++by_user[job.user.str()];
      QCOMPARE(std::fmod(job.time_limit.value, 60), 0.0);
    }
    const auto jobs = static_cast<double>(workload.jobs.size());
    QVERIFY(count["office"] > 2 * count["night"]);
    QVERIFY(count["weekend"] < 0.8 * jobs * 2 / 7);
    QVERIFY(count["failed"] > 0.04 * jobs && count["failed"] < 0.08 * jobs);
    QVERIFY(count["timeout"] > 0 && count["timeout"] < 0.03 * jobs);
    QVERIFY(count["array"] > 0.3 * jobs && count["gpu"] > 0 && count["multi-node"] > 0 && count["padded"] > jobs / 2);
    QCOMPARE(by_user.size(), 40);
    QVERIFY(by_user["alice"] > 3 * by_user["noor"]);
  }

  void the_mix_chooses_the_classes() {
    for (const Job& job : generate({.mix = {0, 0, 0, 0, 1}}).jobs) QVERIFY(job.resources.gpus_per_node > 0);
    Cluster no_gpus = usual_cluster();
    no_gpus.partitions[1].state = PartitionState::Down;
    for (const Job& job : generate({}, no_gpus).jobs) QCOMPARE(job.partition.str(), "cpu");
    VERIFY_CONTAINS(test::error_of([&] { generate({.mix = {0, 0, 0, 0, 1}}, no_gpus); }), "no open partition");
  }

  void says_when_it_cannot_do_as_asked() {
    VERIFY_CONTAINS(test::error_of([] { generate({.duration = longest_scene}); }), "more than 5,000,000 jobs");
    Cluster brief = usual_cluster();
    brief.partitions[0].max_time = hour;
    std::vector<std::string> notes;
    generate_workload({.duration = week, .jobs = 20}, brief, {}, 1, notes);
    VERIFY_CONTAINS(notes.at(0), "not 0.8");
  }
};

QTEST_APPLESS_MAIN(GeneratorTest)
#include "generator_test.moc"
