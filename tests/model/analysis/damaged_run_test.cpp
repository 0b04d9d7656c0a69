#include <QTest>

#include <nlohmann/json.hpp>

#include "model/analysis/actual_use.hpp"
#include "model/analysis/explanation_text.hpp"
#include "model/analysis/planned_starts.hpp"
#include "model/diagnosis/diagnosis_json.hpp"
#include "model/formats/open_run.hpp"
#include "model/report/html.hpp"
#include "model/study/pairing.hpp"
#include "tests/support/damaged_runs.hpp"
#include "tests/support/twinrack_process.hpp"

using namespace twinrack;
namespace fs = std::filesystem;

namespace {

/// All that the commands work out of a stored run.
void use_in_every_way(Run stored) {
  const Playback playback(std::move(stored));
  const Run& run = playback.run();
  report::to_html(report::report_of(run, {}));
  diagnosis_json(run, diagnose(run));
  summary_json(run, summarise(run));
  study::change_between(run, run, study::pair_jobs(run, run));
  const ActualUse use(playback);
  for (AttemptId id = 0; id < std::ssize(run.history.attempts); ++id) paragraphs_of(run, explain(playback, id));
  planned_starts(playback, minute * 2);
}

}  // namespace

class DamagedRunTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;

private Q_SLOTS:
  void initTestCase() {
    scratch_.write("varied.yaml", test::varied_scene);
    QCOMPARE(test::run_twinrack(scratch_.path(), {"run", "varied.yaml", "--out", "sound"}).err, "");
  }

  void a_wrong_value_is_refused_or_borne() {
    int refused = 0, borne = 0;
    test::for_each_damaged_stream(open_run(scratch_.path("sound")), [&](const std::string& stream) {
      const std::string error = test::error_of([&] { use_in_every_way(read_run_stream(stream, {Symbol("a.run")})); });
      ++(error == "no error" ? borne : refused);
    });
    QVERIFY(refused > 50 && borne > 50);
  }

  void each_command_names_the_damage() {
    const fs::path file = scratch_.path("sound/run.msgpack");
    const std::string sound = test::contents(file);
    std::string flipped = sound;
    flipped[sound.size() / 2] ^= 1;
    const auto all_say = [&](const char* cause) {
      for (const std::vector<std::string>& command : {std::vector<std::string>{"inspect", "sound"},
                                                      {"explain", "sound", "1"},
                                                      {"diagnose", "sound"},
                                                      {"report", "sound", "--out", "a.html"}}) {
        const test::Finished finished = test::run_twinrack(scratch_.path(), command);
        VERIFY_CONTAINS(finished.err, cause);
        QCOMPARE(finished.status, 2);
      }
    };
    scratch_.write("sound/run.msgpack", flipped);
    all_say("its checksum is wrong");
    scratch_.write("sound/run.msgpack", "");
    all_say("not a twinrack run");
    scratch_.write("sound/run.msgpack", sound.substr(0, sound.size() / 2));
    all_say("cut short");
    // A hole takes no room on the disk.
    fs::resize_file(file, std::uintmax_t{200} << 30U);
    all_say("cut short");
  }
};

QTEST_GUILESS_MAIN(DamagedRunTest)
#include "damaged_run_test.moc"
