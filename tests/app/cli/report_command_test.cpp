#include <QRegularExpression>
#include <QXmlStreamReader>

#include <nlohmann/json.hpp>

#include "tests/support/twinrack_process.hpp"

using namespace twinrack::test;

namespace {

/// One node of 200 W when idle and 400 W when busy, kept busy for ten hours.
constexpr std::string_view scene = R"(title: <i>secret</i> title
platform:
  nodes: {n: {count: 1, cores: 4, memory: 8GB, power: {idle: 200W, busy: 400W}}}
  partitions: {smithlab_own: {nodes: n, default: yes}}
jobs:
  - {name: "<script>alert(1)</script>", user: alice, sbatch: -n 4 -A smithlab, runs: 5h}
  - {name: "=1+1", user: "><img src=x>", sbatch: -n 4 -A joneslab --licenses secret, runs: 5h}
)";

/// The names of a page's elements and attributes.
QSet<QString> markup_of(const std::string& html) {
  QString body = QString::fromStdString(html.substr(html.find("<body>")));
  QXmlStreamReader reader(body.remove("</html>"));
  QSet<QString> names;
  while (!reader.atEnd()) {
    if (reader.readNext() != QXmlStreamReader::StartElement) continue;
    names << reader.name().toString();
    for (const QXmlStreamAttribute& attribute : reader.attributes()) names << attribute.name().toString();
  }
  return reader.hasError() ? QSet<QString>{"malformed: " + reader.errorString()} : names;
}

}  // namespace

class ReportCommandTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

  Finished twinrack(const std::vector<std::string>& arguments) const {
    return run_twinrack(scratch_.path(), arguments);
  }

  /// Checks what holds for every page.
  std::string page_of(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"report", "--out", "page.html"});
    const Finished done = twinrack(arguments);
    std::string html = done.status == 0 ? contents(scratch_.path("page.html")) : "";
    [&] {
      QVERIFY2(done.status == 0, done.err.c_str());
      const QSet<QString> markup = markup_of(html);
      QVERIFY2(markup.contains("table"), qPrintable(markup.values().join(' ')));
      for (const char* const banned : {"script", "img", "i", "link", "iframe", "src", "href"})
        QVERIFY2(!markup.contains(banned), banned);
      QVERIFY(!QString::fromStdString(html).contains(QRegularExpression("url[(]|@import|https?:|\\bnan\\b|\\binf\\b")));
      for (const char* const part : {"class=\"answer\"", "Energy, cost and CO", "Assumptions", "matched the log"})
        VERIFY_CONTAINS(html, part);
    }();
    return html;
  }

  static void verify_anonymous(const std::string& html) {
    for (const char* const name : {"alice", "smithlab", "joneslab", "alert", "img src", "secret", "1+1"})
      QVERIFY2(html.find(name) == std::string::npos, name);
  }

private slots:
  void initTestCase() {
    scratch_.write("scene.yaml", scene);
    QCOMPARE(twinrack({"run", "scene.yaml", "--out", "run"}).status, 0);
  }

  void names_stay_text_in_the_page_and_in_a_spreadsheet() {
    const std::string html = page_of({"run"});
    VERIFY_CONTAINS(html, "&lt;script&gt;alert(1)&lt;/script&gt;");
    VERIFY_CONTAINS(html, "=1+1");
    VERIFY_CONTAINS(contents(scratch_.path("run/jobs.csv")), ",'=1+1,");
    QVERIFY(html.find("CPUs are the bottleneck") < html.find("<svg"));
  }

  void energy_cost_and_co2_follow_from_the_power() {
    // 400 W x 1.5 x 10 h = 6 kWh.
    const std::string html = page_of({"run", "--price", "0.5", "--currency", "CHF", "--co2", "100", "--pue", "1.5"});
    VERIFY_CONTAINS(html, "<td>600 W</td><td>6 kWh</td><td>3.00 CHF</td><td>600 g</td>");
    QVERIFY(html.find("an example") == std::string::npos);
    VERIFY_CONTAINS(page_of({"run"}), "0.25 EUR a kWh (an example)");
  }

  void an_anonymous_run_has_no_names() {
    const std::string html = page_of({"run", "--anonymise"});
    verify_anonymous(html);
    VERIFY_CONTAINS(html, "_own");
  }

  void says_how_well_a_log_was_matched() {
    // The log has the second job wait 200 s; on this machine it waits 100 s.
    scratch_.write("log.swf",
                   "; MaxProcs: 1\n1 0 0 100 1 -1 -1 1 100 -1 1 7 7 -1 -1 -1 -1 -1\n"
                   "2 0 200 100 1 -1 -1 1 100 -1 1 8 7 -1 -1 -1 -1 -1\n");
    VERIFY_CONTAINS(page_of({"--workload", "log.swf", "--policy", "fcfs"}),
                    "<td>50 s</td><td>1 min 40 s</td><td>-50%</td>");
    VERIFY_CONTAINS(page_of({"--workload", "log.swf", "--set", "workload.growth=2"}), "changes the log&#39;s demand");
  }

  void a_run_in_which_nothing_happens_has_a_report() {
    for (const char* const jobs : {"jobs=[]", "jobs=[{runs: 0s}]", "jobs=[{runs: 1s, sbatch: -n 99}]"})
      VERIFY_CONTAINS(page_of({"scene.yaml", "--set", jobs}), "Nothing is a bottleneck");
  }

  void a_comparison() {
    QCOMPARE(twinrack({"compare", "run", "--set", "nodes.n.count=2", "--replicas", "3", "--out", "change"}).status, 0);
    const std::string html = page_of({"change"});
    VERIFY_CONTAINS(html, "<strong>Better");
    VERIFY_CONTAINS(html, "joneslab");
    verify_anonymous(page_of({"change", "--anonymise"}));
  }

  void a_user_who_loses_every_job_is_named() {
    QCOMPARE(
        twinrack({"compare", "scene.yaml", "--set", "jobs.0.sbatch=-n 5", "--replicas", "2", "--out", "lost"}).status,
        0);
    VERIFY_CONTAINS(page_of({"lost"}), "alice</td><td>1</td>");
    verify_anonymous(page_of({"lost", "--anonymise"}));
  }

  void a_sweep_with_a_failed_variant() {
    scratch_.write("sweep.yaml", R"(scene: scene.yaml
replicas: 2
targets: [50% of jobs of account smithlab start within 1 h]
variants: {"<script>": {}, for alice: {jobs.0.user: alice}, "=1+1x": {nodes.secret.cores: many}}
vary: {nodes.n.count: [1, 2, 3]})");
    twinrack({"sweep", "sweep.yaml", "--out", "swept"});
    const std::string html = page_of({"swept"});
    VERIFY_CONTAINS(html, "How does the wait follow nodes.n.count?");
    VERIFY_CONTAINS(html, "failed: ");
    QVERIFY(contents(scratch_.path("swept/result.csv")).find("\n=1+1") == std::string::npos);
    const std::string anonymous = page_of({"swept", "--anonymise"});
    for (const char* const name : {"alice", "smithlab", "secret"})
      QVERIFY2(anonymous.find(name) == std::string::npos, name);
  }

  void a_plan_whether_or_not_it_finds_a_way() {
    for (const auto& [budget, answer] : {std::pair{"9000", "<strong>Buy 1 x node"}, {"10", "<strong>Nothing"}}) {
      scratch_.write("plan.yaml", std::string(R"(scene: scene.yaml
replicas: 2
targets: [mean wait under 1 h]
prices: {currency: USD, items: {node: {price: 4000, nodes: n}}}
budget: )") + budget);
      const Finished planned = twinrack({"plan", "plan.yaml", "--out", "planned"});
      QVERIFY2(planned.status == 0, planned.err.c_str());
      const std::string html = page_of({"planned"});
      VERIFY_CONTAINS(html, answer);
      VERIFY_CONTAINS(html, "What does more money buy?");
      QVERIFY(html.find("With electricity") == std::string::npos);
    }
  }

  void a_damaged_result_is_refused() {
    scratch_.write("two.yaml", "scene: backfill\nreplicas: 1\ntargets: [mean wait under 1 h]\nvary: {seed: [1, 2]}\n");
    const auto sound = nlohmann::json::parse(twinrack({"sweep", "two.yaml", "--json"}).out);
    const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
    for (const auto& [place, value] : {std::pair<std::string, std::string>{"/variants/0/values", "[]"},
                                       {"/variants/1/targets", "[]"},
                                       {"/validation", "{}"},
                                       {"/validation", deep}}) {
      nlohmann::json damaged = sound;
      damaged.at(nlohmann::json::json_pointer(place)) = "HERE";
      std::string text = damaged.dump();
      scratch_.write("damaged.json", text.replace(text.find("\"HERE\""), 6, value));
      QCOMPARE(twinrack({"report", "damaged.json", "--out", "x.html"}).status, 2);
    }
  }

  void bad_input_is_refused_and_no_file_is_lost() {
    scratch_.write("mine.html", "my page");
    scratch_.write("broken/result.json", R"({"format": 1, "kind": "plan"})");
    for (const std::vector<std::string>& arguments :
         std::vector<std::vector<std::string>>{{"report", "run", "--out", "mine.html"},
                                               {"report", "run", "--out", "no/such/folder.html"},
                                               {"report", "run", "--out", "x.html", "--price", "0,25"},
                                               {"report", "broken", "--out", "x.html"},
                                               {"report", "missing", "--out", "x.html"},
                                               {"report", "run"}}) {
      QCOMPARE(twinrack(arguments).status, 2);
    }
    QCOMPARE(contents(scratch_.path("mine.html")), "my page");
    QVERIFY(!exists(scratch_.path("x.html")));
  }
};

QTEST_GUILESS_MAIN(ReportCommandTest)
#include "report_command_test.moc"
