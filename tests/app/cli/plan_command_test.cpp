#include <random>

#include <QFloat16>  // Qt Test asks whether a Json converts to one, which needs the whole type.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "tests/support/twinrack_process.hpp"

using namespace twinrack::test;
using Json = nlohmann::json;
using Arguments = std::vector<std::string>;

namespace {

constexpr std::string_view small_cluster = R"(
platform:
  nodes:
    n: {count: 4, cores: 16, memory: 64GB, power: {idle: 100W, busy: 400W}}
    g: {cores: 16, memory: 256GB, gpus: 2, power: 300W, gpu: {power: 100W}}
  partitions: {cpu: {nodes: n}, gpu: {nodes: g}}
  storage: {read_bandwidth: 1GB/s}
replicas: 2
)";

/// Memory alone is cheaper than the nodes that would bring as much, and nothing is cheap by itself.
constexpr std::string_view price_list = R"(
prices:
  items:
    node: {nodes: n, price: 10000, most: 3}
    memory: {memory: n, size: 64GB, price: 3000}
    gpu: {gpus: g, price: 11000, most: 2}
    storage: {set: {storage.read_bandwidth: 3GB/s}, price: 13000}
)";

/// A job every `minutes`, for most of a day.
std::string steady_jobs(std::string_view job, int minutes = 10) {
  std::string jobs = "jobs:\n";
  for (int i = 0; i < 100; ++i) jobs += fmt::format("  - {{at: {}min, user: u{}, {}}}\n", i * minutes, i % 10, job);
  return jobs;
}

/// Ten jobs at a time of a half node each: five nodes' worth.
const std::string short_of_cpus = steady_jobs("sbatch: -c 8 --mem=1G -t 120, runs: 99min");

Json result_of(const std::string& study, Arguments arguments = {"plan"}) {
  const Scratch scratch;
  scratch.write("s.yaml", study);
  arguments.insert(arguments.end(), {"s.yaml", "--json"});
  const Finished finished = run_twinrack(scratch.path(), arguments);
  if (finished.status != 0) qFatal("%s", finished.err.c_str());
  return Json::parse(finished.out);
}

Json plan_for(const std::string& jobs, std::string_view more = "policies: []", std::string_view prices = price_list) {
  return result_of(
      fmt::format("{}{}{}targets: [95% of jobs start within 10 min]\n{}\n", small_cluster, prices, jobs, more));
}

Json choice_of(const Json& plan) {
  return plan["choice"].is_null() ? Json{{"name", "nothing"}} : plan["options"][plan["choice"].get<int>()];
}

}  // namespace

class PlanCommandTest : public QObject {
  Q_OBJECT

private slots:
  void it_buys_what_is_short_data() {
    QTest::addColumn<std::string>("jobs");
    QTest::addColumn<QString>("purchase");
    QTest::newRow("CPUs") << short_of_cpus << "1 x node";
    // Seven at a time, of which a node holds one, or with twice the memory two.
    QTest::newRow("memory") << steady_jobs("sbatch: -c 1 --mem=60G -t 90, runs: 69min") << "4 x memory";
    QTest::newRow("GPUs") << steady_jobs("sbatch: -p gpu --gpus=1 -t 60, runs: 39min") << "2 x gpu";
    // 1.5 GB/s on average.
    QTest::newRow("storage") << steady_jobs("sbatch: -c 8 --mem=1G -t 600, work: {read: 900GB, cpu: 1min}")
                             << "1 x storage";
    QTest::newRow("nothing") << steady_jobs("sbatch: -t 60, runs: 30min") << "no change";
  }
  void it_buys_what_is_short() {
    QFETCH(std::string, jobs);
    QFETCH(QString, purchase);
    // All 48 options, and then too few tries for that.
    for (const char* search : {"policies: []", "policies: []\ntries: 20"}) {
      const Json choice = choice_of(plan_for(jobs, search));
      QCOMPARE(choice["name"].get<std::string>(), purchase.toStdString());
      QVERIFY(choice["confirmation"]["targets"][0]["met"]);
    }
  }

  void its_choice_is_that_of_trying_everything_and_holds_on_other_seeds() {
    const std::string study = std::string(small_cluster) + R"(
workload: {duration: 4d, load: 0.9}
targets: [95% of GPU jobs start within 2 h, 92% of CPU jobs start within 2 h]
)";
    const std::string prices =
        "policies: []\nprices: {items: {node: {nodes: n, price: 10, most: 4}, gpu: {nodes: g, price: 23, most: 3}, "
        "memory: {memory: n, size: 64GB, price: 3}}}\n";
    // The same list as a sweep, and its cheapest variant that is sure to meet both, priced here.
    const Json swept = result_of(
        study + "vary: {nodes.n.count: {from: 4, to: 8}, nodes.g.count: [1, 2, 3, 4], nodes.n.memory: [64GB, 128GB]}",
        {"sweep", "--replicas", "10"});
    int least = 1'000;
    for (const Json& variant : swept["variants"]) {
      const int nodes = std::stoi(variant["values"][0].get<std::string>());
      const int price = 10 * (nodes - 4) + 23 * (std::stoi(variant["values"][1].get<std::string>()) - 1) +
                        (variant["values"][2] == "64GB" ? 0 : 3 * nodes);
      if (std::ranges::all_of(variant["targets"],
                              [](const Json& target) { return target["figure"]["low"] >= target["goal"]; }))
        least = std::min(least, price);
    }
    QVERIFY(least > 0 && least < 1'000);

    const Json whole = result_of(study + prices);
    const Json searched = result_of(study + prices + "tries: 25");
    qInfo("the cheapest costs %d; the search tried %zu of %zu options", least, searched["options"].size(),
          whole["options"].size());
    QCOMPARE(whole["options"].size(), 40U);
    QCOMPARE(choice_of(whole)["price"], least);
    QCOMPARE(choice_of(searched)["name"], choice_of(whole)["name"]);

    std::string chosen = "variants:\n  chosen:\n";
    const Json settings = choice_of(whole)["settings"];
    for (std::string setting : settings) chosen += "    " + setting.replace(setting.find('='), 1, ": ") + '\n';
    const Json again = result_of(study + chosen, {"sweep", "--seed", "77", "--replicas", "100"});
    for (const Json& target : again["variants"][0]["targets"]) QVERIFY(target["met"]);
  }

  void it_says_so_when_nothing_meets_the_targets() {
    for (const char* limit : {"budget: 9999", "power_cap: 2.4kW", "power_cap: 1kW"}) {
      const Json plan = plan_for(short_of_cpus, limit);
      QVERIFY(plan["choice"].is_null() && plan["exhaustive"]);
      VERIFY_CONTAINS(plan["answer"].get<std::string>(), "Nothing ");
    }
    // Six jobs of 106 ask for more than any node on the list has.
    const std::string too_big = "  - {sbatch: --array=1-6 --mem=1T, runs: 1h}\n";
    VERIFY_CONTAINS(plan_for(short_of_cpus + too_big, "budget: 10000")["answer"].get<std::string>(),
                    "6 jobs cannot run at all");
    // Four nodes of 400 W, one of 500 W, and one more of 400 W.
    QCOMPARE(choice_of(plan_for(short_of_cpus, "power_cap: 2.5kW\nbudget: 10000"))["peak_power_w"], 2'500);
  }

  void a_free_change_comes_first_unless_it_rejects_jobs() {
    QCOMPARE(choice_of(plan_for(short_of_cpus, "budget: 10000\npolicies: {lend: {partitions.cpu.nodes: ALL}}"))["name"],
             "lend");
    // Without the one long job, 99% would start at once.
    const std::string jobs =
        steady_jobs("sbatch: -c 8 -t 60, runs: 50min") + "  - {sbatch: -N 2 -n 32 -t 900, runs: 14h}\n";
    QCOMPARE(choice_of(plan_for(jobs, "budget: 10000\npolicies: {cap: {partitions.cpu.max_time: 2h}}"))["name"],
             "1 x node");
  }

  void a_policy_that_lists_nodes_keeps_the_new_ones_data() {
    QTest::addColumn<std::string>("item");
    QTest::newRow("more of a group") << std::string("n");
    QTest::newRow("a new kind") << std::string("{cores: 16, memory: 64GB}");
  }
  void a_policy_that_lists_nodes_keeps_the_new_ones() {
    QFETCH(std::string, item);
    // Twelve jobs at a time of a half node each: today's four nodes, the lent one, and one more.
    const Json choice =
        choice_of(plan_for(steady_jobs("sbatch: -c 8 --mem=1G -t 150, runs: 119min"),
                           "policies: {lend: {partitions.cpu.nodes: 'n[1-4],g1'}}",
                           fmt::format("prices: {{items: {{x: {{nodes: {}, price: 1, most: 2}}}}}}\n", item)));
    QCOMPARE(choice["name"].get<std::string>(), "1 x x, with lend");
    for (const std::string setting : choice["settings"]) QVERIFY(setting.find('\n') == std::string::npos);
  }

  void it_says_whose_demand_grows() {
    const Json plan = plan_for(steady_jobs("sbatch: -p gpu --gpus=1 -t 60, runs: 9min"),
                               "policies: []\ngrowth: 10%\ngrowth_of: gpu", "");
    VERIFY_CONTAINS(plan["answer"].get<std::string>(), "1.1 times today's demand from GPU jobs");
    VERIFY_CONTAINS(plan["headroom"]["sentence"].get<std::string>(), "demand from GPU jobs");
  }

  void electricity_can_decide() {
    constexpr std::string_view two_types = R"(
prices:
  electricity: {}
  lifetime: 4
  items:
    hot: {{nodes: {{cores: 16, memory: 64GB, power: 1kW}}, partitions: cpu, price: 9000, most: 1}}
    cool: {{nodes: n, with: {{power: 200W}}, price: 10000, most: 1}}
)";
    QCOMPARE(choice_of(plan_for(short_of_cpus, "", fmt::format(two_types, 0.01)))["name"], "1 x hot");
    const Json choice = choice_of(plan_for(short_of_cpus, "", fmt::format(two_types, 0.25)));
    QCOMPARE(choice["name"], "1 x cool");
    QCOMPARE(choice["electricity"], std::round(0.2 * 24 * 365.25 * 4 * 0.25));
  }

  void the_frontier_is_the_options_that_none_beats() {
    const Json options = plan_for(short_of_cpus)["options"];
    const auto wait = [](const Json& option) { return option["mean_wait_s"]["value"].get<double>(); };
    for (const Json& option : options) {
      const bool is_beaten = std::ranges::any_of(
          options, [&](const Json& other) { return other["cost"] < option["cost"] && wait(other) <= wait(option); });
      QCOMPARE(option["on_frontier"].get<bool>(), !is_beaten);
    }
  }

  void today_stops_coping_where_the_work_fills_it() {
    // 40 users' jobs fill half of the CPUs, so no growth past 2 can be served.
    std::mt19937 random(1);
    std::string jobs = "jobs:\n";
    for (int i = 0; i < 1'600; ++i)
      jobs += fmt::format("  - {{at: {}s, user: u{}, sbatch: -t 600, runs: 8h}}\n", i * 900, random() % 40);
    const Json plan = result_of(std::string(small_cluster) + jobs +
                                "targets: [mean wait under 2 h]\ngrowth: 50%\nyears: 3\npolicies: []\n" +
                                "prices: {items: {node: {nodes: n, price: 1}}}");
    const Json& headroom = plan["headroom"];
    QVERIFY2(headroom["copes_at"] > 1.7 && headroom["fails_at"] < 2.2, headroom["sentence"].dump().c_str());
    QCOMPARE(headroom["years_left"].get<double>(), std::log(headroom["copes_at"].get<double>()) / std::log(1.5));
    // 3.375 times 32 CPUs need seven nodes.
    QCOMPARE(choice_of(plan)["name"], "3 x node");
  }

  void faults_in_a_price_list_are_told_before_simulating() {
    const auto fault = [](std::string_view rest) {
      const Scratch scratch;
      scratch.write("s.yaml", fmt::format("{}{}targets: [mean wait under 1h]\n{}", small_cluster, short_of_cpus, rest));
      scratch.write("empty.yaml", "");
      const Finished finished = run_twinrack(scratch.path(), {"plan", "s.yaml"});
      return finished.status == 2 && !exists(scratch.path("s-results")) ? finished.err : "not refused at once";
    };
    VERIFY_CONTAINS(fault("prices: {items: {x: {nodes: m, price: 1}}}"), "x: the platform has no nodes in a group 'm'");
    VERIFY_CONTAINS(fault("prices: {items: {x: {set: {storage.speed: 1}, price: 1}}}"), "unknown key 'speed'");
    VERIFY_CONTAINS(fault("power_cap: 9kW\nprices: {items: {x: {nodes: n, with: {gpus: 2}, price: 1}}}"),
                    "leaves out their GPUs");
    VERIFY_CONTAINS(fault("power_cap: 9kW\nprices: {items: {x: {nodes: {cores: 4, memory: 1GB}, price: 1}}}"),
                    "needs the power of the nodes 'x'");
    VERIFY_CONTAINS(fault("policies: {x: {slurm.PriorityWieghtAge: 1}}"), "PriorityWeightAge");
    VERIFY_CONTAINS(fault("prices: {items: {x: {nodes: n, price: 1, step: 4, most: 2}}}"), "below the `step` of 4");
    VERIFY_CONTAINS(fault("prices: empty.yaml"), "empty.yaml: this price list has no `items`");
    VERIFY_CONTAINS(fault("vary: {seed: {from: 1, to: 1000}, a: {from: 1, to: 1000}, b: {from: 1, to: 1000}}"),
                    "vary.a: a study may have at most 100,000 variants");
    VERIFY_CONTAINS(fault("growth_of: user.nobody"), "s.yaml: growth_of: ");
    VERIFY_CONTAINS(fault("variants: {big: {nodes.n.count: 8}}\nvary: {nodes.n.count: [3, 5]}"),
                    "the variant 'big' sets this too");
  }
};

QTEST_GUILESS_MAIN(PlanCommandTest)
#include "plan_command_test.moc"
