#include "model/formats/yaml.hpp"

#include <random>

#include "model/formats/field.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;
using test::error_of;

namespace {

Document parse(std::string_view text) { return parse_yaml(text, Symbol("f.yaml")); }
std::string fault_in(std::string_view text) {
  return error_of([&] { parse(text); });
}

}  // namespace

class YamlTest : public QObject {
  Q_OBJECT

private slots:
  void any_text_survives_a_round_trip() {
    std::vector<std::string> texts{"1-12:00:00", "no",  "null", "Null", "NULL",
                                   "~",          "",    " a ",  "<<",   "-n 4 -d afterok:{prep}",
                                   "a: b",       "# c", "é€😀", "007",  "a\nb\n"};
    const std::string_view alphabet = "a1 -:#,[]{}'\"\\\n\t&*!|>%@`?=~.\x01\x7f";
    std::mt19937 random(1);
    for (int round = 0; round < 2'000; ++round) {
      std::string& text = texts.emplace_back();
      for (auto length = random() % 6; length > 0; --length) text += alphabet[random() % alphabet.size()];
    }
    for (const std::string& text : texts) {
      Document document = Document::map();
      document.add(text, Document::list()).children.push_back(Document::of(text));
      document.add("plain", Document::of(text));
      const Document copy = parse(to_yaml(document));
      QCOMPARE(copy.children.at(0).key, text);
      QCOMPARE(copy.children.at(0).children.at(0).scalar, text);
      QVERIFY(copy.children.at(1).kind == Document::Kind::Scalar);
      QCOMPARE(copy.children.at(1).scalar, text);
    }
  }

  void merges_aliases() {
    const Document document = parse("a: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}\n");
    QCOMPARE(Field(document)["b"]["x"].integer(0, 9), 1);
    QCOMPARE(Field(document)["b"]["y"].integer(0, 9), 3);
  }

  void refuses_bad_yaml() {
    VERIFY_CONTAINS(fault_in("a: 1\nb: 2\na: 3\n"), "f.yaml:3: the key 'a' is given twice");
    VERIFY_CONTAINS(fault_in("a: 1\nb: c: d\n"), "f.yaml:2: this is not valid YAML");
    VERIFY_CONTAINS(fault_in("a: 1\n---\nb: 2\n"), "second YAML document");
    VERIFY_CONTAINS(fault_in("a: &x [*x]\n"), "inside the value it stands for");
    VERIFY_CONTAINS(fault_in(","), "not valid YAML");
  }

  void refuses_what_is_past_the_limits() {
    VERIFY_CONTAINS(fault_in(std::string(100, '[') + std::string(100, ']')), "nested more than 64 deep");
    VERIFY_CONTAINS(fault_in(std::string(5'000'000, '[')), "nested more than 64 deep");
    VERIFY_CONTAINS(fault_in(std::string(17 << 20, ' ')), "past the limit");
    std::string bomb = "a: &a [x, x]\n";
    for (char name = 'b'; name <= 'z'; ++name) {
      const std::string alias{'*', static_cast<char>(name - 1), ','};
      bomb += std::string{name, ':', ' ', '&', name, ' ', '['};
      for (int copy = 0; copy < 9; ++copy) bomb += alias;
      bomb += "x]\n";
    }
    VERIFY_CONTAINS(fault_in(bomb), "past the limit");
  }

  void fields_give_file_line_cause_and_remedy() {
    const Document document = parse("group:\n  count: 0\n  memroy: 5\n  list: [a, 'b, c']\n");
    const Field group = Field(document)["GROUP"];
    QCOMPARE(error_of([&] { group["count"].integer(1, 9); }),
             "f.yaml:2: group.count is '0', but it should be a whole number from 1 to 9");
    QCOMPARE(error_of([&] {
               group.allow_only({"count", "memory", "list"});
             }),
             "f.yaml:3: unknown key 'memroy' in group; did you mean 'memory'?");
    VERIFY_CONTAINS(error_of([&] { group["memroy"].memory(); }), "with its unit");
    VERIFY_CONTAINS(error_of([&] { group["list"].text(); }), "f.yaml:4: group.list is a list");
    VERIFY_CONTAINS(error_of([&] { group["speed"].required(); }), "f.yaml:1: group.speed is missing");
    QCOMPARE(group["list"].words(), (std::vector<std::string>{"a", "b", "c"}));
    QVERIFY(!group["absent"]["deeper"].duration());
  }

  void sets_values_by_path() {
    Document document = parse("jobs: [{name: fit, at: 1s}, {at: 2s}]\nq.x: {a: 1}\n");
    const auto set = [&](std::string_view key, std::string_view value) {
      set_at_path(document, key, parse_option_value(key, value));
    };
    set("jobs.fit.at", "5s");
    set("jobs.1.at", "6s");
    set("q.x.a", "2");
    set("new.deep", "{k: [z]}");
    const Field root(document);
    QVERIFY(root["jobs"].items()[0]["at"].duration() == Seconds{5});
    QVERIFY(root["jobs"].items()[1]["at"].duration() == Seconds{6});
    QCOMPARE(root["q.x"]["a"].integer(0, 9), 2);
    VERIFY_CONTAINS(error_of([&] { root["new"]["deep"]["k"].boolean(); }),
                    "--set new.deep={k: [z]}: new.deep.k is a list");
    VERIFY_CONTAINS(error_of([&] { set("jobs.2.at", "1s"); }), "has no item '2'");
    VERIFY_CONTAINS(error_of([&] { set("q.x.a.b", "1"); }), "single value");
    VERIFY_CONTAINS(error_of([&] { set("a..b", "1"); }), "not a path");
  }
};

QTEST_APPLESS_MAIN(YamlTest)
#include "yaml_test.moc"
