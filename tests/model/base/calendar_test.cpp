#include "model/base/calendar.hpp"

#include "tests/support/test_files.hpp"

using namespace twinrack;

class CalendarTest : public QObject {
  Q_OBJECT

private slots:
  void formats_moments() {
    const Calendar calendar;
    QCOMPARE(calendar.format({}), "2027-01-04T00:00:00");
    QCOMPARE(calendar.format(day + hour * 14 + Seconds{59.9}, "%a %H:%M"), "Tue 14:00");
    QCOMPARE(calendar.format(Seconds{-1}), "2027-01-03T23:59:59");
    QCOMPARE(calendar.format(never), "Unknown");
  }

  void reads_iso_dates() {
    QCOMPARE(parse_iso_date("1970-01-02"), 86'400);
    QCOMPARE(parse_iso_date("2001-09-09T01:46:40"), 1'000'000'000);
    QCOMPARE(parse_iso_date("2001-09-09 01:46"), 999'999'960);
    for (const char* bad : {"", "2027-02-30", "2027-13-01", "2027-01-20T25:00", "2027-01-20T", "2027-01-20T10:00x"}) {
      QVERIFY2(!parse_iso_date(bad), bad);
    }
  }

  /// The meanings are those of --begin in the sbatch manual.
  void reads_slurm_moments_data() {
    QTest::addColumn<QString>("expected");
    for (const auto& [text, expected] : std::initializer_list<std::pair<const char*, const char*>>{
             {"now", "2027-01-04T14:30:20"},
             {"now+200", "2027-01-04T14:33:40"},
             {"now+1hour", "2027-01-04T15:30:20"},
             {"NOW + 2 days", "2027-01-06T14:30:20"},
             {"now-1weeks", "2026-12-28T14:30:20"},
             {"16:00", "2027-01-04T16:00:00"},
             {"14:30:50", "2027-01-05T14:30:50"},
             {"4:05 PM", "2027-01-04T16:05:00"},
             {"12:10AM", "2027-01-05T00:10:00"},
             {"noon", "2027-01-05T12:00:00"},
             {"midnight", "2027-01-05T00:00:00"},
             {"fika", "2027-01-04T15:00:00"},
             {"teatime", "2027-01-04T16:00:00"},
             {"today", "2027-01-04T00:00:00"},
             {"Tomorrow noon", "2027-01-05T12:00:00"},
             {"2027-01-20", "2027-01-20T00:00:00"},
             {"2027-01-20T12:34:56", "2027-01-20T12:34:56"},
             {"0120", "2027-01-20T00:00:00"},
             {"01/02", "2028-01-02T00:00:00"},
             {"03.04.29", "2029-03-04T00:00:00"},
             {"01/20/27-08:15", "2027-01-20T08:15:00"},
             {"uts1000000000", "2001-09-09T01:46:40"},
         }) {
      QTest::newRow(text) << expected;
    }
    for (const char* bad : {" ", "soon", "now+", "now+1h", "now+99999999999999999999", "24:00", "13/01", "5", "1:5"}) {
      QTest::newRow(bad) << "refused";
    }
  }
  void reads_slurm_moments() {
    QFETCH(QString, expected);
    const Calendar calendar;
    const auto moment = calendar.parse_slurm_moment(QTest::currentDataTag(), hour * 14.5 + Seconds{20});
    QCOMPARE(QString::fromStdString(moment ? calendar.format(*moment) : "refused"), expected);
  }
};

QTEST_GUILESS_MAIN(CalendarTest)
#include "calendar_test.moc"
