#include <algorithm>
#include <random>

#include "model/base/hostlist.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/slurm_time.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;
using test::error_of;
using Names = std::vector<std::string>;

/// How host lists, times and quantities are written.
class SpellingTest : public QObject {
  Q_OBJECT

private slots:
  void expands_host_lists() {
    QCOMPARE(expand_hostlist("n[1-3,07],gpu1"), (Names{"n1", "n2", "n3", "n07", "gpu1"}));
    QCOMPARE(expand_hostlist("n[098-100]"), (Names{"n098", "n099", "n100"}));
    QCOMPARE(expand_hostlist("r[1-2]n[8-9]-ib"), (Names{"r1n8-ib", "r1n9-ib", "r2n8-ib", "r2n9-ib"}));
    QCOMPARE(expand_hostlist("a b,,c"), (Names{"a", "b", "c"}));
    QVERIFY(expand_hostlist("").empty());
  }

  void refuses_bad_host_lists() {
    for (const char* list : {"n[1-999999999]", "a[1-2000]b[1-2000]", "a[1-600000],b[1-600000]"}) {
      VERIFY_CONTAINS(error_of([&] { expand_hostlist(list); }), "more than 1,000,000 nodes");
    }
    for (const char* list : {"n[1-3", "n1]", "n[[1]]", "n[]", "n[a-c]", "n[1-]", "n[0-18446744073709551615]"}) {
      VERIFY_CONTAINS(error_of([&] { expand_hostlist(list); }), "n[1-4,7]");
    }
    VERIFY_CONTAINS(error_of([] {
                      expand_hostlist("n[3-1]", {Symbol("f"), 7});
                    }),
                    "f:7: the host list 'n[3-1]' has a range that runs backwards");
  }

  void compresses_as_slurm_prints() {
    for (const char* list : {"n1", "n[1-20]", "n[1,3]", "gpu[1-2],n[4-20],s3", "n[08-11]", "n[9,010]", "head,n[5,1-2]",
                             "r1n[0-3],r2n[0-3]", "o[0002-0006,0008-0011]", "a,a"}) {
      QCOMPARE(compress_hostlist(expand_hostlist(list)), std::string(list));
    }
  }

  void prints_any_ranges_of_nodes() {
    struct Named {
      std::string name;
    };
    struct Range {
      int first_node, node_count;
    };
    std::vector<Named> nodes;
    for (const std::string& name : expand_hostlist("a[1-12],a[013-020],b,c[08-11,13-15],c[99-101],r[1-2]n[0-3],z"))
      nodes.push_back({name});
    const HostlistPrinter printer(nodes);
    std::mt19937 random(1);
    for (int round = 0; round < 2'000; ++round) {
      std::vector<Range> ranges;
      Names names;
      for (int node = static_cast<int>(random() % 8); node < std::ssize(nodes);
           node += static_cast<int>(random() % 3)) {
        ranges.push_back({node, std::min(1 + static_cast<int>(random() % 9), static_cast<int>(nodes.size()) - node)});
        for (; node < ranges.back().first_node + ranges.back().node_count; ++node) names.push_back(nodes[node].name);
      }
      std::string list;
      printer.append(list, ranges);
      QCOMPARE(expand_hostlist(list), names);
      QCOMPARE(list, compress_hostlist(names));
    }
  }

  void orders_names_by_number() {
    const Names names{"gpu2", "n", "n01", "n1", "n2", "n10", "r1n10", "r2n1", "r10n1"};
    for (std::size_t a = 0; a < names.size(); ++a) {
      for (std::size_t b = 0; b < names.size(); ++b) QCOMPARE(node_name_less(names[a], names[b]), a < b);
    }
  }

  void reads_slurm_times() {
    const std::vector<std::pair<const char*, Seconds>> times{
        {"90", minute * 90},      {"1:30", Seconds{90}},           {"256:00:00", hour * 256}, {"2-3", hour * 51},
        {"0-4:30", minute * 270}, {"1-00:00:01", Seconds{86'401}}, {"infinite", never},       {"-1", never}};
    for (const auto& [text, expected] : times) QVERIFY2(parse_slurm_duration(text) == expected, text);
    for (const char* text : {"", "1h", "1:2:3:4", "1-2-3", "1:2-3", "1:", "1.5", "99999999999999999999"})
      QVERIFY2(!parse_slurm_duration(text), text);
    QVERIFY(parse_slurm_time_limit("1:01") == minute * 2);
    QVERIFY(parse_slurm_time_limit("UNLIMITED") == never);
    QCOMPARE(format_slurm_duration(minute * 90), "01:30:00");
    QCOMPARE(format_slurm_duration(day * 18 + hour * 8), "18-08:00:00");
    QCOMPARE(format_slurm_duration(never), "UNLIMITED");
  }

  void reads_quantities() {
    const std::vector<std::pair<const char*, Seconds>> durations{{"90s", Seconds{90}},
                                                                 {"1.5 h", minute * 90},
                                                                 {"1h30min", minute * 90},
                                                                 {"2 Days", day * 2},
                                                                 {"1w", week},
                                                                 {"1-12:00:00", hour * 36},
                                                                 {"02:30:00", minute * 150},
                                                                 {"0", {}},
                                                                 {"1e-3s", Seconds{0.001}},
                                                                 {"1.2us", Seconds{1.2e-6}}};
    for (const auto& [text, expected] : durations) QVERIFY2(parse_duration(text) == expected, text);
    for (const char* text : {"", "5", "-5s", "-1", "10:30", "1h30", "h", "5 parsecs", "nans", "1e300d"})
      QVERIFY2(!parse_duration(text), text);
    for (const char* text : {"512GB", "512G", "512GiB", "512 gb", "0.5TB"})
      QVERIFY2(parse_memory(text) == Mebibytes{524'288}, text);
    for (const char* text : {"512", "-1GB", "GB", "1e30GB", "5XB"}) QVERIFY2(!parse_memory(text), text);
    QVERIFY(parse_bytes("218TB") == Bytes{218e12});
    QVERIFY(parse_bytes("4GiB") == Bytes{4'294'967'296.0});
    for (const char* text : {"100Gbps", "100Gb/s", "100 Gbit/s", "12.5GB/s", "12.5GBps"})
      QVERIFY2(parse_bandwidth(text) == BytesPerSecond{12.5e9}, text);
    QVERIFY(!parse_bandwidth("100GB"));
    QVERIFY(parse_speed("9.5TFLOP/s") == FlopsPerSecond{9.5e12});
    QVERIFY(!parse_speed("3GHz"));
  }

  void writes_quantities_for_people() {
    QCOMPARE(format_duration({}), "0 s");
    QCOMPARE(format_duration(Seconds{45}), "45 s");
    QCOMPARE(format_duration(Seconds{59.7}), "1 min");
    QCOMPARE(format_duration(Seconds{200}), "3 min 20 s");
    QCOMPARE(format_duration(Seconds{3'599}), "59 min 59 s");
    QCOMPARE(format_duration(Seconds{7'500}), "2 h 5 min");
    QCOMPARE(format_duration(Seconds{86'399}), "1 d");
    QCOMPARE(format_duration(hour * 76), "3 d 4 h");
    QCOMPARE(format_memory(Mebibytes{500}), "500 MB");
    QCOMPARE(format_memory(Mebibytes{64'000}), "62.5 GB");
    QCOMPARE(format_memory(Mebibytes{2 << 20}), "2 TB");
  }
};

QTEST_APPLESS_MAIN(SpellingTest)
#include "spelling_test.moc"
