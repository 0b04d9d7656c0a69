#include <random>

#include <fmt/format.h>

#include "model/formats/run_stream.hpp"
#include "model/scheduler/placement/books.hpp"
#include "model/scheduler/placement/node_set.hpp"
#include "tests/support/playing.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

constexpr int seeds = 60;

/// Makes up small, crowded scenes that use every feature at once.
class SceneMaker {
public:
  explicit SceneMaker(unsigned seed) : random_(seed) {}

  int between(int low, int high) { return low + static_cast<int>(random_() % static_cast<unsigned>(high - low + 1)); }
  std::string one_of(std::initializer_list<const char*> choices) {
    return choices.begin()[between(0, static_cast<int>(choices.size()) - 1)];
  }
  std::string sometimes(int one_in, const std::string& text) { return between(1, one_in) == 1 ? text : ""; }

  /// With `troubles`, jobs also depend on each other, hit limits, are preempted, and meet an admin.
  Scene mixed(Policy policy, bool troubles) {
    const Scratch scratch;
    scratch.write("slurm.conf", configuration(troubles));
    scratch.write("topology.conf",
                  "SwitchName=l Nodes=a[1-3]\nSwitchName=r Nodes=a[4-5],g[1-2]\nSwitchName=top Switches=l,r\n");
    scratch.write(
        "accounts.txt",
        "Cluster - 'c':Fairshare=1\nParent - 'root'\nAccount - 'x':Fairshare=3:GrpTRES=cpu=48\nAccount - "
        "'y':Fairshare=1\n"
        "Parent - 'x'\nUser - 'u0':MaxJobs=3\nUser - 'u1'\nParent - 'y'\nUser - 'u2':GrpTRES=node=3\nUser - 'u3'\n");
    std::string yaml = fmt::format("platform: slurm.conf\npolicy: {}\n{}jobs:\n", to_string(policy),
                                   troubles ? "accounts: accounts.txt\n" : "");
    constexpr int jobs = 60;
    for (int job = 0, at = 0; job < jobs; ++job, at += between(0, 2) * between(0, 120)) {
      const int minutes = between(1, 40);
      std::string options = request();
      if (troubles) options += trouble(job);
      yaml += fmt::format("- {{name: j{}, at: {}s, user: u{}, runs: {}s, exit: {}, sbatch: '-t {} {}'}}\n", job, at,
                          between(0, 3), between(1, minutes * 66), between(0, 9) / 9, minutes, options);
    }
    if (troubles) yaml += events(jobs);
    return load_scene({.scene = scratch.write("scene.yaml", yaml).string()});
  }

  /// An SWF log on a pool of processors.
  Scene pool(Policy policy) {
    const Scratch scratch;
    std::string log = "; MaxProcs: 32\n; MaxNodes: " + one_of({"4", "32"}) + "\n";
    for (int job = 1, at = 0; job <= 150; ++job, at += between(0, 300)) {
      const int limit = between(10, 3000);
      const int cpus = between(1, between(1, 32));
      log += fmt::format("{} {} -1 {} {} -1 -1 {} {} -1 1 1 1 -1 -1 -1 -1 -1\n", job, at,
                         between(0, 3) == 0 ? limit : between(1, limit), cpus, cpus, limit);
    }
    return load_scene({.workload = scratch.write("log.swf", log).string(), .policy = policy});
  }

private:
  std::string configuration(bool troubles) {
    std::string text =
        "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\nDefMemPerCPU=1000\nGresTypes=gpu\n"
        "PriorityType=priority/"
        "multifactor\nPriorityCalcPeriod=2\nPriorityMaxAge=1:00:00\nPriorityDecayHalfLife=1:00:00\n";
    for (const char* weight : {"Age", "Fairshare", "JobSize"})
      text += sometimes(2, fmt::format("PriorityWeight{}=10000\n", weight));
    text += "SchedulerParameters=" +
            one_of({"bf_interval=30", "bf_window=20,bf_resolution=300", "bf_max_job_test=4", "bf_max_job_user=2",
                    "default_queue_depth=2,sched_interval=100", "bf_min_age_reserve=600,bf_interval=45"}) +
            "\n";
    text += sometimes(3, "TopologyPlugin=topology/tree\n");
    if (troubles) {
      text += "AccountingStorageEnforce=limits\nPreemptType=preempt/partition_prio\nPreemptMode=" +
              one_of({"REQUEUE", "CANCEL", "SUSPEND,GANG"}) + "\n";
      text += sometimes(4, "PreemptExemptTime=00:04:00\n");
    }
    return text +
           "NodeName=a[1-5] Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=32000 Features=x\n"
           "NodeName=g[1-2] Sockets=1 CoresPerSocket=12 RealMemory=64000 Gres=gpu:k:2,gpu:v:2 Weight=5 Features=y\n"
           "PartitionName=main Nodes=a[1-5],g[1-2] Default=YES MaxTime=2:00:00 " +
           sometimes(3, "GraceTime=45") + "\nPartitionName=fast Nodes=a[4-5],g2 PriorityTier=2 MaxTime=30\n";
  }

  std::string request() {
    switch (between(0, 8)) {
      case 0: return fmt::format("-n {}", between(1, 70));
      case 1: return fmt::format("-c {} --mem={}G", between(1, 16), between(1, 40));
      case 2: return fmt::format("-N {} --exclusive", between(1, 5));
      case 3: return fmt::format("-N {} --ntasks-per-node={} --mem-per-cpu=2G", between(1, 4), between(1, 12));
      case 4: return fmt::format("--gres=gpu:{}{} -c {}", one_of({"", "k:", "v:"}), between(1, 3), between(1, 6));
      case 5:
        return fmt::format("--gpus={} {}", between(1, 6), one_of({"", "--cpus-per-gpu=2", "--mem-per-gpu=9G", "-n 5"}));
      case 6:
        return fmt::format("-N {} -n {} -c {} {}", between(1, 3), between(3, 8), between(1, 3),
                           one_of({"", "--hint=nomultithread", "--contiguous", "-C [x|y]"}));
      case 7: return fmt::format("-p fast -n {}", between(1, 30));
      default: return fmt::format("--array=1-{} -c {}", between(2, 6), between(1, 8));
    }
  }

  std::string trouble(int job) {
    switch (between(0, 15)) {
      case 0:
        return job == 0 ? ""
                        : fmt::format(" -d {}:{{j{}}}", one_of({"afterok", "afterany", "afternotok", "after"}),
                                      between(0, job - 1));
      case 1: return fmt::format(" --begin=now+{}", between(1, 900));
      case 2: return " -p fast,main";
      case 3: return " --array=1-5%2";
      case 4: return " --reservation=r";
      case 5: return " --exclusive=user";
      case 6: return " -J same -d singleton";
      case 7: return " --time-min=1";
      default: return "";
    }
  }

  std::string events(int jobs) {
    std::string yaml =
        "events:\n- {at: 0s, do: 'scontrol create reservation ReservationName=r StartTime=now+2400 Duration=40 "
        "Nodes=a[1-2] Users=u0,u1'}\n";
    const auto add = [&](int at, const std::string& command) {
      yaml += fmt::format("- {{at: {}s, do: '{}'}}\n", at, command);
    };
    for (int i = 0; i < 6; ++i) {
      const int at = between(0, 4000);
      const int later = at + between(1, 1500);
      const std::string job = fmt::format("{{j{}}}", between(0, jobs - 1));
      const std::string node = fmt::format("scontrol update NodeName=a{}", between(1, 5));
      switch (between(0, 5)) {
        case 0:
          add(at, node + " Reason=x State=" + one_of({"DOWN", "DRAIN"})), add(later, node + " State=RESUME");
          break;
        case 1: add(at, "scontrol hold " + job), add(later, "scontrol release " + job); break;
        case 2: add(at, "scontrol suspend " + job), add(later, "scontrol resume " + job); break;
        case 3: add(at, "scontrol requeue " + job); break;
        case 4: add(at, fmt::format("scontrol update JobId={} TimeLimit={}", job, between(1, 50))); break;
        default: add(at, "scancel " + job);
      }
    }
    return yaml;
  }

  std::mt19937 random_;
};

/// Adds up what every job holds on every node at every start and resumption, without the scheduler's own books.
std::string find_over_allocation(const Run& run) {
  const History& history = run.history;
  std::vector<Seconds> moments;
  moments.reserve(history.attempts.size() + history.interruptions.size());
  for (const Attempt& attempt : history.attempts) moments.push_back(attempt.start);
  for (const Interruption& interruption : history.interruptions) moments.push_back(interruption.when.to);
  for (const Seconds moment : moments) {
    std::vector<Share> held(run.cluster.nodes.size());
    for (AttemptId id = 0; id < std::ssize(history.attempts); ++id) {
      const Attempt& attempt = history.attempts[id];
      if (!Interval{attempt.start, attempt.end}.contains(moment)) continue;
      const bool suspended = std::ranges::any_of(history.interruptions, [&](const Interruption& interruption) {
        return interruption.attempt == id && interruption.when.contains(moment);
      });
      for (const Share& share : history.shares_of(attempt)) {
        for (NodeId node = share.first_node; node < end_node(share); ++node) {
          const NodeGroup& group = run.cluster.group_of(node);
          const bool gpu_shared = (held[node].gpus & share.gpus) != 0 || share.gpus >> group.gpu_count() != 0;
          held[node].cpus += suspended ? 0 : share.cpus;
          held[node].memory += share.memory;
          held[node].gpus |= share.gpus;
          if (gpu_shared || held[node].cpus > group.cpus() || held[node].memory > group.memory) {
            return fmt::format("{} is over-allocated at {}", run.cluster.nodes[node].name, moment.value);
          }
        }
      }
    }
  }
  return {};
}

std::string find_fault(const Run& run, const Job& job, const Attempt& attempt) {
  if (attempt.id != job.id) return "is lost";
  if (attempt.state == JobState::Running) return "never ends";
  if (!attempt.started()) {
    if (attempt.state == JobState::Cancelled) return {};
    if (attempt.reason == Symbol("Resources")) return "still waits for an idle cluster";
    return attempt.reason.empty() ? "has no reason" : "";
  }
  if (attempt.start < attempt.eligible || attempt.eligible < std::max(job.submit, job.begin))
    return "starts before it is eligible";
  const ResourceRequest& asked = job.resources;
  if (attempt.tres.cpus < std::int64_t{std::max(1, asked.tasks)} * std::max(1, asked.cpus_per_task) ||
      attempt.tres.nodes < asked.min_nodes || (asked.max_nodes > 0 && attempt.tres.nodes > asked.max_nodes) ||
      attempt.tres.gpus < std::max<std::int64_t>(asked.gpus, asked.gpus_per_node * attempt.tres.nodes)) {
    return "does not get what it asked for";
  }
  const NodeSet partition(run.cluster.nodes.size(), run.cluster.find_partition(attempt.partition)->nodes);
  for (const Share& share : run.history.shares_of(attempt)) {
    if (!partition.all_in(share.first_node, end_node(share))) return "is outside its partition";
    for (const Outage& outage : run.history.outages) {
      const bool on_node = outage.node >= share.first_node && outage.node < end_node(share);
      if (on_node && outage.when.contains(attempt.start)) return "starts on a node that is out of service";
    }
  }
  const auto id = &attempt - run.history.attempts.data();
  const auto wait = std::ranges::find(run.history.waits, id, &Wait::attempt);
  if (attempt.start > attempt.submit && (wait == run.history.waits.end() || wait->at != attempt.submit))
    return "waits without a reason";
  return {};
}

std::string as_bytes(const Run& run) {
  std::string bytes;
  write_run_stream(run, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

std::string schedule_of(const Run& run) {
  std::string text;
  for (const Attempt& attempt : run.history.attempts) {
    text += fmt::format("{} {} {} {} {}\n", to_string(attempt.id), attempt.start.value, attempt.end.value,
                        to_string(attempt.state), nodes_of(run, attempt));
  }
  return text;
}

std::string first_difference(const std::string& a, const std::string& b) {
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const std::size_t line = a.rfind('\n', at) + 1;
  return a.substr(line, 50) + " / " + b.substr(line, 50);
}

/// The start that a job would have if no other came after it and, from its arrival on, none ended early.
/// That is the reservation which conservative backfilling gives it on arrival.
Seconds promised_start(const Scene& scene, const Run& run, std::size_t job) {
  Scene cut = scene;
  cut.workload.jobs.resize(job + 1);
  const Seconds arrival = cut.workload.jobs.back().submit;
  for (std::size_t other = 0; other <= job; ++other) {
    if (run.history.attempts[other].end > arrival)
      cut.workload.jobs[other].runtime = cut.workload.jobs[other].time_limit;
  }
  return play(std::move(cut)).history.attempts[job].start;
}

}  // namespace

class PropertiesTest : public QObject {
  Q_OBJECT

private slots:
  void jobs_and_nodes_are_accounted_for_data() {
    QTest::addColumn<int>("policy");
    for (std::size_t policy = 0; policy < policy_names.size(); ++policy)
      QTest::newRow(policy_names.at(policy).data()) << static_cast<int>(policy);
  }

  void jobs_and_nodes_are_accounted_for() {
    QFETCH(int, policy);
    int started = 0;
    for (unsigned seed = 0; seed < 3 * seeds; ++seed) {
      SceneMaker maker(seed);
      const Scene scene = seed % 3 == 0 ? maker.pool(static_cast<Policy>(policy))
                                        : maker.mixed(static_cast<Policy>(policy), seed % 3 == 2);
      const Run run = play(scene);
      const std::string crowded = find_over_allocation(run);
      QVERIFY2(crowded.empty(), fmt::format("seed {}: {}", seed, crowded).c_str());
      for (std::size_t job = 0; job < scene.workload.jobs.size(); ++job) {
        const Attempt& attempt = run.history.attempts.at(job);
        const std::string fault = find_fault(run, scene.workload.jobs[job], attempt);
        QVERIFY2(fault.empty(), fmt::format("seed {}: job {} {}", seed, to_string(attempt.id), fault).c_str());
        // With nothing to stop it, a job that was accepted and is within its partition's limits runs.
        if (seed % 3 != 2)
          QVERIFY(attempt.started() || attempt.state == JobState::Rejected ||
                  attempt.reason.str().starts_with("Partition"));
        started += attempt.started() ? 1 : 0;
      }
      QVERIFY2(as_bytes(run) == as_bytes(play(scene)),
               fmt::format("seed {} plays differently a second time", seed).c_str());
    }
    QVERIFY(started > 3 * seeds * 60);
  }

  void conservative_never_delays_a_reservation() {
    int waited = 0;
    for (unsigned seed = 0; seed < 16; ++seed) {
      SceneMaker maker(seed);
      const Scene scene = seed % 2 == 0 ? maker.pool(Policy::Conservative) : maker.mixed(Policy::Conservative, false);
      const Run run = play(scene);
      for (std::size_t job = 0; job < scene.workload.jobs.size(); ++job) {
        const Attempt& attempt = run.history.attempts[job];
        if (!attempt.started()) continue;
        waited += attempt.start > attempt.submit ? 1 : 0;
        QVERIFY2(attempt.start <= promised_start(scene, run, job),
                 fmt::format("seed {}, job {}", seed, to_string(attempt.id)).c_str());
      }
    }
    QVERIFY(waited > 500);
  }

  /// The check above can fail: EASY lets later jobs delay all but the first in the queue.
  void easy_does_delay_them() {
    const Scene scene = SceneMaker(0).pool(Policy::Easy);
    const Run run = play(scene);
    int delayed = 0;
    for (std::size_t job = 0; job < scene.workload.jobs.size(); ++job) {
      delayed += run.history.attempts[job].start > promised_start(scene, run, job) ? 1 : 0;
    }
    QVERIFY(delayed > 0);
  }

  void skipping_passes_changes_nothing() {
    for (unsigned seed = 0; seed < 3 * seeds; ++seed) {
      SceneMaker maker(seed);
      const Scene scene = seed % 3 == 0 ? maker.pool(Policy::Slurm) : maker.mixed(Policy::Slurm, seed % 3 == 2);
      const std::string quick = schedule_of(play(scene));
      const std::string thorough = schedule_of(play(scene, true));
      QVERIFY2(quick == thorough,
               quick == thorough ? "" : fmt::format("seed {}: {}", seed, first_difference(quick, thorough)).c_str());
    }
  }

  /// Deep queues, fair share and preemption.
  void skipping_passes_changes_nothing_on_phoebe() {
    for (const std::uint64_t seed : {1, 2, 3}) {
      const Scene scene =
          load_scene({.seed = seed, .settings = {"workload.work=no", "workload.jobs=5000", "workload.duration=2d"}});
      const std::string quick = schedule_of(play(scene));
      const std::string thorough = schedule_of(play(scene, true));
      QVERIFY2(quick == thorough, quick == thorough ? "" : first_difference(quick, thorough).c_str());
    }
  }

  /// Queues so long that backfill stops short of their end, with arrays that use up its tests.
  void skipping_passes_changes_nothing_under_overload() {
    std::uint64_t seed = 0;
    for (const char* parameters : {"bf_max_job_test=500", "bf_max_job_test=30", "bf_max_job_user=7,bf_max_job_part=40",
                                   "bf_max_job_array_resv=3,bf_max_job_start=2,default_queue_depth=10"}) {
      const Scene scene =
          load_scene({.seed = ++seed,
                      .settings = {"workload.work=no", "workload.jobs=2500", "workload.duration=4h", "workload.load=2",
                                   fmt::format("slurm.SchedulerParameters={}", parameters)}});
      const std::string quick = schedule_of(play(scene));
      const std::string thorough = schedule_of(play(scene, true));
      QVERIFY2(quick == thorough,
               quick == thorough ? "" : (parameters + (": " + first_difference(quick, thorough))).c_str());
    }
  }

  /// Most jobs then have no start within the window.
  void skipping_passes_changes_nothing_with_a_short_window() {
    for (unsigned seed = 0; seed < seeds / 2; ++seed) {
      Scene scene = SceneMaker(seed).pool(Policy::Slurm);
      scene.cluster.slurm.scheduler.bf_window = minute * (30 + 4 * seed);
      QCOMPARE(schedule_of(play(scene)), schedule_of(play(scene, true)));
    }
  }

  void skipping_passes_changes_nothing_in_a_real_log() {
    SKIP_WITHOUT_TEST_DATA();
    const Scene scene = load_scene({.workload = (test_data() / "peers/kth.swf").string()});
    const std::string quick = schedule_of(play(scene));
    const std::string thorough = schedule_of(play(scene, true));
    QVERIFY2(quick == thorough, quick == thorough ? "" : first_difference(quick, thorough).c_str());
  }
};

QTEST_APPLESS_MAIN(PropertiesTest)
#include "properties_test.moc"
