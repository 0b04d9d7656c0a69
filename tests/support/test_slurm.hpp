#pragma once

#include <QDeadlineTimer>
#include <QProcess>
#include <QStandardPaths>
#include <QThread>
#include <filesystem>
#include <string>
#include <vector>

#include <unistd.h>

#include "tests/support/test_files.hpp"
#include "tests/support/twinrack_process.hpp"

namespace twinrack::test {

/// A real Slurm in namespaces of its own: it has no network but its loopback, several can run side by side, and none of
/// its processes outlives this object or this program. Its users are root, alice, bob, carol and dave.
/// Use SKIP_WITHOUT_SLURM first.
class TestSlurm {
public:
  using Command = std::vector<std::string>;

  struct Setup {
    std::string policy;       ///< The lines of slurm.conf for scheduling, nodes and partitions.
    bool accounting = false;  ///< With slurmdbd and MariaDB, which take some seconds to start.
    int speed = 1;            ///< Of the clock of every daemon, command and job.
  };

  /// Empty if one can be started here.
  static std::string obstacle() {
    if (geteuid() != 0) return "a test Slurm needs root";
    for (const std::string program :
         {"slurmctld", "slurmd", "slurmdbd", "sbatch", "mariadbd", "faketime", "ip", "unshare", "nsenter", "setpriv"}) {
      if (QStandardPaths::findExecutable(program.c_str(), QString(search_path).split(':')).isEmpty())
        return program + " is not installed";
    }
    QProcess probe;
    launch(probe, isolated({"mount", "-t", "tmpfs", "tmpfs", "/dev/shm"}));
    return probe.waitForFinished() && probe.exitCode() == 0 ? "" : "this machine allows no private namespaces";
  }

  explicit TestSlurm(const Setup& setup) {
    using std::filesystem::perms;
    std::filesystem::permissions(folder(), perms::group_exec | perms::others_exec, std::filesystem::perm_options::add);
    scratch_.write("policy.conf", setup.policy + '\n');
    launch(cluster_, isolated({"bash", source_dir() / "tests/support/test_slurm.sh", folder(), bin_dir().parent_path(),
                               std::to_string(setup.speed), setup.accounting ? "yes" : "no"}));
    if (!cluster_.waitForReadyRead(patience_ms) || cluster_.readAllStandardOutput() != "ready\n") {
      const QByteArray cause = cluster_.readAllStandardError();
      qFatal("the test Slurm did not start: %s", cause.constData());
    }
  }
  TestSlurm(const TestSlurm&) = delete;
  TestSlurm& operator=(const TestSlurm&) = delete;
  ~TestSlurm() {
    cluster_.closeWriteChannel();
    cluster_.waitForFinished(patience_ms);
  }

  /// Paths are the same inside the cluster and outside it. slurm.conf is in `folder`.
  std::filesystem::path folder() const { return scratch_.path().parent_path(); }
  std::filesystem::path home(const std::string& user = "root") const { return folder() / "home" / user; }
  /// The built `twinrack`, where every user of the cluster can run it.
  std::string twinrack() const { return folder() / "build/bin/twinrack"; }

  /// Starts a command on the login node, in the user's home.
  void start(QProcess& process, const Command& command, const std::string& user = "root") const {
    if (cluster_.state() != QProcess::Running) qFatal("the test Slurm has ended");
    const std::string id = std::to_string(cluster_.processId());
    Command words{"nsenter", "--target=" + id, "--net", "--uts", "--ipc", "--mount"};
    words.insert(words.end(),
                 {"--pid=/proc/" + id + "/ns/pid_for_children", "setpriv", "--reuid=" + user, "--regid=" + user,
                  "--clear-groups", "env", "HOME=" + home(user).string(), "USER=" + user, folder() / "inside"});
    words.insert(words.end(), command.begin(), command.end());
    launch(process, words);
    process.closeWriteChannel();
  }

  Finished run(const Command& command, const std::string& user = "root") const {
    QProcess process;
    start(process, command, user);
    const bool exited = process.waitForFinished(patience_ms) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
  }

  /// The output of a command that has to succeed.
  std::string output(const Command& command, const std::string& user = "root") const {
    const Finished finished = run(command, user);
    if (finished.status != 0) qFatal("%s: %s%s", command.front().c_str(), finished.out.c_str(), finished.err.c_str());
    return finished.out;
  }
  std::string shell(const std::string& script, const std::string& user = "root") const {
    return output({"sh", "-ec", script}, user);
  }

  /// "slurmctld" or "slurmdbd". To start it again, run it.
  void stop(const std::string& daemon) const {
    shell("id=$(cat '" + (folder() / daemon).string() + ".pid'); kill $id; while [ -e /proc/$id ]; do sleep 1; done");
  }

  /// Asks five times in each real second. False if it never holds.
  template <class Condition>
  static bool eventually(Condition holds) {
    for (const QDeadlineTimer deadline(patience_ms); !deadline.hasExpired(); QThread::msleep(200)) {
      if (holds()) return true;
    }
    return false;
  }

private:
  static constexpr int patience_ms = 240'000;
  static constexpr const char* search_path = "/usr/sbin:/usr/bin:/sbin:/bin";

  static Command isolated(Command command) {
    command.insert(command.begin(),
                   {"unshare", "--net", "--uts", "--ipc", "--mount", "--pid", "--kill-child", "--mount-proc"});
    return command;
  }

  /// With none of our variables, so that no SLURM_CONF can lead to a real cluster.
  static void launch(QProcess& process, const Command& command) {
    QStringList words{"-i", QString("PATH=") + search_path, "TZ=UTC", "LANG=C.UTF-8"};
    for (const std::string& word : command) words << QString::fromStdString(word);
    process.start("env", words);
  }

  Scratch scratch_;
  QProcess cluster_;
};

}  // namespace twinrack::test

#define SKIP_WITHOUT_SLURM() \
  if (const std::string why = twinrack::test::TestSlurm::obstacle(); !why.empty()) QSKIP(why.c_str())
