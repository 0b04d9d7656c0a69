#include "model/formats/run_folder.hpp"

#include <csignal>
#include <set>

#include <sys/resource.h>
#include <sys/stat.h>

#include "model/formats/jobs_csv.hpp"
#include "model/formats/open_run.hpp"
#include "tests/support/made_up_run.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;
using namespace twinrack::test;
namespace fs = std::filesystem;

namespace {

std::string rows_of(const Run& run) {
  std::string text;
  write_jobs_csv(run, [&](std::string_view piece) { text += piece; });
  return text.substr(text.find('\n') + 1);
}

std::string cell_of(std::string_view name) {
  Run run = empty_run();
  add_job(run, 0).name = Symbol(name);
  const std::string row = rows_of(run);
  return row.substr(2, row.rfind(",,,,,PENDING") - 2);
}

void save(const fs::path& folder, const std::string& title, std::vector<SceneInput> inputs = {}, int jobs = 1) {
  Run run = empty_run();
  run.title = title;
  for (int i = 0; i < jobs; ++i) add_job(run, 0, 0, 1);
  RunFolderWriter(folder, {.resolved_yaml = title, .inputs = std::move(inputs)}).write(run, summarise(run));
}

std::string listing(const fs::path& folder) {
  std::set<std::string> names;
  for (const fs::path& entry : fs::directory_iterator(folder)) names.insert(entry.filename());
  std::string text;
  for (const std::string& name : names) text += name + " ";
  return text;
}

const std::string run_files = "jobs.csv run.msgpack scene.yaml summary.json ";

}  // namespace

class RunFolderTest : public QObject {
  Q_OBJECT

private slots:
  void rows_follow_the_jobs_and_leave_times_that_never_came_empty() {
    Run run = empty_run();
    Attempt& first = add_job(run, -5, 0.1 + 0.2, 5e9);
    first.id = {12, 3};
    first.user = Symbol("alice");
    first.reason = Symbol("Priority");
    first.time_limit = hour;
    first.tres = {.cpus = 3, .memory{4}, .gpus = 5};
    first.share_count = 2;
    run.history.shares = {{.first_node = 0, .node_count = 2}, {.first_node = 3}};
    add_job(run, 7).eligible = never;
    add_retry(run, 0, 6e9, 7e9).started_by = StartedBy::Backfill;
    QCOMPARE(rows_of(run),
             "12_3,,alice,,,,REQUEUED,-5,-5,0.3,5000000000,3,5,4,\"n[1-2,4]\",Priority,,1,3600,main,,,\n"
             "12_3,,,,,,COMPLETED,5000000000,5000000000,6000000000,7000000000,1,0,0,,,,2,,backfill,,,\n"
             "2,,,,,,PENDING,7,,,,1,0,0,,,,1,,,,,\n");
  }

  void text_stays_text() {
    QCOMPARE(cell_of("fit-2 é"), "fit-2 é");
    QCOMPARE(cell_of("a,\"b\"\nc"), "\"a,\"\"b\"\"\nc\"");
    QCOMPARE(cell_of("a;=1"), "\"a;=1\"");
    for (const std::string formula : {"=1+1", "+1", "-1", "@SUM(A1)", " =1"}) QCOMPARE(cell_of(formula), "'" + formula);
    QCOMPARE(cell_of("\t=1"), "\"'\t=1\"");
    QCOMPARE(cell_of(std::string(500'000, '"')), std::string(1'000'002, '"'));
  }

  void a_run_is_saved_with_its_inputs_and_missing_parents() {
    const Scratch scratch;
    save(scratch.path("a/b/"), "not UTF-8: \xff", {{"inputs/2/log.swf", scratch.write("mine.swf", "jobs")}});
    QCOMPARE(listing(scratch.path("a")), "b ");
    QCOMPARE(contents(scratch.path("a/b/inputs/2/log.swf")), "jobs");
    QCOMPARE(open_run(scratch.path("a/b")).title, "not UTF-8: \xff");
    VERIFY_CONTAINS(contents(scratch.path("a/b/summary.json")), "\"format\": 1,");
  }

  void an_earlier_run_goes_whole_but_the_folder_keeps_its_permissions_and_links() {
    const Scratch scratch;
    fs::create_directory(scratch.path("run"));
    fs::permissions(scratch.path("run"), fs::perms::owner_all);
    fs::create_directory_symlink("run", scratch.path("link"));
    save(scratch.path("run"), "first", {{"inputs/2/log.swf", scratch.write("mine.swf", "jobs")}});
    save(scratch.path("link"), "second");
    QCOMPARE(open_run(scratch.path("run")).title, "second");
    QCOMPARE(listing(scratch.path("run")), run_files);
    QCOMPARE(listing(scratch.path()), "link mine.swf run ");
    QCOMPARE(fs::status(scratch.path("run")).permissions(), fs::perms::owner_all);
  }

  void the_users_files_in_a_run_folder_survive() {
    const Scratch scratch;
    save(scratch.path("run"), "first", {{"inputs/2/log.swf", scratch.write("mine.swf", "jobs")}});
    scratch.write("run/a-note.txt", "mine");
    scratch.write("run/charts/wait.svg", "mine too");
    save(scratch.path("run"), "second");
    QCOMPARE(listing(scratch.path("run")), "a-note.txt charts " + run_files);
    QCOMPARE(contents(scratch.path("run/charts/wait.svg")), "mine too");

    VERIFY_CONTAINS(error_of([&] {
                      save(scratch.path("run"), "third", {{"a-note.txt", scratch.path("mine.swf")}});
                    }),
                    "would overwrite 'a-note.txt'");
    QCOMPARE(contents(scratch.path("run/a-note.txt")), "mine");
    QCOMPARE(open_run(scratch.path("run")).title, "second");
  }

  void the_users_files_among_the_inputs_survive_too() {
    const Scratch scratch;
    const std::vector<SceneInput> inputs{{"inputs/log.swf", scratch.write("mine.swf", "jobs")}};
    save(scratch.path("run"), "first", inputs);
    scratch.write("run/inputs/other.swf", "mine");
    save(scratch.path("run"), "second", {{"inputs/log.swf", scratch.path("run/inputs/log.swf")}});
    QCOMPARE(contents(scratch.path("run/inputs/log.swf")), "jobs");
    save(scratch.path("run"), "third");
    QCOMPARE(listing(scratch.path("run/inputs")), "other.swf ");

    save(scratch.path("linked"), "first");
    fs::create_directory_symlink(scratch.path("run/inputs"), scratch.path("linked/inputs"));
    VERIFY_CONTAINS(error_of([&] { save(scratch.path("linked"), "second", inputs); }), "would overwrite 'inputs'");
  }

  void the_working_folder_is_not_swapped_from_under_the_shell() {
    const Scratch scratch;
    const fs::path before = fs::current_path();
    fs::current_path(scratch.path());
    save(".", "first");
    save(".", "second");
    const std::string seen = listing(".");
    fs::current_path(before);
    QCOMPARE(seen, run_files);
  }

  void other_places_are_refused_before_anything_is_written() {
    const Scratch scratch;
    const auto refusal = [&](const char* name) { return error_of([&] { RunFolderWriter(scratch.path(name), {}); }); };
    scratch.write("scene/scene.yaml", "mine");
    scratch.write("alike/summary.json", R"({"format": 1, "files": ["summary.json", 3]})");
    scratch.write("broken/summary.json", "{");
    for (const char* name : {"scene", "alike", "broken"}) VERIFY_CONTAINS(refusal(name), "is not a twinrack run");
    fs::create_symlink("nowhere", scratch.path("dangling"));
    for (const char* name : {"scene/scene.yaml", "scene/scene.yaml/below", "dangling"}) {
      VERIFY_CONTAINS(refusal(name), "is not a folder");
    }
    QCOMPARE(mkfifo(scratch.path("pipe").c_str(), 0600), 0);
    VERIFY_CONTAINS(error_of([&] { save(scratch.path("new"), "", {{"log", scratch.path("pipe")}}); }), "read twice");
  }

  void an_edited_summary_cannot_reach_outside_its_folder() {
    const Scratch scratch;
    scratch.write("mine.txt", "mine");
    scratch.write("run/summary.json", R"({"format": 1, "files": ["../mine.txt", "run.msgpack", "summary.json"]})");
    save(scratch.path("run"), "second");
    QCOMPARE(contents(scratch.path("mine.txt")), "mine");
  }

  void a_full_disk_leaves_the_earlier_run_and_nothing_else() {
    const Scratch scratch;
    save(scratch.path("run"), "first");
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{100'000, before.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    for (const char* name : {"run", "new"}) {
      std::string message;
      setrlimit(RLIMIT_FSIZE, &small);
      try {
        save(scratch.path(name), "second", {}, 10'000);
      } catch (const std::system_error& error) {
        message = error.what();
      }
      setrlimit(RLIMIT_FSIZE, &before);
      VERIFY_CONTAINS(message, "cannot write " + scratch.path(name).string());
    }
    QCOMPARE(listing(scratch.path()), "run ");
    QCOMPARE(listing(scratch.path("run")), run_files);
    QCOMPARE(open_run(scratch.path("run")).title, "first");
  }

  void only_a_whole_run_opens() {
    const Scratch scratch;
    VERIFY_CONTAINS(error_of([&] { open_run(scratch.path("run")); }), "no such folder");
    VERIFY_CONTAINS(error_of([&] { open_run(scratch.path()); }), "not a run folder");
    save(scratch.path("run"), "first");
    fs::remove(scratch.path("run/summary.json"));
    VERIFY_CONTAINS(error_of([&] { open_run(scratch.path("run")); }), "incomplete");
  }
};

QTEST_APPLESS_MAIN(RunFolderTest)
#include "run_folder_test.moc"
