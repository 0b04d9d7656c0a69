#include "tests/support/platforms.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

constexpr Mebibytes gibibyte{1'024};

TextFile phoebe() { return read_text_file(source_dir() / "platforms/phoebe.yaml"); }
TextFile yaml(const std::string& text) { return {"p.yaml", text}; }
TextFile small(const std::string& more = "") {
  return yaml("nodes:\n  n: {count: 4, cores: 8, memory: 16GB}\n" + more);
}
TextFile conf(const std::string& more = "") {
  return {"absent/slurm.conf",
          "SelectType=select/cons_tres\nDefMemPerNode=1000\nSchedulerParameters=bf_interval=60,bf_window=2880\n"
          "NodeName=n[01-20] CPUs=16 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=64000\n"
          "NodeName=gpu[1-2] CPUs=8 RealMemory=64000 Gres=gpu:a100:8\n"
          "PartitionName=cpu Nodes=n[04-20] Default=YES\nPartitionName=debug Nodes=n[01-03],gpu2\n" +
              more};
}

}  // namespace

/// Platform YAML, and `--set` on any platform.
class PlatformTest : public QObject {
  Q_OBJECT

private slots:
  void phoebe_has_the_published_figures() {
    const Platform platform(phoebe());
    const Cluster& cluster = platform.cluster;
    QVERIFY((cluster.capacity() == Tres{2'712, gibibyte * (20 * 512 + 2 * 2'048 + 3 * 64), 16, 25}));
    QCOMPARE(platform.node("n1").cpus_per_core, 2);
    QVERIFY(!platform.node("s1").on_fabric);
    QCOMPARE(platform.nodes_of("cpu"), "n[4-20]");
    QCOMPARE(platform.nodes_of("gpu"), platform.nodes_of("rocky10"));
    QVERIFY(platform.partition("cpu").is_default);
    QVERIFY(platform.partition("cpu").max_time == day * 18 + hour * 8);
    QVERIFY(platform.partition("cpu").memory.default_per_cpu == gibibyte * 2);
    QVERIFY(platform.partition("rocky10").memory.default_per_cpu == gibibyte * 16);
    QVERIFY(platform.partition("cpu").preempt_mode == PreemptMode::Suspend);
    QVERIFY(platform.partition("preempt").preempt_mode == PreemptMode::Requeue);
    QVERIFY(cluster.slurm.priority.usage_reset == UsageReset::Weekly);
    QVERIFY(cluster.slurm.enforce_limits);
    QCOMPARE(cluster.accounting.qos.at(0).per_user.tres.gpus, 16);
    QCOMPARE(cluster.accounting.qos.at(0).per_user.running_jobs, 3'000);
    QVERIFY(cluster.fabric->bandwidth == BytesPerSecond{12.5e9});
    QCOMPARE(platform.notes, "");
  }

  void a_bare_platform_gets_usable_defaults() {
    const Platform platform(small());
    QCOMPARE(platform.cluster.name, "p");
    QCOMPARE(platform.nodes_of("all"), "n[1-4]");
    QVERIFY(platform.partition("all").is_default);
    QVERIFY(!platform.partition("all").whole_nodes);
    QVERIFY(platform.partition("all").memory.default_per_cpu == gibibyte * 2);
    QVERIFY(platform.cluster.slurm.memory_is_consumable && platform.cluster.slurm.scheduler.backfill);
    QVERIFY(platform.cluster.slurm.enforce_part_limits == EnforcePartLimits::All);
    QVERIFY(Platform(small(), {"partitions.all.max_time=2h"}).partition("all").max_time == hour * 2);
  }

  void builds_a_uniform_platform() {
    std::vector<std::string> notes;
    Document platform = uniform_platform("pool", 93'312, 4);
    const Cluster cluster = build_cluster(platform, notes);
    QCOMPARE(cluster.capacity().cpus, 4 * 93'312);
    QCOMPARE(cluster.find_node("n93312"), 93'311);
    QCOMPARE(cluster.partitions.at(0).nodes.size(), 93'312U);
    QVERIFY(cluster.partitions.at(0).is_default && !cluster.slurm.memory_is_consumable &&
            !cluster.slurm.priority.multifactor);
    QVERIFY(notes.empty());
    set_platform_value(platform, "nodes.n.count", "7");
    QCOMPARE(build_cluster(platform, notes).partitions.at(0).nodes.size(), 7U);
  }

  void refuses_bad_platforms() {
    const std::vector<std::pair<TextFile, std::string>> cases{
        {small("partitons: {}\n"), "p.yaml:3: unknown key 'partitons'; did you mean 'partitions'?"},
        {small("  m: {cores: 0, memory: 1GB}\n"), "p.yaml:3: nodes.m.cores is '0'"},
        {small("  m: {cores: 1}\n"), "p.yaml:3: nodes.m.memory is missing"},
        {small("  m: {cores: 1, memory: 512}\n"), "with its unit"},
        {small("  m: {names: 'n[4-5]', memory: 1GB}\n"), "p.yaml:3: the node n4 is defined twice"},
        {small("  m: {names: 'm[1-2]', count: 3, memory: 1GB}\n"), "lists 2 nodes"},
        {small("  m: {count: 999999, memory: 1GB}\n"), "more than 1,000,000 nodes"},
        {small("  m: {sockets: 60000, cores_per_socket: 60000, memory: 1GB}\n"), "65,535 CPUs"},
        {small("  m: {cores: 8, cpus: 12, memory: 1GB}\n"), "12 CPUs is neither"},
        {small("  m: {gpus: 65, memory: 1GB}\n"), "at most 64"},
        {small("partitions:\n  p:\n    nodes: n[3-5]\n"),
         "p.yaml:5: partitions.p.nodes: there is no node or group 'n5'; the nodes are n[1-4]"},
        {small("partitions: {p: {nodes: n, exclude: m1}}\n"), "no node or group 'm1'"},
        {small("partitions: {p: {nodes: n, max_time: 60}}\n"), "with its unit"},
        {small("switches: {a: {switches: b}, b: {switches: a}}\n"), "loop"},
        {small("slurm: {PriorityWeightAgee: 1}\n"), "did you mean 'PriorityWeightAge'?"},
        {small("slurm: {SchedulerParameters: bf_intervall=1}\n"), "did you mean 'bf_interval'?"},
        {small("slurm: {PreemptMode: REQUEUE}\n"), "without a PreemptType"},
        {small("qos: {q: {MaxJobsPerUsr: 1}}\n"), "did you mean 'MaxJobsPerUser'?"},
        {small("format: 2\nnovelty: 1\n"), "reads format 1, not 2"},
        {yaml("name: x\n"), "no nodes are defined"},
        {yaml(""), "does not describe a cluster"},
    };
    for (const auto& [file, message] : cases) VERIFY_CONTAINS(fault_in(file), message);
  }

  void partitions_follow_a_group() {
    const Platform grown(phoebe(), {"nodes.n.count=24"});
    QCOMPARE(grown.nodes_of("cpu"), "n[4-24]");
    QCOMPARE(grown.nodes_of("preempt"), "n[1-24]");
    QCOMPARE(Platform(phoebe(), {"nodes.n.count=10"}).nodes_of("cpu"), "n[4-10]");
    QCOMPARE(Platform(phoebe(), {"nodes.n.count=2", "nodes.n.count=6"}).nodes_of("cpu"), "n[4-6]");
    const Platform without_gpus(phoebe(), {"nodes.gpu.count=0"});
    QCOMPARE(without_gpus.cluster.groups.size(), 2U);
    QCOMPARE(without_gpus.nodes_of("gpu"), "");

    const TextFile listed =
        small("partitions: {a: {nodes: 'n[1-2]'}, b: {nodes: 'n[3-4]'}}\nswitches: {s: {nodes: 'n[1-4]'}}\n");
    const Platform more(listed, {"nodes.n.count=6"});
    QCOMPARE(more.nodes_of("a") + more.nodes_of("b") + more.list(more.cluster.switches.at(0).nodes),
             "n[1-2]n[3-6]n[1-6]");
    QCOMPARE(Platform(listed, {"nodes.n.count=3"}).nodes_of("b"), "n3");
  }

  void sets_one_figure_inside_a_group() {
    const Platform changed(phoebe(), {"nodes.n.power.idle=77W", "nodes.n.kernel_speeds.sort=3GFlops"});
    const NodeFigures& figures = changed.node("n1").figures;
    QCOMPARE(figures.power->idle.value, 77.0);
    QCOMPARE(figures.power->busy.value, 464.0);
    QCOMPARE(Platform(phoebe(), {"nodes.n.power={idle: 77W}"}).node("n1").figures.power->busy.value, 464.0);
    QCOMPARE(Platform(phoebe(), {"nodes.n={power: {busy: 500W}}"}).node("n1").figures.power->idle.value, 191.0);
    QCOMPARE(figures.kernel_speeds.at("sort").value, 3e9);
    VERIFY_CONTAINS(fault_in(phoebe(), {"nodes.n.power.idel=77W"}), "idle");
  }

  void partitions_follow_an_edited_count() {
    for (const auto& [count, nodes] : {std::pair{"24", "n[4-24]"}, std::pair{"2", ""}, std::pair{"0", ""}}) {
      TextFile file = phoebe();
      file.text.replace(file.text.find("count: 20") + 7, 2, count);
      QCOMPARE(Platform(file).nodes_of("cpu"), nodes);
    }
  }

  void partitions_of_a_slurm_conf_follow_a_group() {
    const Platform grown(conf(), {"nodes.n.count=24", "nodes.gpu.count=3"});
    QCOMPARE(grown.nodes_of("cpu"), "n[04-24]");
    QCOMPARE(grown.nodes_of("debug"), "gpu[2-3],n[01-03]");
    QCOMPARE(Platform(conf(), {"nodes.n.count=2", "nodes.gpu.count=0"}).nodes_of("debug"), "n[01-02]");

    // Two kinds of node with one prefix, the second in no partition.
    const TextFile mixed = conf("NodeName=n[21-22] CPUs=4 RealMemory=1000\n");
    QCOMPARE(Platform(mixed, {"nodes.n_1.count=22"}).nodes_of("cpu"), "n[04-20,23-24]");
    QCOMPARE(Platform(mixed, {"nodes.n.count=10"}).nodes_of("cpu"), "n[04-10]");
    QCOMPARE(Platform(mixed, {"nodes.n.count=24"}).nodes_of("cpu"), "n[04-20,23-24]");
    const Platform roomy(mixed, {"nodes.n.memory=1TB"});
    QVERIFY(roomy.node("n01").memory == gibibyte * 1'024 && roomy.node("n22").memory == gibibyte * 1'024);
  }

  void sets_the_same_keys_on_any_platform() {
    for (const TextFile& file : {phoebe(), conf()}) {
      const Platform platform(
          file,
          {"nodes.n.memory=1TB", "nodes.gpu.gpus=4", "nodes.gpu.cores=32", "nodes.n.cores_per_socket=48",
           "partitions.cpu.max_time=2d", "partitions.cpu.DefaultTime=90", "slurm.priorityweightage=5000",
           "slurm.bf_interval=10", "slurm.DefMemPerCPU=4000", "network.bandwidth=200Gbps", "qos.normal.MaxJobsPU=5",
           "nodes.fat={count: 2, cores: 4, memory: 4TB}", "partitions.fat={nodes: fat, default: yes}"});
      const Cluster& cluster = platform.cluster;
      const NodeGroup& n = cluster.group_of(platform.partition("cpu").nodes.front());
      QVERIFY(n.memory == gibibyte * 1'024);
      QCOMPARE(n.cpus(), 192);
      QCOMPARE(platform.node("gpu1").cpus(), 32);
      QCOMPARE(platform.node("gpu1").gpu_count(), 4);
      QCOMPARE(platform.node("gpu1").gpus.at(0).type.str(), "a100");
      QVERIFY(platform.partition("cpu").max_time == day * 2 && platform.partition("cpu").default_time == minute * 90);
      QVERIFY(platform.partition("cpu").memory.default_per_cpu == Mebibytes{4'000});
      QVERIFY(platform.partition("fat").is_default && !platform.partition("cpu").is_default);
      QVERIFY(cluster.slurm.priority.multifactor && cluster.slurm.priority.age_weight == 5'000);
      QVERIFY(cluster.slurm.scheduler.bf_interval == Seconds{10});
      QVERIFY(cluster.fabric->bandwidth == BytesPerSecond{25e9});
      QCOMPARE(cluster.accounting.qos.at(0).per_user.running_jobs, 5);
      QCOMPARE(outline_after_saving(platform.document), outline(cluster));
    }
    QVERIFY(Platform(conf(), {"slurm.bf_interval=10"}).cluster.slurm.scheduler.bf_window == day * 2);
    QCOMPARE(Platform(conf(), {"nodes.n.cpus=64"}).node("n01").cores, 32);
    QVERIFY(Platform(phoebe(), {"slurm.PreemptType=preempt/none"}).partition("cpu").preempt_mode == PreemptMode::Off);
  }

  void a_mistyped_option_gets_a_suggestion() {
    const std::vector<std::pair<std::string_view, std::string>> cases{
        {"node.n.count=3", "'nodes'"},
        {"nodes.nn.count=3", "'n'"},
        {"nodes.n.cuont=3", "'count'"},
        {"partitions.cpuu.max_time=1h", "'cpu'"},
        {"partitions.cpu.max_tim=1h", "'max_time'"},
        {"slurm.PriorityWeightAg=1", "'PriorityWeightAge'"},
        {"slurm.bf_intervl=1", "'bf_interval'"},
        {"slurm.SchedulerParameters=bf_intervl=1", "'bf_interval'"},
        {"qos.normal.Priorty=1", "'Priority'"},
        {"network.bandwith=1Gbps", "'bandwidth'"}};
    for (const TextFile& file : {phoebe(), conf()}) {
      for (const auto& [setting, nearest] : cases) {
        VERIFY_CONTAINS(fault_in(file, {setting}), "--set " + std::string(setting) + ": ");
        VERIFY_CONTAINS(fault_in(file, {setting}), "did you mean " + nearest);
      }
      VERIFY_CONTAINS(fault_in(file, {"nodes.n.count=-1"}), "from 0 to 1000000");
      VERIFY_CONTAINS(fault_in(file, {"slurm.bf_interval=0"}), "from 1 to 10800 seconds");
    }
  }
};

QTEST_APPLESS_MAIN(PlatformTest)
#include "platform_test.moc"
