#include "model/formats/run_stream.hpp"

#include <algorithm>
#include <functional>
#include <random>

#include <boost/crc.hpp>

#include "model/formats/run_records.hpp"
#include "tests/support/damaged_runs.hpp"
#include "tests/support/made_up_run.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;
using namespace twinrack::test;
using namespace std::string_literals;

namespace {

constexpr std::size_t end_record_size = 7;

Run read(std::string_view stream) { return read_run_stream(stream, {Symbol("a.run")}); }

std::string body_of(const Run& run) {
  const std::string stream = stream_of(run);
  return stream.substr(0, stream.size() - end_record_size);
}

/// With a sound end record, so that the reader looks further than the checksum.
std::string sealed(std::string body) {
  boost::crc_32_type crc;
  crc.process_bytes(body.data(), body.size());
  body += "\x92\x00\xce"s;
  for (const int shift : {24, 16, 8, 0}) body += static_cast<char>(crc.checksum() >> shift);
  return body;
}

/// A row in every table, and no field at its default.
Run full_run() {
  const auto s = [](const char* text) { return Symbol(text); };
  Run run = empty_run();
  run.policy = Policy::Conservative;
  run.seed = ~std::uint64_t{0};
  run.calendar.epoch = -5;
  run.steady_period = Interval{{-0.25}, never};
  run.left_out = {{"no runtime", 3, "a.swf:9"}};
  run.notes = {"one", "not UTF-8: \xff"};
  add_job(run, 1e18);
  History& history = run.history;
  history.attempts.push_back({{1LL << 40, 7, '+'},
                              s("name"),
                              s("user"),
                              s("account"),
                              s("partition"),
                              s("qos"),
                              s("reservation"),
                              s("reason"),
                              {-3},
                              {0.1},
                              {200},
                              {70'000},
                              {5e9},
                              {6},
                              {7},
                              {8, {1LL << 33}, 10, 11},
                              1,
                              1,
                              1,
                              300,
                              JobState::Rejected,
                              StartedBy::Log});
  history.requests.push_back(
      {1,    2,         3,         4,       5,      6, 7, 8, 9, 10, 11, 12, Exclusive::User, true, true, MemoryPer::Gpu,
       {13}, s("a100"), s("fast"), s("n1"), s("n2")});
  history.shares = {{}, {1, 3, 4, 8, {900}, 2}};
  history.waits = {{{2.5}, 1, 0, Reason::CancelledInLog, s("code"), s("detail")}};
  history.priorities = {{{3}, 1, 4'294'967'295.5, {0.1F, 2, 3, 4, 5, 6, 7, -8}}};
  history.interruptions = {{1, 0, {{4}, {5}}, true}};
  history.outages = {{3, {{6}, {7}}, NodeHealth::Drained, s("disk")}};
  history.reservations = {{s("maint"), {{8}, {9}}, {0, 3}, {s("alice")}, {s("lab"), s("user")}, true}};
  history.refused_commands = {"scene.yaml:3: Invalid job id"};
  return run;
}

template <class Row>
bool same(const std::vector<Row>& a, const std::vector<Row>& b) {
  const auto fields = [](const Row& row) { return run_records::fields(row); };
  return std::ranges::equal(a, b, {}, fields, fields);
}

}  // namespace

class RunStreamTest : public QObject {
  Q_OBJECT

private slots:
  void everything_comes_back() {
    const Run run = full_run();
    const Run back = read(stream_of(run));
    QVERIFY(back.title == run.title && back.policy == run.policy && back.seed == run.seed && back.end == run.end);
    QVERIFY(back.calendar.epoch == -5 && back.notes == run.notes && same(back.left_out, run.left_out));
    QVERIFY(back.steady_period->from.value == -0.25 && back.steady_period->to == never);
    QVERIFY(back.cluster.capacity() == run.cluster.capacity());
    const History& a = back.history;
    const History& b = run.history;
    QVERIFY(same(a.attempts, b.attempts) && a.requests == b.requests && same(a.shares, b.shares));
    QVERIFY(same(a.waits, b.waits) && same(a.priorities, b.priorities) && same(a.interruptions, b.interruptions));
    QVERIFY(same(a.outages, b.outages) && same(a.reservations, b.reservations));
    QCOMPARE(a.refused_commands, b.refused_commands);
    QVERIFY(!read(stream_of(empty_run())).steady_period);
  }

  void names_and_long_texts_cross_the_writers_pieces() {
    Run run = empty_run();
    run.title.assign(300'000, 't');
    for (int i = 0; i < 20'000; ++i) add_job(run, i).name = Symbol("job " + std::to_string(i % 15'000));
    const Run back = read(stream_of(run));
    QCOMPARE(back.title, run.title);
    QVERIFY(same(back.history.attempts, run.history.attempts));
  }

  void records_may_be_longer_shorter_or_of_a_new_kind() {
    const std::string unknown_kind = "\x92\x7f\x91\xa1x";
    const std::string longer_left_out = "\x95\x03\xa1x\x02\xa1y\x81\x01\x02";
    const std::string shorter_outage = "\x93\x0a\x02\x09";
    const Run run = read(sealed(body_of(empty_run()) + unknown_kind + longer_left_out + shorter_outage));
    QCOMPARE(run.left_out.at(0).first_place, "y");
    QCOMPARE(run.history.outages.at(0).node, 2);
    QVERIFY(run.history.outages.at(0).when.to == never);
  }

  void another_file_or_a_later_format_is_named() {
    VERIFY_CONTAINS(error_of([] { read("job_id,name\n"); }), "a.run: this is not a twinrack run");
    VERIFY_CONTAINS(error_of([] { read("\x92\xactwinrack run\x02"); }), "has format 2");
  }

  void any_cut_or_changed_byte_is_refused() {
    const std::string stream = stream_of(full_run());
    for (std::size_t i = 0; i < stream.size(); ++i) {
      std::string changed = stream;
      changed[i] ^= 4;
      VERIFY_CONTAINS(error_of([&] { read(changed); }), "a.run: ");
      VERIFY_CONTAINS(error_of([&] { read(stream.substr(0, i)); }), "a.run: ");
    }
  }

  void indices_and_enums_are_checked() {
    const std::vector<std::function<void(History&)>> faults{
        [](History& h) { h.attempts[1].request = 2; },
        [](History& h) { h.attempts[1].first_share = -1; },
        [](History& h) { h.attempts[1].share_count = no_limit; },
        [](History& h) { h.attempts[1].state = JobState{job_state_count}; },
        [](History& h) { h.attempts[1].start = never - never; },
        [](History& h) { h.shares[1].node_count = 4; },
        [](History& h) { h.shares[1].gpus = 4; },
        [](History& h) { h.waits[0].attempt = no_attempt; },
        [](History& h) { h.waits[0].blocker = 2; },
        [](History& h) { h.waits[0].reason = Reason{200}; },
        [](History& h) { h.priorities[0].attempt = 2; },
        [](History& h) { h.interruptions[0].by = -2; },
        [](History& h) { h.outages[0].node = 4; },
        [](History& h) { h.reservations[0].nodes = {-1}; }};
    for (const auto& fault : faults) {
      Run run = full_run();
      fault(run.history);
      VERIFY_CONTAINS(error_of([&] { read(stream_of(run)); }), "a.run: this run is damaged");
    }
  }

  void damage_behind_a_sound_checksum_is_at_worst_an_input_error() {
    const std::string body = body_of(full_run());
    std::mt19937 random(1);
    int refused = 0;
    for (int trial = 0; trial < 5'000; ++trial) {
      std::string changed = body;
      changed[random() % body.size()] = static_cast<char>(random());
      refused += error_of([&] { read(sealed(changed)); }) == "no error" ? 0 : 1;
    }
    QVERIFY(refused > 1'000);
    VERIFY_CONTAINS(error_of([&] { read(sealed(body + "\xdd\xff\xff\xff\xff")); }), "damaged");
    VERIFY_CONTAINS(error_of([&] { read(sealed(body + std::string(100'000, '\x91'))); }), "damaged");
  }

  void a_stream_cannot_claim_much_more_memory_than_its_size() {
    const std::string body = body_of(full_run());
    const std::string billions = "\xdd\xff\xff\xff\xff";
    // As a reservation's nodes, as a field of a later release, and as a name's length.
    for (const std::string& claim :
         {"\x95\x0b\x00\x00\x00"s + billions, "\x92\x7f" + billions, "\x92\x01\xdb\xff\xff\xff\xff"s})
      VERIFY_CONTAINS(error_of([&] { read(sealed(body + claim)); }), "damaged");
    std::string bare_attempts;
    for (int i = 0; i < 100'000; ++i) bare_attempts += "\x92\x04\x01";
    VERIFY_CONTAINS(error_of([&] { read(sealed(body + bare_attempts)); }), "its records are too short");
  }
};

QTEST_APPLESS_MAIN(RunStreamTest)
#include "run_stream_test.moc"
