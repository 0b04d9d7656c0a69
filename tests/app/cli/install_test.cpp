#include <QProcess>
#include <QRegularExpression>

#include "tests/support/test_files.hpp"

using namespace twinrack;

class InstallTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;

  /// Standard output and error of a bash command that finds the installed programs first.
  std::string output_of(const QString& command) const {
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(scratch_.path()));
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start("bash", {"-c", "PATH=$PWD/prefix/bin:$PATH; " + command});
    process.waitForFinished(120'000);
    return process.readAll().toStdString();
  }

private Q_SLOTS:
  void initTestCase() {
    VERIFY_CONTAINS(output_of("cmake --install \"$TWINRACK_BIN_DIR/..\" --prefix prefix --component cli"),
                    "bin/twinrack");
  }

  void the_command_line_stands_alone() {
    QCOMPARE(output_of("find prefix -type l; ldd prefix/bin/twinrack prefix/lib/twinrack/* | grep -e Qt -e "
                       "\"$TWINRACK_SOURCE_DIR/\""),
             "");
    VERIFY_CONTAINS(output_of("twinrack run"), "A week on Phoebe");
    VERIFY_CONTAINS(output_of("twinrack lesson"), "backfill");
    VERIFY_CONTAINS(output_of("twinrack kernel triad --size 1000 --ranks 1 --threads 1; echo status $?"), "status 0");
    VERIFY_CONTAINS(output_of("twinrack gui"), "Install the package twinrack-gui");
  }

  void the_kernels_keep_the_libraries_that_they_were_built_with() {
    const QString libraries = "/lib/twinrack/kernel | grep -o '/[^ ]*openblas[^ ]*'";
    const std::string built = output_of("ldd \"$TWINRACK_BIN_DIR\"/.." + libraries);
    VERIFY_CONTAINS(built, "openblas");
    QCOMPARE(output_of("ldd prefix" + libraries), built);
  }

  void the_man_page_names_every_command_and_bash_completes_them() {
    const auto completions = [&](const QString& line) {
      return output_of(". prefix/share/bash-completion/completions/twinrack; COMP_WORDS=(" + line +
                       "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _twinrack twinrack \"${COMP_WORDS[-1]}\" "
                       "\"${COMP_WORDS[-2]}\"; echo -n \"${COMPREPLY[*]}\"");
    };
    QCOMPARE(completions("twinrack val"), "validate");
    QCOMPARE(completions("twinrack run --pol"), "--policy");
    QCOMPARE(completions("twinrack run --platform pho"), "phoebe");
    QCOMPARE(completions("twinrack run backf"), "backfill");
    const QStringList commands = QString::fromStdString(completions("twinrack ''")).split(' ');
    QVERIFY(commands.size() > 10);
    const QString page = QString::fromStdString(output_of("zcat prefix/share/man/man1/twinrack.1.gz"));
    for (const QString& command : commands)
      QVERIFY2(page.contains(QRegularExpression("\n\\.BR? (.* )?" + command + "[ \n]")), qPrintable(command));
  }
};

QTEST_GUILESS_MAIN(InstallTest)
#include "install_test.moc"
