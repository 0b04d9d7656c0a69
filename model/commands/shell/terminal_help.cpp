// What helps a person along: completion, hints, `help`, and the commands for the screen.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/sbatch_options.hpp"
#include "model/commands/shell/terminal.hpp"

namespace twinrack {

int Terminal::not_found(const std::string& name) {
  const std::vector<std::string> known = completions(name.substr(0, 1));
  // Short names are all near each other.
  const std::string nearest = name.size() < 4 || known.empty()
                                  ? ""
                                  : suggestion(name, std::vector<std::string_view>(known.begin(), known.end()));
  refuse(fmt::format("bash: {}: command not found", name),
         has_file(name)                        ? fmt::format("a script goes to Slurm with `sbatch {}`", name)
         : name == "$"                         ? "the $ in a guide stands for the prompt; type what follows it"
         : nearest.starts_with("did you mean") ? nearest
                                               : "twinrack's terminal executes nothing; `help` lists what it knows");
  return 127;
}

std::vector<std::string> Terminal::completions(std::string_view line) const {
  const std::string_view start = last_word(line);
  line.remove_suffix(start.size());
  const std::vector<std::string_view> before = split(line.substr(line.find_last_of(";|&") + 1), " ");
  std::set<std::string> found;
  const auto offer = [&](std::string_view word) {
    if (word.starts_with(start)) found.emplace(word);
  };
  const auto after = [&](std::string_view words) { return !before.empty() && is_one_of(before.back(), words); };
  if (start.starts_with('-')) {
    const bool submits = !before.empty() && is_one_of(before.front(), "sbatch srun salloc");
    for (const OptionSpec& spec : submits ? sbatch_option_specs() : std::span<const OptionSpec>())
      offer(fmt::format("--{}", spec.name));
  } else if ((before.empty() || after("time sudo")) && !start.starts_with("./")) {
    for (const Command& command : commands()) std::ranges::for_each(split(command.names, " "), offer);
    std::ranges::for_each(builtin_names(), offer);
    for (const InstalledProgram& program : setup_->programs) offer(program.name.front());
  } else if (after("module scontrol")) {
    std::ranges::for_each(
        split(after("module") ? "avail list load purge spider swap unload" : "hold release requeue show update", " "),
        offer);
  } else if (!before.empty() && is_one_of(before.front(), "module ml")) {
    for (const Module& module : setup_->modules) offer(module.name);
  } else if (after("show")) {
    std::ranges::for_each(split("config job node partition reservation", " "), offer);
  } else if (after("-p --partition")) {
    for (const Partition& partition : cluster_.partitions) offer(partition.name.str());
  } else if (after("ssh")) {
    for (int login = 0; login <= std::ssize(cluster_.other_logins); ++login) offer(cluster_.login_at(login).name);
    for (const Node& node : cluster_.nodes) offer(node.name);
  } else if (after("scancel seff job -j hold release")) {
    for (const JobRecord& job : state().jobs) {
      if (job.user.str() == setup_->user && !job.on_login_node()) offer(std::to_string(job.id.number));
    }
  } else {
    for (const auto& [name, file] : files()) offer(start.starts_with("./") ? "./" + name : name);
  }
  return {found.begin(), found.end()};
}

int Terminal::help(const Words& /*words*/) {
  print(R"(This terminal is simulated: nothing that you type is executed.
Start jobs      sbatch SCRIPT, sbatch --wrap COMMAND, srun COMMAND, srun --pty bash, salloc
Watch them      squeue, squeue --start, sinfo, sprio, sshare, scontrol show job ID
Afterwards      cat slurm-ID.out, sacct, seff ID
Change them     scancel ID, scontrol hold|release|update; as the admin, sudo scontrol ...
Let time pass   sleep 10m, or wait: until all your jobs are over
Software        module avail, module load NAME, ml
Files           ls, cat, nano FILE, cat > FILE <<EOF, cp, mv, rm, grep, sed -i, dos2unix, quota
Hosts           ssh NODE, hostname, top, exit
)");
  return 0;
}

int Terminal::watch(const Words& words) {
  std::string line;
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    if (!line.empty() || (!word->starts_with('-') && !to_number<double>(*word))) line += *word + ' ';
  }
  if (line.empty()) return refuse("watch: name a command");
  const int status = run_text(line);
  hint("the clock stands still, so `watch` looks once; `sleep 60` or `wait` lets time pass");
  return status;
}

int Terminal::clear(const Words& /*words*/) {
  reply_.printed.clear();
  reply_.clears = true;
  return 0;
}

}  // namespace twinrack
