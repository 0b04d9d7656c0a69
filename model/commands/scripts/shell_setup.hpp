#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/commands/command_line.hpp"
#include "model/work/work.hpp"

/// A scene's `shell`: what is installed on the cluster, and what lies in the home.
namespace twinrack {

using Environment = std::map<std::string, std::string>;

struct Module {
  std::string name, about;
  std::vector<std::string> loads;
};

/// How a program uses the CPUs that it is given.
enum class Parallelism : std::uint8_t {
  None,    ///< Work::threads workers, or one.
  OpenMp,  ///< OMP_NUM_THREADS threads, or one for each of its CPUs, on one node.
  Mpi,     ///< A rank for each task of srun or mpirun.
  Hybrid,  ///< Both.
  Node,    ///< A thread for each CPU of the node, whatever it was given.
};

struct InstalledProgram {
  Words name;  ///< The words that start it, without "./".
  Work work;
  Seconds runs;  ///< Besides `work`, and the same on any CPUs.
  Parallelism parallel = Parallelism::None;
  std::vector<std::string> needs;  ///< Modules.
  std::string prints;
  int exit_code = 0;
};

struct ShellSetup {
  std::string user;
  bool starts_outside = false;
  std::vector<Module> modules;  ///< Ascending by name and version.
  std::vector<InstalledProgram> programs;
  std::map<std::string, std::string> files;

  /// The one whose name is the longest start of `words`.
  const InstalledProgram* find_program(std::span<const std::string> words) const;
  /// Without a version, the highest.
  const Module* find_module(std::string_view name) const;
};

/// Whether `wanted` is this module, or its name without the version.
bool names_module(std::string_view wanted, std::string_view module);

/// "./a", "~/a" and "/home/USER/a" as "a", and the home itself as "". Other paths stay as they are.
std::string name_in_home(std::string_view path);

}  // namespace twinrack
