#include "model/formats/scene_output.hpp"

#include "model/formats/own_file.hpp"
#include "tests/support/playing.hpp"

using namespace twinrack;
using namespace twinrack::test;

class SceneOutputTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void settings_add_jobs_and_events() {
    Document job = Document::map();
    job.add("id", Document::of("9"));
    job.add("name", Document::of("odd: {name}\n#"));
    job.add("sbatch", Document::of("-t 10"));
    const Run run = play(scene_of("jobs: {name: only, at: 1min, runs: 1h}",
                                  {appending("jobs", job), event_setting(Seconds{90.5}, "scancel 9")}));
    QCOMPARE(attempt_named(run, "only").id.number, 1);
    QCOMPARE(attempt_named(run, "odd: {name}\n#").id.number, 9);
    QCOMPARE(attempt_named(run, "odd: {name}\n#").end, Seconds{90.5});
  }

  void no_two_jobs_get_one_id() {
    const Scene scene = scene_of("jobs: [{runs: 1s}, {runs: 1s}, {id: 2, at: 1h, runs: 1s}]");
    QCOMPARE(scene.workload.jobs[1].id.number, 3);
    VERIFY_CONTAINS(error_of([] { scene_of("jobs: [{id: 2, runs: 1s}, {id: 2, runs: 1s}]"); }), "another job has");
    const Scene generated = scene_of("workload: {jobs: 20, mix: {openmp: 1}}\njobs: {id: 5, at: 9w, runs: 1s}");
    QCOMPARE(generated.workload.jobs.back().id.number, 21);
  }

  void a_saved_scene_finds_its_files_from_another_folder() {
    const Scratch scratch;
    scratch.write("in/job.sh", "#!/bin/sh\n#SBATCH -t 7\n");
    const auto scene = scratch.write("in/scene.yaml", "jobs: {script: job.sh}");
    const auto saved = scratch.write("out/saved.yaml", "");
    save_scene({.scene = scene.string(), .settings = {"nodes.n.count=24"}}, saved);
    save_scene({.scene = saved.string(), .settings = {"seed=5"}}, saved);
    const Scene reopened = load_scene({.scene = saved.string()});
    QCOMPARE(reopened.workload.jobs.at(0).time_limit, minute * 7);
    QCOMPARE(reopened.cluster.nodes.size(), 29U);
    QCOMPARE(reopened.baseline->nodes.size(), 25U);
    QCOMPARE(reopened.seed, 5U);

    VERIFY_CONTAINS(error_of([&] { save_scene({}, scene); }), "did not write it");
    QCOMPARE(contents(scene), "jobs: {script: job.sh}");
    VERIFY_CONTAINS(error_of([&] { write_own_file(scratch.path("in"), "", "mark"); }), "did not write it");
  }
};

QTEST_APPLESS_MAIN(SceneOutputTest)
#include "scene_output_test.moc"
