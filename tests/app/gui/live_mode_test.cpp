// The window on a live cluster: a stand-in for scontrol prints what a real Slurm did.
#include <QInputDialog>
#include <QTextBrowser>

#include <boost/algorithm/string/replace.hpp>

#include "app/gui/live/live_link.hpp"
#include "model/formats/scene_output.hpp"
#include "tests/support/playing.hpp"
#include "tests/support/recorded_cluster.hpp"
#include "tests/support/window.hpp"

using namespace twinrack;
using namespace twinrack::test;

class LiveModeTest : public QObject {
  Q_OBJECT

  Scratch cluster_;

  void answer(const std::string& what, const std::string& text) const {
    std::filesystem::rename(cluster_.write("next", text), cluster_.path(what));
  }
  static bool shows(Window& window, const QString& text) {
    return QTest::qWaitFor([&] { return window.findChild<QTextBrowser*>("live-page")->toPlainText().contains(text); },
                           120'000);
  }

private Q_SLOTS:
  void initTestCase() {
    const auto install = [&](const std::string& name, const std::string& script) {
      std::filesystem::permissions(cluster_.write("bin/" + name, "#!/bin/sh\n" + script),
                                   std::filesystem::perms::owner_all);
    };
    install("scontrol", "for last; do :; done; exec cat '" + cluster_.path().string() + "'$last");
    install("sacct", "exec cat '" + (source_dir() / "tests/data/slurm/samples/sacct-P-ALL.txt").string() + "'");
    install("sacctmgr", "");
    install("sshare", "");
    install("ssh", "echo 'ssh: Could not resolve hostname' >&2; exit 255");
    qputenv("PATH", QByteArray::fromStdString(cluster_.path("bin")) + ':' + qgetenv("PATH"));
    for (const std::string what : {"config", "job", "node", "partition", "reservation"})
      answer(what, RecordedCluster::sample("scontrol-show-" + what + ".txt"));
  }

  void followsGoesStaleAndKeepsAWhatIf() {
    Window window;
    auto& link = *window.findChild<gui::LiveLink*>();
    link.attach({"--interval=1s"});
    QVERIFY(shows(window, "twin: Live at 17:17"));
    const Seconds present = *window.state().present();
    QVERIFY(window.state().now() == present && !window.state().playing());
    const auto run = [&]() -> const Run& { return window.state().run()->run(); };
    QCOMPARE(run().calendar.format(attempt_named(run(), "train").start), "2027-01-02T17:11:51");
    QCOMPARE(attempt_named(run(), "overruns").state, JobState::Timeout);
    QVERIFY(attempt_named(run(), "wide").start > present);

    // Asked for in the past, it happens now.
    window.session().suppose("Cancel", {{.settings = {event_setting({}, "scancel 15")}}});
    QTRY_VERIFY_WITH_TIMEOUT(window.state().baseline() != nullptr, 120'000);
    QCOMPARE(attempt_named(run(), "train").end.value, present.value);

    std::filesystem::remove(cluster_.path("config"));
    QVERIFY(shows(window, "Stale since 17:17"));
    QVERIFY(window.part<QAbstractButton>("live-now").text().contains("Stale"));
    answer("config",
           boost::replace_first_copy(RecordedCluster::sample("scontrol-show-config.txt"), "T17:17:10", "T17:18:10"));
    QVERIFY(shows(window, "Live at 17:18"));
    QCOMPARE(window.state().now().value, present.value + 60);
    QVERIFY(window.state().baseline() != nullptr);

    window.session().open({.scene = "backfill"});
    QTRY_VERIFY_WITH_TIMEOUT(!link.attached(), 120'000);
    QVERIFY(!window.state().present());
  }

  void saysWhyItCannotAttach() {
    Window window;
    QString message;
    connect(&window.session(), &gui::Session::failed, this,
            [&](const gui::Failure& failure) { message = failure.message; });
    window.findChild<QAction*>("attach")->trigger();
    auto& dialog = window.part<QInputDialog>("attach-dialog");
    dialog.setTextValue("nowhere");
    dialog.accept();
    QTRY_VERIFY_WITH_TIMEOUT(message.contains("Could not resolve hostname"), 120'000);
  }
};

QTEST_MAIN(LiveModeTest)
#include "live_mode_test.moc"
