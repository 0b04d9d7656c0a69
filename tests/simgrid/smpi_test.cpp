// MPI on the twin: the cost model, the kernels under SMPI, and a user's program on an exported platform.
#include "simgrid/launch/smpi.hpp"

#include <cmath>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/formats/simgrid_folder.hpp"
#include "model/work/kernels.hpp"
#include "model/work/mpi_cost.hpp"
#include "model/work/steps.hpp"
#include "simgrid/launch/process.hpp"
#include "tests/support/osu_figures.hpp"
#include "tests/support/platforms.hpp"

#define VERIFY_WITHIN(got, wanted, fraction) \
  QVERIFY2(error_in(got, wanted) <= (fraction), fmt::format("{} is not {}", got, wanted).c_str())

namespace twinrack::test {
namespace {

using Settings = std::initializer_list<std::string_view>;

double error_in(double got, double wanted) { return std::abs(got / wanted - 1); }

Cluster phoebe(Settings settings = {}) {
  return Platform(read_text_file(source_dir() / "platforms/phoebe.yaml"), settings).cluster;
}

/// Round figures, with memory so fast that it does not count.
Cluster plain_cluster(Settings settings = {}) {
  return Platform({"plain.yaml", R"(
nodes:
  n: {count: 8, cores: 4, memory: 1GB, memory_bandwidth: 1000000TB/s, core_memory_bandwidth: 1000000TB/s,
      local_mpi: {latency: 1us, bandwidth: 10GB/s}}
network: {latency: 5us, bandwidth: 1GB/s}
)"},
                  settings)
      .cluster;
}

NodeUses packed(const Cluster& cluster, int ranks, int threads, int ranks_per_node) {
  std::vector<NodeId> nodes;
  for (const SmpiHost& host : all_hosts(cluster)) nodes.push_back(host.node);
  return pack_ranks(cluster, nodes, ranks, threads, ranks_per_node);
}

ExchangeCost cost_of(Pattern pattern, double bytes, const Cluster& cluster, int ranks, int ranks_per_node) {
  return exchange_cost({pattern, Bytes{bytes}}, cluster, packed(cluster, ranks, 1, ranks_per_node));
}

double microseconds(Seconds time) { return time.value * 1e6; }

KernelResult simulated(const KernelCall& call, const Cluster& cluster, int ranks_per_node = 0) {
  KernelResult result = run_smpi(call, cluster, packed(cluster, call.ranks, call.threads, ranks_per_node));
  if (!result.failure.empty()) throw std::runtime_error(result.failure);
  return result;
}

double modelled(const KernelCall& call, const Cluster& cluster, int ranks_per_node = 0) {
  const NodeUses uses = packed(cluster, call.ranks, call.threads, ranks_per_node);
  return time_alone(work_of(call, cluster.group_of(uses.front().node).figures), cluster, uses).value;
}

}  // namespace

class SmpiTest : public QObject {
  Q_OBJECT

  /// One-way microseconds between the first and last rank of a user's program, started as the docs say.
  std::vector<double> own_ping_pong(const Cluster& cluster, int ranks, const std::vector<int>& sizes) const {
    write_simgrid_folder(scratch_.path("twin"), cluster, all_hosts(cluster));
    std::vector<std::string> command{"env", "--chdir", scratch_.path(), "smpirun", "-platform", "twin/platform.xml"};
    command.insert(command.end(), {"-hostfile", "twin/hostfile", "-np", std::to_string(ranks),
                                   "--cfg=smpi/simulate-computation:no", "./timing", "pingpong"});
    for (const int size : sizes) command.push_back(std::to_string(size));
    const ProcessResult run = run_process(command, minute * 5);
    if (!run.failure.empty()) throw std::runtime_error(run.errors);
    std::vector<double> times;
    for (const std::string_view line : split(run.output, "\n")) times.push_back(to_number<double>(line).value() * 1e6);
    return times;
  }

  Scratch scratch_;

private slots:
  void initTestCase() {
    const std::string source = source_dir() / "tests/data/mpi/timing.c";
    QCOMPARE(run_process({"smpicc", source, "-o", scratch_.path("timing")}, minute * 5).failure, "");
  }

  void costs_follow_the_textbook() {
    const Cluster cluster = plain_cluster();
    const auto time = [&](Pattern pattern, double bytes, int ranks, int ranks_per_node) {
      return microseconds(cost_of(pattern, bytes, cluster, ranks, ranks_per_node).alone);
    };
    QCOMPARE(time(Pattern::Allreduce, 1'000, 1, 1), 0.0);
    VERIFY_WITHIN(time(Pattern::PingPong, 1'000, 2, 1), 2 * (5 + 1.0), 1e-6);
    VERIFY_WITHIN(time(Pattern::PingPong, 1'000, 2, 2), 2 * (1 + 0.1), 1e-6);
    VERIFY_WITHIN(time(Pattern::Halo, 1'000, 32, 4), 2 * (5 + 1.0), 1e-6);
    // Two rounds inside a node, and three with four messages on each link.
    VERIFY_WITHIN(time(Pattern::Allreduce, 1'000, 32, 4), 2 * 1.1 + 3 * (5 + 4.0), 1e-6);
    VERIFY_WITHIN(time(Pattern::Allreduce, 800'000, 8, 1), 2 * 7 * (5 + 100.0), 1e-6);
    VERIFY_WITHIN(time(Pattern::AllToAll, 1'000, 32, 4), 3 * 1.1 + 28 * (5 + 4.0), 1e-6);
  }

  void only_traffic_between_leaves_takes_the_uplink() {
    const Cluster tree = plain_cluster({"network.nodes_per_leaf=2"});
    const ExchangeCost all = cost_of(Pattern::AllToAll, 1'000, tree, 32, 4);
    QCOMPARE(all.sent_by_node.value, 4 * 28 * 1'000.0);
    QCOMPARE(all.sent_by_leaf.value, 4 * 24 * 1'000.0);
    const ExchangeCost sum = cost_of(Pattern::Allreduce, 1'000, tree, 32, 4);
    QCOMPARE(sum.sent_by_node.value, 3 * 4 * 1'000.0);
    QCOMPARE(sum.sent_by_leaf.value, 2 * 4 * 1'000.0);
    QCOMPARE(cost_of(Pattern::AllToAll, 1'000, tree, 8, 4).sent_by_leaf.value, 0.0);
    QCOMPARE(cost_of(Pattern::Halo, 1'000, tree, 4, 4).sent_by_node.value, 0.0);
  }

  void ping_pong_matches_real_infiniband() {
    const Cluster cluster = phoebe();
    std::vector<int> sizes(csd3.size());
    std::ranges::transform(csd3, sizes.begin(), &OsuRow::bytes);
    const std::vector<double> own = own_ping_pong(cluster, 65, sizes);
    QCOMPARE(own.size(), csd3.size());
    for (std::size_t i = 0; i < csd3.size(); ++i) {
      const OsuRow& row = csd3[i];
      VERIFY_WITHIN(own[i], row.latency, 0.1);
      VERIFY_WITHIN(microseconds(cost_of(Pattern::PingPong, row.bytes, cluster, 2, 1).alone) / 2, row.latency, 0.1);
      if (row.bytes == 0) continue;
      const KernelCall call{Symbol("pingpong"), row.bytes, 10, 2};
      VERIFY_WITHIN(microseconds(simulated(call, cluster, 1).time) / 20, row.latency, 0.1);
    }
  }

  void allreduce_is_near_real_infiniband() {
    const Cluster cluster = phoebe();
    std::vector<double> of_model;
    std::vector<double> of_smpi;
    for (const OsuRow& row : csd3) {
      if (row.allreduce == 0) continue;
      const Seconds cost = cost_of(Pattern::Allreduce, row.bytes, cluster, 64, 32).alone;
      of_model.push_back(error_in(microseconds(cost), row.allreduce));
      const KernelCall call{Symbol("allreduce"), std::max(1, row.bytes / 8), 2, 64};
      of_smpi.push_back(error_in(microseconds(simulated(call, cluster, 32).time) / 2, row.allreduce));
    }
    qInfo("median error: %.3f by the cost model, %.3f under SMPI", median_of(of_model), median_of(of_smpi));
    QVERIFY(median_of(of_model) <= 0.3);
    QVERIFY(median_of(of_smpi) <= 0.3);
  }

  void exported_links_have_their_figures() {
    const Cluster tree = plain_cluster({"network.nodes_per_leaf=2", "network.oversubscription=8"});
    VERIFY_WITHIN(own_ping_pong(tree, 4, {100'000}).at(0), 1 + 10.0, 0.01);
    VERIFY_WITHIN(own_ping_pong(tree, 8, {100'000}).at(0), 5 + 100.0, 0.01);
    VERIFY_WITHIN(own_ping_pong(tree, 9, {100'000}).at(0), 5 + 400.0, 0.01);
    const Cluster off_fabric = plain_cluster({"nodes.n.on_fabric=no", "nodes.n.ethernet=100MB/s"});
    VERIFY_WITHIN(own_ping_pong(off_fabric, 5, {100'000}).at(0), 5 + 1'000.0, 0.01);
  }

  void exported_nodes_keep_their_own_costs_for_eager_messages() {
    const Cluster cluster = phoebe();
    const std::vector<int> sizes{1, 128, 1'000, 4'096, 8'191};
    const std::vector<double> own = own_ping_pong(cluster, 2, sizes);
    const MessageCost& inside = cluster.group_of(*cluster.find_node("n1")).figures.local_mpi;
    for (std::size_t i = 0; i < sizes.size(); ++i)
      VERIFY_WITHIN(own.at(i), microseconds(inside.time(Bytes{1} * sizes[i])), 0.05);
  }

  void odd_names_stay_text() {
    Cluster cluster = plain_cluster();
    cluster.nodes[0].name = "<a&b>'é:2";
    VERIFY_WITHIN(own_ping_pong(cluster, 5, {1'000}).at(0), 5 + 1.0, 0.01);
    VERIFY_WITHIN(microseconds(simulated({Symbol("pingpong"), 1'000, 1, 2}, cluster, 1).time), 2 * (5 + 1.0), 0.01);
  }

  void ranks_share_memory_cores_and_storage() {
    const Cluster cluster = phoebe();
    const auto time = [&](const char* name, int ranks, int threads) {
      return simulated({Symbol(name), 1'280'000, 1, ranks, threads}, cluster).time.value;
    };
    constexpr double triad_bytes = 24 * 1'280'000;
    VERIFY_WITHIN(time("triad", 1, 1), triad_bytes / 26e9, 0.01);
    VERIFY_WITHIN(time("triad", 64, 1), triad_bytes / 266e9, 0.01);
    VERIFY_WITHIN(time("triad", 4, 32), triad_bytes / (2 * 266e9), 0.01);
    VERIFY_WITHIN(time("montecarlo", 1, 1) / time("montecarlo", 1, 128), 64 * 1.2, 0.01);
    VERIFY_WITHIN(time("checkpoint", 4, 64), 1'280'000 / 1.5e9, 0.01);
  }

  void cost_model_matches_smpi_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<int>("size");
    QTest::addColumn<int>("ranks");
    QTest::addColumn<int>("threads");
    QTest::addColumn<int>("ranks_per_node");
    const std::vector<std::tuple<const char*, int, int>> sizes{
        {"triad", 20'000, 1'000'000}, {"matmul", 100, 400},      {"jacobi", 300, 1'100},
        {"cg", 300, 1'100},           {"sort", 50'000, 300'000}, {"montecarlo", 10'000, 2'000'000},
        {"pingpong", 100, 100'000},   {"allreduce", 4, 5'000},   {"checkpoint", 100'000, 1'000'000}};
    const std::vector<std::array<int, 3>> layouts{{2, 1, 0},  {6, 4, 0},   {5, 128, 0},
                                                  {12, 8, 3}, {64, 1, 32}, {70, 1, 0}};
    for (const auto& [name, small, large] : sizes) {
      for (const int size : {small, large}) {
        for (const auto& [ranks, threads, per_node] : layouts)
          QTest::addRow("%s %d on %dx%d", name, size, ranks, threads) << name << size << ranks << threads << per_node;
      }
    }
  }
  void cost_model_matches_smpi() {
    QFETCH(QString, name);
    QFETCH(int, size);
    QFETCH(int, ranks);
    QFETCH(int, threads);
    QFETCH(int, ranks_per_node);
    const Cluster cluster = phoebe();
    const int iterations = name == "sort" || name == "checkpoint" || name == "matmul" ? 1 : 5;
    const KernelCall call{Symbol(name.toStdString()), size, iterations, ranks, threads};
    const double of_smpi = simulated(call, cluster, ranks_per_node).time.value;
    const double of_model = modelled(call, cluster, ranks_per_node);
    qInfo("error %+.3f", of_model / of_smpi - 1);
    for (const char* miss : {"jacobi 300 on 64x1", "jacobi 300 on 70x1", "cg 300 on 12x8", "cg 300 on 70x1"})
      QEXPECT_FAIL(miss, "one rank's messages overlap another's memory traffic, and the model adds the two", Continue);
    VERIFY_WITHIN(of_model, of_smpi, 0.15);
  }

  void oversubscription_slows_an_all_to_all_alike() {
    const Cluster tree = phoebe({"network.nodes_per_leaf=2", "network.oversubscription=8"});
    const KernelCall call{Symbol("sort"), 2'000'000, 1, 8, 64};
    const double of_smpi = simulated(call, tree).time.value;
    QVERIFY(of_smpi > 1.5 * simulated(call, phoebe()).time.value);
    VERIFY_WITHIN(modelled(call, tree), of_smpi, 0.15);
  }

  void answers_are_the_native_ones_on_all_of_phoebe_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<int>("size");
    for (const KernelInfo& kernel : kernels()) {
      const bool is_square = kernel.size_unit.ends_with("rows");
      QTest::newRow(std::string(kernel.name).c_str()) << std::string(kernel.name).c_str()
                                                      << (is_square                    ? 300
                                                          : kernel.name == "allreduce" ? 2'000
                                                                                       : 100'000);
    }
  }
  void answers_are_the_native_ones_on_all_of_phoebe() {
    QFETCH(QString, name);
    QFETCH(int, size);
    KernelCall call{Symbol(name.toStdString()), size, 1, 2};
    const KernelResult native = run_native(call);
    QCOMPARE(native.failure, "");
    // On 1,280 ranks a sort sends three million messages, which takes too long for a test.
    call.ranks = name == "sort" ? 256 : 1'280;
    VERIFY_WITHIN(simulated(call, phoebe()).answer, native.answer, 1e-9);
  }
};

}  // namespace twinrack::test

QTEST_GUILESS_MAIN(twinrack::test::SmpiTest)
#include "smpi_test.moc"
