#include "model/calibration/calibration.hpp"

#include <cmath>
#include <set>

#include "model/calibration/check.hpp"
#include "model/calibration/trial_plan.hpp"
#include "model/formats/calibration/calibrated_platform.hpp"
#include "model/formats/calibration/gpu_probe.hpp"
#include "model/formats/calibration/osu.hpp"
#include "model/formats/platform.hpp"
#include "model/work/kernel_counts.hpp"
#include "model/work/kernels.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;
using namespace twinrack::test;

#define VERIFY_WITHIN(share, actual, expected) \
  QVERIFY2(std::abs((actual) / (expected)-1) <= (share), std::to_string((actual) / (expected)).c_str())

namespace {

Machine machine_with(int cores, int threads_per_core = 1) {
  return {"lab", "made up", 1, cores, threads_per_core, Mebibytes{65'536}, Bytes{60e9}, Bytes{32e6}};
}

/// A made-up machine in closed form: 10 GB/s for a core and 25 for all, 40 GFlops in a matrix product and 5 elsewhere,
/// a third more with SMT, 0.5 us and 4 GB/s inside a node, 2 us and 1 GB/s between two, and a disk of 200 MB/s.
double seconds_for_one_iteration(const Trial& trial) {
  const std::string& name = trial.call.name.str();
  const auto n = static_cast<double>(trial.call.size);
  if (name == "triad") return 24 * n / (trial.call.threads == 1 ? 10e9 : 25e9);
  if (name == "matmul") return 2 * n * n * n / 40e9 + 24 * n * n / 10e9;
  if (name == "jacobi") return n * n * (4 / 5e9 + 16 / 10e9);
  if (name == "cg") return n * n * 60 / 10e9;  // Faster than its 64 bytes a point allow.
  if (name == "sort") return n * (std::log2(n) / 5e9 + 56 / 10e9);
  if (name == "montecarlo") return 16 * n / 5e9 / std::min<double>(trial.call.threads, 8 * 4 / 3.0);
  if (name == "pingpong") return 2 * (trial.nodes == 1 ? 0.5e-6 + n / 4e9 : 2e-6 + n / 1e9);
  return name == "checkpoint" ? n / 200e6 : 1e-3;
}

Measurements made_up_measurements() {
  Measurements measured{machine_with(8, 2), fitting_trials(machine_with(8, 2), 2)};
  for (Trial& trial : measured.trials) {
    const Seconds time{seconds_for_one_iteration(trial) * trial.call.iterations};
    trial.times = {time * 1.02, time, time * 0.99};
  }
  return measured;
}

Cluster written_and_read(const Measurements& measured) {
  std::vector<std::string> notes;
  return build_cluster(read_platform({"lab.yaml", platform_yaml(calibrate(measured))}, notes), notes);
}

// Rows of OSU 5.6 on CSD3, from github.com/stackhpc/hpc-tests.
const std::string csd3_latency =
    "# OSU MPI Latency Test v5.6.2\n# Size          Latency (us)\n0     0.98\n1     0.98\n2     0.97\n1024  1.60\n"
    "16384 5.89\n262144  27.39\n2097152 176.54\n4194304 346.79\n";
const std::string csd3_bandwidth =
    "# OSU MPI Bandwidth Test v5.6.2\n# Size      Bandwidth (MB/s)\n1  6.52\n2  13.26\n2097152 12319.60\n"
    "4194304 12316.84\n";

Curve osu(const std::string& text, OsuTest test = OsuTest::Latency) { return read_osu({"osu.txt", text}, test); }

}  // namespace

class CalibrationTest : public QObject {
  Q_OBJECT

private slots:
  void work_follows_the_textbook_counts() {
    NodeFigures node{.core_speed = {40e9}};
    node.kernel_speeds["jacobi"] = {10e9};
    const auto work = [&](const char* name, std::int64_t size, int ranks) {
      return work_of(checked({Symbol(name), size, 10, ranks, 2}), node);
    };
    QCOMPARE(work("triad", 1'000, 4).stream.value, 24 * 1'000 * 10.0);
    QCOMPARE(work("matmul", 600, 6).flops.value, 2 * 600.0 * 600 * 600 * 10);
    QCOMPARE(work("checkpoint", 1'001, 4).write.value, 10'010.0);
    // At a quarter of the core's speed; and all wait for the rank that has 34 of the 100 rows.
    const Work jacobi = work("jacobi", 100, 3);
    QCOMPARE(jacobi.flops.value, 4 * (3 * 34 * 100) * 10 * 4.0);
    QCOMPARE(jacobi.threads, 6);
    QCOMPARE(jacobi.mpi.at(0).size.value, 800.0);
    QCOMPARE(jacobi.mpi.at(0).count, 10.0);
    QCOMPARE(work("cg", 100, 4).mpi.at(1).count, 20.0);
  }

  void tiles_cover_a_matrix_on_any_number_of_ranks() {
    for (int ranks = 1; ranks <= 1'280; ++ranks) {
      std::int64_t cells = 0;
      for (int rank = 0; rank < ranks; ++rank) {
        const counts::Tile own = counts::tile(37, ranks, rank);
        cells += own.rows.count * own.columns.count;
      }
      QCOMPARE(cells, 37 * 37);
    }
  }

  void bad_calls_are_refused_with_the_remedy() {
    VERIFY_CONTAINS(error_of([] { checked({Symbol("traid")}); }), "'triad'");
    VERIFY_CONTAINS(error_of([] { checked({Symbol("pingpong")}); }), "from 2 to");
    VERIFY_CONTAINS(error_of([] { checked({Symbol("cg"), -5}); }), "grid rows, not -5");
    VERIFY_CONTAINS(error_of([] { checked({Symbol("sort"), 3'000'000'000}); }), "more ranks");
    QCOMPARE(checked({.name = Symbol("pingpong"), .ranks = 0}).ranks, 2);
  }

  void fitting_recovers_a_machine_through_its_file() {
    const Cluster cluster = written_and_read(made_up_measurements());
    const NodeFigures& node = cluster.group_of(0).figures;
    QCOMPARE(cluster.nodes.size(), 2U);
    QCOMPARE(cluster.group_of(0).cpus(), 16);
    VERIFY_WITHIN(0.001, node.core_speed.value, 40e9);
    VERIFY_WITHIN(0.001, node.core_memory_bandwidth.value, 10e9);
    VERIFY_WITHIN(0.001, node.memory_bandwidth.value, 25e9);
    VERIFY_WITHIN(0.001, node.smt_gain, 4 / 3.0);
    for (const char* name : {"jacobi", "sort", "montecarlo"}) VERIFY_WITHIN(0.001, kernel_speed(name, node).value, 5e9);
    QVERIFY(kernel_speed("cg", node).value > 1e12);
    VERIFY_WITHIN(0.005, node.local_mpi.latency.value, 0.5e-6);
    VERIFY_WITHIN(0.001, node.local_mpi.bandwidth.value, 4e9);
    VERIFY_WITHIN(0.005, cluster.network().time(Bytes{30'000}).value, 32e-6);
    VERIFY_WITHIN(0.001, cluster.file_server().write_bandwidth.value, 200e6);
    VERIFY_CONTAINS(platform_yaml(calibrate(made_up_measurements())), "on 8 cores; spread 2.0%");
  }

  void the_check_gives_the_median_of_unsigned_errors() {
    // Two ranks get 20 GB/s, so 2.4 GB take 0.12 s.
    const KernelCall call = checked({Symbol("triad"), 100'000'000, 1, 2});
    const ModelCheck check = check_model({{call, 1, {{0.1}}}, {call, 1, {{0.12}}}, {call, 1, {{0.24}}}},
                                         written_and_read(made_up_measurements()));
    QCOMPARE(check.median_error, 0.2);
    QCOMPARE(check.cases[2].error(), -0.5);
    QCOMPARE(check.largest_error, 0.5);
  }

  void disturbed_runs_are_set_aside_whatever_their_time() {
    Trial quiet;
    quiet.keep_undisturbed({{{1}, 0.9}, {{4}, 0}, {{6}, 0.05}, {{9}, 0.5}});
    QCOMPARE(quiet.median().value, 5.0);
    QVERIFY(!quiet.disturbed);
    Trial busy;
    busy.keep_undisturbed({{{1}, 0.9}, {{4}, 0.3}, {{8}, 0.5}});
    QCOMPARE(busy.median().value, 6.0);
    QVERIFY(busy.disturbed);
  }

  void held_out_cases_cover_every_kernel_and_were_not_fitted() {
    for (const int cores : {1, 2, 3, 4, 64, 256}) {
      const Machine machine = machine_with(cores, 2);
      const std::vector<Trial> held_out = held_out_trials(machine, 1);
      QVERIFY(held_out.size() >= 20);
      std::set<std::string> covered;
      for (const Trial& trial : held_out) {
        covered.insert(trial.call.name.str());
        QVERIFY(memory_of(trial.call) < machine.free_memory);
        for (const Trial& fitted : fitting_trials(machine, 1))
          QVERIFY(fitted.call.name != trial.call.name || fitted.call.size != trial.call.size);
      }
      QCOMPARE(covered.size(), kernels().size());
    }
  }

  void osu_latency_predicts_the_sizes_between_and_the_bandwidth() {
    Measurements measured = made_up_measurements();
    measured.osu_latency = osu(csd3_latency);
    const Fabric fabric = written_and_read(measured).network();
    QCOMPARE(fabric.latency.value, 0.97e-6);
    // What CSD3 measured in rows that were left out, and with osu_bw.
    VERIFY_WITHIN(0.03, fabric.time(Bytes{1'048'576}).value, 91.71e-6);
    VERIFY_WITHIN(0.10, fabric.time(Bytes{512}).value, 1.42e-6);
    VERIFY_WITHIN(0.01, fabric.bandwidth.value, 12'319.6e6);
    measured.osu_bandwidth = osu("1 1.5\n2 3\n4194304 20000\n", OsuTest::Bandwidth);
    const Fabric faster = written_and_read(measured).network();
    QCOMPARE(faster.bandwidth.value, 20e9);
    VERIFY_WITHIN(0.001, faster.time(Bytes{4'194'304}).value, 346.79e-6);
  }

  void osu_output_is_read_as_people_save_it() {
    for (const std::string text :
         {"8 0.97\n4096 1203.5", "size,latency\n8,0.97\n4096,1203.50\n", "Size;Latency (us)\n8;0,97\n4.096;1.203,50\n",
          "\"8\",\"0.97\"\n\"4,096\",\"1,203.50\"\n", "8;0,97\n4 096;1 203,50\n", "| 8 | 0.97 |\n| 4096 | 1203.5 |\n",
          "2 nodes\n0: # Size  Avg Latency(us) Validation\n0: 8 0.97 Pass\n0: 4096 1203.50 Pass\n3 warnings\n"}) {
      const Curve curve = osu(text);
      QCOMPARE(curve.size(), 2U);
      QCOMPARE(curve[0].value, 0.97e-6);
      QCOMPARE(curve[1].size.value, 4'096.0);
      QCOMPARE(curve[1].value, 1'203.5e-6);
    }
    const std::string log =
        csd3_bandwidth + csd3_latency + "# OSU MPI Allreduce Latency Test\n# Size Avg Latency(us)\n4 5.23\n";
    QCOMPARE(osu(log).size(), 8U);
    QCOMPARE(osu(log, OsuTest::Bandwidth).back().value, 12'316.84e6);
    const Curve twice = osu("8 1.0\n64 2.0\n8 3.0\n64 2.0\n");
    QCOMPARE(twice[0].value, 2e-6);
    QCOMPARE(twice[0].spread.value_or(0), 1.0);
  }

  void wrong_osu_output_is_refused() {
    VERIFY_CONTAINS(error_of([] { osu(csd3_bandwidth); }), "osu.txt:1: this is another benchmark's table");
    VERIFY_CONTAINS(error_of([] { osu("1 6.52\n2 13.26\n"); }), "look like bandwidths");
    VERIFY_CONTAINS(error_of([] { osu("srun: error\n"); }), "there is no table");
    VERIFY_CONTAINS(error_of([] { osu("8 1.0\n16 nan\n32 1.1\n"); }), "osu.txt:2: ");
    VERIFY_CONTAINS(error_of([] { osu("Size,Latency\n0,n/a\n1,1.0\n2,1.0\n"); }), "osu.txt:2: ");
    VERIFY_CONTAINS(error_of([] { osu("2097152 176.54\n4194304 34"); }), "cut short");
  }

  void the_gpu_probe_gives_the_gpus() {
    Measurements measured = made_up_measurements();
    measured.gpu = read_gpu_probe({"gpu.json", R"({"name": "Tesla X-1", "count": 4, "triad_bytes_per_s": 1.5e12,
                                                   "dgemm_flops_per_s": 2e13, "copy_bytes_per_s": 2.5e10})"});
    const NodeGroup group = written_and_read(measured).groups.front();
    QCOMPARE(group.gpu_count(), 4);
    QCOMPARE(group.gpus.front().type.str(), "tesla_x-1");
    QCOMPARE(group.figures.gpu.speed.value, 2e13);
    QCOMPARE(group.figures.gpu.memory_bandwidth.value, 1.5e12);
    QCOMPARE(group.figures.gpu.pcie.value, 2.5e10);
    VERIFY_CONTAINS(error_of([] { read_gpu_probe({"gpu.json", R"({"name": "x", "count": 0})"}); }), "'count'");
    VERIFY_CONTAINS(error_of([] { read_gpu_probe({"gpu.json", "} no GPU"}); }), "not one JSON object");
  }
};

QTEST_APPLESS_MAIN(CalibrationTest)
#include "calibration_test.moc"
