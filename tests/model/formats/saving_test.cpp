// How files are put in place, whatever happens meanwhile.
#include <atomic>
#include <csignal>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

#include "model/formats/own_file.hpp"
#include "model/formats/staged_folder.hpp"
#include "tests/support/file_tree.hpp"

using namespace twinrack;
using namespace twinrack::test;
namespace fs = std::filesystem;

namespace {

/// Saves the files a and b, each with `text`, and calls `meanwhile` between the two.
void save(
    const fs::path& folder, const std::string& text, const std::function<void()>& meanwhile = [] {}) {
  const StagedFolder::Names files{"a", "b"};
  StagedFolder stage(folder);
  stage.write("a", text);
  meanwhile();
  stage.write("b", text);
  stage.commit(files, [&] { return fs::exists(folder / "a") ? files : StagedFolder::Names(); });
}

/// The signal that ends a copy of this process which does `action`, or 0.
int signal_that_ends(const std::function<void()>& action) {
  const pid_t child = fork();
  if (child == 0) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_DFL);
    try {
      action();
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

}  // namespace

class SavingTest : public QObject {
  Q_OBJECT

private slots:
  void an_interruption_leaves_what_was_there() {
    const Scratch scratch;
    save(scratch.path("old"), "first");
    const Tree before = tree_of(scratch.path());
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      for (const char* name : {"old", "new"}) {
        QCOMPARE(signal_that_ends([&] { save(scratch.path(name), "second", [&] { raise(signal); }); }), signal);
        QCOMPARE(tree_of(scratch.path()), before);
      }
    }
  }

  void a_hangup_under_nohup_stops_nothing() {
    const Scratch scratch;
    signal_that_ends([&] {
      std::signal(SIGHUP, SIG_IGN);
      save(scratch.path("new"), "first", [] { raise(SIGHUP); });
    });
    QCOMPARE(contents(scratch.path("new/b")), "first");
  }

  void a_kill_leaves_what_was_there_and_the_next_save_clears_up() {
    const Scratch scratch;
    save(scratch.path("old"), "first");
    for (const char* name : {"old", "new"})
      QCOMPARE(signal_that_ends([&] { save(scratch.path(name), "second", [] { raise(SIGKILL); }); }), SIGKILL);
    QVERIFY(!fs::exists(scratch.path("new")));
    QCOMPARE(contents(scratch.path("old/a")) + contents(scratch.path("old/b")), "firstfirst");
    QVERIFY(tree_of(scratch.path("old")).size() > 2);
    save(scratch.path("old"), "third");
    QCOMPARE(tree_of(scratch.path("old")), (Tree{{"a", "third"}, {"b", "third"}}));
  }

  void clearing_up_spares_a_save_that_is_under_way() {
    const Scratch scratch;
    const fs::path parent = scratch.write("parent/mine", "").parent_path();
    save(parent / "child", "inner", [&] { save(parent, "outer"); });
    QCOMPARE(tree_of(parent / "child"), (Tree{{"a", "inner"}, {"b", "inner"}}));
  }

  void the_later_of_two_saves_in_a_new_folder_stays() {
    const Scratch scratch;
    save(scratch.path("new"), "later", [&] { save(scratch.path("new"), "earlier"); });
    QCOMPARE(tree_of(scratch.path()), (Tree{{"new", ""}, {"new/a", "later"}, {"new/b", "later"}}));
  }

  void saves_at_once_never_mix() {
    for (const bool holds_a_users_file : {false, true}) {
      const Scratch scratch;
      const fs::path folder = scratch.path("out");
      save(folder, "first");
      if (holds_a_users_file) scratch.write("out/mine", "");
      std::atomic<int> faults = 0;
      const auto keep_saving = [&](const std::string& text) {
        for (int round = 0; round < 100; ++round) {
          try {
            save(folder, text, [&] { faults += contents(folder / "a") == contents(folder / "b") ? 0 : 1; });
          } catch (const std::exception&) {
            ++faults;
          }
        }
      };
      {
        const std::jthread one(keep_saving, "one");
        const std::jthread two(keep_saving, "two");
        keep_saving("three");
      }
      QCOMPARE(faults.load(), 0);
      QCOMPARE(tree_of(scratch.path()).size(), holds_a_users_file ? 4U : 3U);
    }
  }

  void a_private_file_stays_private() {
    const Scratch scratch;
    const fs::path page = scratch.write("page", "MARK first");
    const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(page, own);
    fs::create_symlink("page", scratch.path("link"));
    write_own_file(scratch.path("link"), "MARK second", "MARK");
    QCOMPARE(contents(page), "MARK second");
    QCOMPARE(fs::status(page).permissions(), own);
    QVERIFY(fs::is_symlink(scratch.path("link")));
  }

  void a_file_takes_the_place_of_no_other() {
    const Scratch scratch;
    scratch.write("folder/mine", "mine");
    fs::create_symlink("folder/mine", scratch.path("link"));
    fs::create_symlink("nowhere", scratch.path("dangling"));
    const Tree before = tree_of(scratch.path());
    for (const char* name : {"folder", "folder/mine", "link", "dangling"})
      VERIFY_CONTAINS(error_of([&] { write_own_file(scratch.path(name), "MARK", "MARK"); }), "did not write it");
    VERIFY_CONTAINS(error_of([&] { write_own_file(scratch.path("new/"), "MARK", "MARK"); }), "name of a folder");
    QCOMPARE(tree_of(scratch.path()), before);
  }
};

QTEST_APPLESS_MAIN(SavingTest)
#include "saving_test.moc"
