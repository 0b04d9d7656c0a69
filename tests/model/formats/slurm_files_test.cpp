#include <regex>

#include <fmt/core.h>

#include "model/base/text.hpp"
#include "model/formats/sacctmgr.hpp"
#include "tests/support/platforms.hpp"

using namespace twinrack;
using namespace twinrack::test;
namespace fs = std::filesystem;

namespace {

TextFile conf(const std::string& text) { return {"absent/slurm.conf", text}; }
TextFile one_node(const std::string& node, const std::string& more = "SelectType=select/cons_tres") {
  return conf("NodeName=a " + node + "\nPartitionName=p Nodes=a\n" + more + "\n");
}
std::string sample(std::string_view name) { return contents(source_dir() / "tests/data/slurm/samples" / name); }

PlatformCounts count(const TextFile& file) {
  std::vector<std::string> notes;
  return count_platform(read_platform(file, notes), notes);
}

/// In the words of the corpus README.
std::vector<std::string> facts_of(const PlatformCounts& counts) {
  std::string partitions;
  for (const auto& one : counts.partitions)
    partitions +=
        fmt::format("{}{}{}:{}", partitions.empty() ? "" : ",", one.name, one.is_default ? "*" : "", one.nodes);
  return {fmt::format("nodes={}", counts.nodes),
          fmt::format("cpus={}", counts.cpus),
          fmt::format("gpus={}", counts.gpus),
          fmt::format("mem_mb={}", counts.memory.value),
          fmt::format("partitions={}", counts.partitions.size()),
          fmt::format("switches={}", counts.switches),
          "partition_nodes=" + partitions};
}

struct Accounts {
  explicit Accounts(std::initializer_list<std::string> texts) {
    std::vector<std::string> lines;
    for (const std::string& text : texts) read_sacctmgr({"a.txt", text}, all, lines);
    for (const std::string& line : lines) notes += line + '\n';
  }
  const Association& find(std::string_view account, std::string_view user = "") const {
    const auto found = std::ranges::find_if(all.associations, [&](const Association& one) {
      return one.account.str() == account && one.user.str() == user;
    });
    return all.associations.at(found - all.associations.begin());
  }
  const Qos& qos(std::string_view name) const {
    return all.qos.at(std::ranges::find(all.qos, Symbol(name), &Qos::name) - all.qos.begin());
  }

  Accounting all;
  std::string notes;
};

}  // namespace

/// slurm.conf, scontrol's listings and sacctmgr's.
class SlurmFilesTest : public QObject {
  Q_OBJECT

private slots:
  void only_an_old_file_with_a_dampening_factor_gets_the_classic_formula() {
    const auto uses_fair_tree = [](const std::string& lines) {
      return Platform(one_node("CPUs=1", lines)).cluster.slurm.priority.fair_tree;
    };
    QVERIFY(!uses_fair_tree("CheckpointType=checkpoint/none\nFairShareDampeningFactor=5"));
    QVERIFY(uses_fair_tree("CheckpointType=checkpoint/none\nFairShareDampeningFactor=5\nPriorityFlags=FAIR_TREE"));
    QVERIFY(uses_fair_tree("CheckpointType=checkpoint/none"));
    QVERIFY(uses_fair_tree("FairShareDampeningFactor=5"));
  }

  void the_corpus_gives_its_published_counts() {
    SKIP_WITHOUT_TEST_DATA();
    const fs::path corpus = test_data() / "corpus";
    const std::string readme = contents(corpus / "README.md");
    const std::regex row(R"(\| `([a-z0-9-]+/|show-(?:node|partition)[^`]+)`.*\| `((?:nodes|partitions)=[^`]+)`)");
    int files = 0;
    for (std::sregex_iterator match(readme.begin(), readme.end(), row), end; match != end; ++match, ++files) {
      const std::string name = (*match)[1];
      const TextFile file = read_text_file(name.ends_with('/') ? corpus / "slurm-conf" / name / "slurm.conf"
                                                               : corpus / "scontrol" / name);
      QVERIFY2(is_slurm_description(file.text) && !is_sacctmgr_output(file.text), name.c_str());
      const PlatformCounts counts = count(file);
      const std::vector<std::string> found = facts_of(counts);
      const std::string published = (*match)[2];
      for (const std::string_view fact : split(published, ";")) {
        QVERIFY2(std::ranges::find(found, fact) != found.end(), fmt::format("{}: {}", name, fact).c_str());
      }
      if (name.starts_with("show-partition")) {
        VERIFY_CONTAINS(counts.cannot_run, "`scontrol show node`");
      } else {
        const Platform platform(file);
        QCOMPARE(outline_after_saving(platform.document), outline(platform.cluster));
      }
    }
    QCOMPARE(files, 15);
  }

  void the_rest_of_the_corpus_says_what_is_missing() {
    SKIP_WITHOUT_TEST_DATA();
    const auto file = [](std::string_view name) { return read_text_file(test_data() / "corpus" / name); };
    VERIFY_CONTAINS(fault_in(file("slurm-conf/epcc-archer2-template/slurm.conf")), "this is a template");
    VERIFY_CONTAINS(fault_in(file("slurm-conf/hf-parallelcluster/slurm.conf")), "'slurm_hf.conf' is missing");
    QCOMPARE(count(file("slurm-conf/hf-parallelcluster/slurm_hfcluster.conf")).gpus, 8);
    for (const char* name :
         {"scontrol/sinfo-fredhutch.txt", "scontrol/sinfo-osc-gres.txt", "scontrol/sinfo-all-meta.txt"}) {
      VERIFY_CONTAINS(fault_in(file(name)), "a listing from sinfo");
    }
    TextFile config = file("scontrol/show-config-meta.txt");
    VERIFY_CONTAINS(count(config).cannot_run, "`scontrol show node`");
    config.text += file("scontrol/show-node-mila.txt").text;
    const Platform both(config);
    QCOMPARE(both.cluster.slurm.priority.fair_share_weight, 250'000.0);
    QVERIFY(both.cluster.slurm.preempt_type == PreemptType::PartitionPriority);
  }

  void tells_slurm_files_from_others() {
    for (const auto& entry : fs::directory_iterator(source_dir() / "tests/data/slurm/samples")) {
      const std::string name = entry.path().filename().string();
      const bool describes_cluster =
          std::regex_match(name, std::regex("slurm.conf|scontrol-show-(config|node|partition).txt|sinfo(-N-l)?.txt"));
      QVERIFY2(is_slurm_description(contents(entry.path())) == describes_cluster, name.c_str());
      QVERIFY2(is_sacctmgr_output(contents(entry.path())) == name.starts_with("sacctmgr"), name.c_str());
    }
  }

  void the_recorded_scenarios_need_no_notes() {
    for (const auto& scenario : fs::directory_iterator(source_dir() / "tests/data/slurm/scenarios")) {
      const Platform platform(read_text_file(scenario.path() / "slurm.conf"));
      QCOMPARE(platform.cluster.capacity().cpus, 2'712);
      QVERIFY2(platform.notes.find("not modelled") == std::string::npos, platform.notes.c_str());
      if (fs::exists(scenario.path() / "sacctmgr.txt"))
        QCOMPARE(Accounts({contents(scenario.path() / "sacctmgr.txt")}).notes, "");
    }
  }

  void listings_give_the_cluster_of_the_slurm_conf_behind_them() {
    const std::string listing =
        sample("scontrol-show-config.txt") + sample("scontrol-show-node.txt") + sample("scontrol-show-partition.txt");
    const Platform listed({"cluster.txt", listing}, {"down=", "partitions.cpu.state=UP"});
    QCOMPARE(outline(listed.cluster), outline(Platform(conf(sample("slurm.conf"))).cluster));
    QCOMPARE(listed.notes, "");
    QCOMPARE(std::ranges::count(Platform({"cluster.txt", listing}).cluster.nodes, true, &Node::starts_down), 2);

    const std::string nodes = sample("scontrol-show-node.txt");
    const Platform alone({"nodes.txt", "$ scontrol show node\n" + nodes});
    QCOMPARE(alone.nodes_of("cpu"), "n[1-20]");
    VERIFY_CONTAINS(alone.notes, "`scontrol show partition`");
    VERIFY_CONTAINS(alone.notes, "`scontrol show config`");
    VERIFY_CONTAINS(fault_in({"nodes.txt", nodes.substr(0, nodes.rfind("RealMemory"))}), "has no RealMemory");
    VERIFY_CONTAINS(fault_in({"partitions.txt", sample("scontrol-show-partition.txt")}), "`scontrol show node`");
  }

  void reads_the_syntax_of_slurm_conf() {
    const Platform platform(
        conf("selecttype = select/cons_tres # "
             "comment\nPriorityWeightAge=1\nPriorityWeightAge=2\nAccountingStoragePass=secret\n"
             "NodeName=DEFAULT Procs=4\nNodeName=DEFAULT RealMemory=100\nNodeName=a[1-2] \\\n  Feature=x\nNodeName=b1 "
             "CPUs=8\nNodeName=b2 State=FUTURE\n"
             "NodeSet=xs Feature=x\nDownNodes=a2 State=DOWN Reason=\"bad disk\"\n"
             "PartitionName=DEFAULT MaxTime=90 TRESBillingWeights=\"CPU=1.0,Mem=0.25G\"\nPartitionName=p Nodes=xs,b1 "
             "Priority=7 Shared=EXCLUSIVE AllowQos=High\n"));
    QCOMPARE(platform.cluster.capacity().cpus, 20);
    QVERIFY(platform.cluster.capacity().memory == Mebibytes{400});
    QCOMPARE(platform.cluster.slurm.priority.age_weight, 2.0);
    QCOMPARE(platform.nodes_of("p"), "a[1-2],b1");
    VERIFY_CONTAINS(platform.notes, "from the start: a2,b2");
    const Partition& partition = platform.partition("p");
    QVERIFY(partition.max_time == minute * 90 && partition.whole_nodes && !partition.is_default);
    QVERIFY(partition.priority_tier == 7 && partition.priority_job_factor == 7);
    QCOMPARE(partition.billing_weights->memory, 0.25 / 1'024);
    QCOMPARE(partition.allow_qos.at(0).str(), "high");
    QVERIFY(to_yaml(platform.document).find("secret") == std::string::npos);
  }

  void allocates_what_slurm_allocates() {
    const std::string smt = "Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 RealMemory=1000 ";
    const auto units = [](const std::string& node, const std::string& parameters) {
      const Platform platform(one_node(node, "SelectType=select/cons_tres\nSelectTypeParameters=" + parameters));
      return fmt::format("{}x{}", platform.node("a").cores, platform.node("a").cpus_per_core);
    };
    QCOMPARE(units(smt, "CR_Core"), "16x2");
    QCOMPARE(units(smt, "CR_CPU"), "16x2");
    QCOMPARE(units("CPUs=32", "CR_CPU"), "32x1");
    QCOMPARE(units(smt + "CPUs=16", "CR_CPU_Memory"), "16x1");
    QCOMPARE(units(smt + "CPUs=20", "CR_Core"), "16x2");
    QCOMPARE(units(smt, "CR_Socket"), "2x16");
    QCOMPARE(units(smt + "CoreSpecCount=2", "CR_Core"), "14x2");
    QCOMPARE(units(smt + "CpuSpecList=0-1,4", "CR_Core"), "14x2");
    QCOMPARE(units("Boards=2 SocketsPerBoard=2 CoresPerSocket=3", "CR_Core"), "12x1");

    const TextFile reserved = one_node(smt + "CoreSpecCount=2 MemSpecLimit=100");
    QVERIFY(Platform(reserved).node("a").memory == Mebibytes{900});
    QVERIFY(count(reserved).cpus == 32 && count(reserved).memory == Mebibytes{1'000});
    QVERIFY(Platform(reserved).cluster.slurm.memory_is_consumable);
    QVERIFY(!Platform(one_node(smt, "SelectTypeParameters=CR_CPU")).cluster.slurm.charges_whole_cores);
    const Platform plain(one_node(smt, ""));
    QVERIFY(plain.partition("p").whole_nodes && !plain.cluster.slurm.memory_is_consumable &&
            !plain.cluster.slurm.priority.multifactor);
    QVERIFY(plain.cluster.slurm.enforce_part_limits == EnforcePartLimits::No);
  }

  void lists_what_is_not_modelled() {
    const Platform platform(
        one_node("CPUs=4 Gres=gpu:2,mps:100 RealMemroy=5",
                 "SelectType=select/"
                 "cons_tres\nLicenses=x:1\nJobSubmitPlugins=lua\nSuspendTime=600\nSlurmdPort=1\nPriorityWeigthAge=1\n"
                 "SchedulerParameters=defer,bf_window=99999,bf_intervall=3\nPreemptMode=GANG\nPartitionName=q Nodes=a "
                 "OverSubscribe=FORCE:2 AllowGroups=staff MaxTim=5"));
    for (const char* part :
         {"not modelled: GRES mps", "not modelled: Licenses", "not modelled: JobSubmitPlugins",
          "not modelled: SuspendTime", "SchedulerParameters defer", "OverSubscribe=FORCE:2 in partition q",
          "gang time slices", "AllowGroups in partition q",
          "slurm.conf:8: unknown key 'PriorityWeigthAge' is ignored; did you mean 'PriorityWeightAge'?",
          "did you mean 'RealMemory'?", "did you mean 'MaxTime'?", "did you mean 'bf_interval'?",
          "bf_window is '99999'"}) {
      VERIFY_CONTAINS(platform.notes, part);
    }
    QVERIFY(platform.notes.find("SlurmdPort") == std::string::npos);
    QVERIFY(platform.cluster.slurm.scheduler.bf_window == day);
  }

  void refuses_a_bad_slurm_conf() {
    const std::vector<std::pair<TextFile, std::string>> cases{
        {one_node("CPUs=0"), "slurm.conf:1: CPUs is '0'"},
        {one_node("RealMemory=64G"), "slurm.conf:1: RealMemory is '64G'"},
        {one_node("", "NodeName=a"), "slurm.conf:3: the node a is defined twice"},
        {one_node("", "PartitionName=p Nodes=a"), "slurm.conf:3: the partition p is defined twice"},
        {one_node("", "PartitionName=q Nodes=b"), "slurm.conf:3: partitions.q.nodes: there is no node or group 'b'"},
        {one_node("", "PartitionName=q Nodes=a MaxTime=soon"), "slurm.conf:3: MaxTime is 'soon'"},
        {one_node("", "NodeName=n[1-999999999]"), "slurm.conf:3: the host list"},
        {one_node("", "what is this"), "slurm.conf:3: expected Key=Value"},
        {one_node("CPUs={{ cpus }}"), "this is a template"},
        {one_node("", "PreemptType=preempt/qos\nPreemptMode=SUSPEND"), "SUSPEND,GANG"},
        {conf("NodeName=a\n"), "no partitions are defined"},
        {conf("NodeName=a Name=gpu File=/dev/nvidia0\n"), "give the slurm.conf beside it"},
    };
    for (const auto& [file, message] : cases) VERIFY_CONTAINS(fault_in(file), message);

    std::string words;
    for (int word = 0; word < 1'000; ++word) words += fmt::format("x{},", word);
    VERIFY_CONTAINS(fault_in(one_node("", "SchedulerParameters=" + words)), "unknown scheduler parameter 'x200'");
  }

  void reads_the_files_beside_slurm_conf() {
    const Scratch scratch;
    const std::string absent = scratch.path("absent").string();
    const fs::path main = scratch.write("slurm.conf", "ClusterName=Twin\nTopologyPlugin=topology/tree\nInclude " +
                                                          absent + "/conf.d/%c.conf\nPartitionName=p Nodes=ALL\n");
    VERIFY_CONTAINS(fault_in(read_text_file(main)), "conf.d/twin.conf' is missing");
    scratch.write("conf.d/twin.conf", "NodeName=n[1-4] Gres=gpu:2\n");
    scratch.write("topology.conf",
                  "SwitchName=top Switches=s[1-2]\nSwitchName=s1 Nodes=n[1-2]\nSwitchName=s2 Nodes=n[3-5]\n");
    scratch.write("gres.conf", "NodeName=n1 Name=gpu Type=v100 File=/dev/nvidia[0-2] Cores=0\n");
    const Platform platform(read_text_file(main), {"nodes.n.count=4"});
    const Switch& top = platform.cluster.switches.at(0);
    QVERIFY(top.level == 1 && top.nodes.size() == 4 && platform.cluster.switches.at(1).level == 0);
    for (const char* part :
         {"not defined: n5", "count the GPUs of n1 differently", "a type only in gres.conf", "gres.conf's Cores"})
      VERIFY_CONTAINS(platform.notes, part);

    scratch.write("conf.d/twin.conf", "include ../slurm.conf\n");
    VERIFY_CONTAINS(fault_in(read_text_file(main)), "twin.conf:1: '../slurm.conf' is already being read");
  }

  void sacctmgr_listings_agree_with_what_was_loaded() {
    std::string resaved = sample("sacctmgr-show-qos-P.txt") + sample("sacctmgr-show-assoc-P.txt");
    std::ranges::replace(resaved, '|', ';');
    for (const Accounts& accounts : {Accounts({sample("sacctmgr.txt")}),
                                     Accounts({sample("sacctmgr-dump.txt"), sample("sacctmgr-show-qos-P.txt")}),
                                     Accounts({"Limits in March\n" + resaved})}) {
      QCOMPARE(accounts.all.associations.at(0).account.str(), "root");
      QCOMPARE(accounts.find("biology").shares, 30.0);
      QCOMPARE(accounts.find("biology").group.tres.cpus, 2'400);
      QCOMPARE(accounts.find("biology", "carol").group.tres.cpus, no_limit);
      const Association& bob = accounts.find("physics", "bob");
      QVERIFY(bob.is_default && bob.own.running_jobs == 20 && bob.qos.size() == 2);
      QCOMPARE(&accounts.all.associations.at(bob.parent), &accounts.find("physics"));
      QCOMPARE(accounts.all.qos.size(), 2U);
      QVERIFY(accounts.qos("high").priority == 100 && accounts.qos("high").per_job.wall == hour * 12);
      QCOMPARE(accounts.qos("high").per_user.running_jobs, 2);
      QCOMPARE(accounts.qos("normal").per_user.tres.gpus, 8);
      QVERIFY2(accounts.notes.find("QOS") == std::string::npos, accounts.notes.c_str());
    }
    VERIFY_CONTAINS(Accounts({sample("sacctmgr-dump.txt")}).notes, "`sacctmgr show qos -P`");
  }

  void associations_inherit() {
    const Accounts accounts(
        {"Cluster - 'c':QOS='normal,low'\nParent - 'root'\n"
         "Account - 'Lab':Description='bob's lab: "
         "wet':MaxJobs=5:MaxWall=1-00:00:00:MaxTRESPerJob=cpu=8,gres/gpu:a100=1,mem=2G:GrpTRESMins=cpu=9\n"
         "Parent - 'lab'\nAccount - sub:Fairshare=parent:QOS=+high,-low\nUser - "
         "'alice':DefaultAccount='sub':MaxJobs=-1\n"
         "Parent - sub\nUser - 'alice':Partition='gpu':DefaultAccount='sub':MaxTRESPerJob=node=2\n"});
    const Association& alice = accounts.find("sub", "alice");
    QVERIFY(alice.is_default && !accounts.find("lab", "alice").is_default);
    QVERIFY(alice.own.running_jobs == 5 && accounts.find("lab", "alice").own.running_jobs == no_limit);
    QVERIFY((alice.per_job.tres == Tres{8, Mebibytes{2'048}, no_limit, 2}) && alice.per_job.wall == day);
    QVERIFY((alice.qos == std::vector{Symbol("normal"), Symbol("high")}));
    QVERIFY(alice.partition == Symbol("gpu") && !alice.shares_of_parent && accounts.find("sub").shares_of_parent);
    VERIFY_CONTAINS(accounts.notes, "not modelled: MaxTRESPerJob on gres/gpu:a100");
    VERIFY_CONTAINS(accounts.notes, "not modelled: GrpTRESMins of account lab");

    const Accounts tree({"Account|User|Share\nroot||1\n a||2\n  b||3\n   b|bob|4\n c||5\n"});
    QCOMPARE(&tree.all.associations.at(tree.find("b").parent), &tree.find("a"));
    QCOMPARE(tree.find("c").parent, 0);
  }

  void reads_a_table_that_was_edited() {
    std::string table = "Cluster| Account| User| Share| Remarks\nx| root| | 1| a\n";
    for (int row = 0; row < 300; ++row) table += fmt::format("X| a{}| | 2.0| b\n", row);
    const Accounts accounts({table});
    QCOMPARE(accounts.find("a299").parent, 0);
    QCOMPARE(accounts.find("a299").shares, 2.0);
    QCOMPARE(accounts.notes.find("unknown key 'Remarks'"), accounts.notes.rfind("unknown key"));
    VERIFY_CONTAINS(accounts.notes, "unknown key 'Remarks'");
  }

  void refuses_bad_sacctmgr_output() {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"Cluster - c\nParent - 'lab'\n", "a.txt:2: the parent 'lab' is not an account yet"},
        {"Account - a:MaxJobs=many\n", "a.txt:1: MaxJobs is 'many'"},
        {"Account - 'a:MaxJobs=1\n", "a.txt:1: a quote is opened"},
        {"Account - a\nUsr - b\n", "a.txt:2: expected a line"},
        {"QOS - q:GrpTRES=cpus=4\n", "did you mean 'cpu'?"},
        {"Name|Priority\nq\n", "a.txt:2: this row has 1 cell"},
        {"Cluster|Account|User\nx|root|\ny|root|\n", "two clusters"},
        {"      Name   Priority  GraceTime\n---------- ---------- ----------\n", "with -P"},
        {"hello\n", "holds no accounts"},
    };
    for (const auto& one : cases) VERIFY_CONTAINS(error_of([&] { return Accounts({one.first}).notes; }), one.second);
  }
};

QTEST_APPLESS_MAIN(SlurmFilesTest)
#include "slurm_files_test.moc"
