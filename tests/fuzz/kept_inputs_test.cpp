#include "tests/fuzz/targets.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;

/// Gives each target its seeds, and every input with which the fuzzer once found a bug.
class KeptInputsTest : public QObject {
  Q_OBJECT

private slots:
  void is_read_or_refused_data() {
    QTest::addColumn<int>("target");
    QTest::addColumn<QByteArray>("input");
    for (int target = 0; target < std::ssize(fuzz::targets()); ++target) {
      const std::filesystem::path name = fuzz::targets()[target].name;
      for (const auto& file : std::filesystem::directory_iterator(test::source_dir() / "tests/fuzz/inputs" / name)) {
        QTest::newRow((name / file.path().filename()).c_str())
            << target << QByteArray::fromStdString(test::contents(file));
      }
    }
  }

  void is_read_or_refused() {
    QFETCH(int, target);
    QFETCH(QByteArray, input);
    try {
      fuzz::targets()[target](input.toStdString());
    } catch (const std::exception& error) {
      QFAIL(error.what());
    }
  }
};

QTEST_GUILESS_MAIN(KeptInputsTest)
#include "kept_inputs_test.moc"
