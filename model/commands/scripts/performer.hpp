#pragma once

#include "model/commands/scripts/interpreter.hpp"
#include "model/commands/scripts/performance.hpp"

namespace twinrack {

/// Goes through a job's script, and notes the steps that it would take and the text that it would print.
class Performer : public Interpreter {
public:
  Performer(const ScriptReading& reading, const Allocation& allocation, Calendar calendar);
  Performance perform() &&;

private:
  /// Where a command's processes are: one in the script's own shell, or the tasks of srun or mpirun.
  struct Launch {
    std::vector<Share> shares;  ///< One for each node.
    NodeUses uses;
    int tasks = 1, cpus_per_task = 0;
    int task = 0;           ///< The one being read. The first takes the steps for all.
    std::size_t place = 0;  ///< Its index in `uses`.
    bool is_step = false;
    Mebibytes peak_memory;
    bool out_of_memory = false;
  };

  int run_other(const Words& words) override;
  void deliver(Printed printed) override;
  Seconds clock() const override { return end_of(result_.steps.size()); }
  void sleep(Seconds duration) override;
  Host host() const override;
  std::string speaker() const override;
  std::string read_file(const std::string& name) const override;

  /// When so many steps were done. For one that is still to come, the latest that is known.
  Seconds end_of(std::size_t steps) const;
  bool has_happened() const { return result_.steps.size() <= reading_.step_ends.size(); }
  bool on_login_node() const { return allocation_.shares.empty(); }
  const LoginNode& login() const;
  int cpus_of_task() const;

  int srun(const Words& words);
  int mpirun(const Words& words);
  Launch launch_on(std::vector<Share> shares, int tasks, int cpus_per_task) const;
  int run_tasks(Launch launch, const Words& command, bool labels, const std::string& name);
  int run_installed(const InstalledProgram& program, const Words& words);
  int run_kernel(const Words& words);
  int threads_of_task(const InstalledProgram& program) const;
  /// Gives the exit status.
  int take_steps(Work work, const std::string& name);
  int fail(int status, std::string_view message, std::string_view advice);

  const ScriptReading& reading_;
  const Script& script_;
  const Allocation& allocation_;
  std::vector<Share> nodes_;
  Launch launch_;
  Performance result_;
  Seconds last_runtime_;
  int last_status_ = 0;
  bool told_of_turns_ = false;
};

}  // namespace twinrack
