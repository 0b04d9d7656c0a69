#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "model/commands/scripts/script.hpp"
#include "model/formats/scene_source.hpp"

/// A scene's `shell`, and its jobs and events that have `typed`.
namespace twinrack {

/// Where the terminal starts without a scene. Its `shell` also serves any scene that has none.
inline constexpr std::string_view idle_scene = "idle-phoebe";

bool uses_shell(const SceneSource& source);
/// First fills in `root`'s defaults, so that a saved scene holds them.
std::shared_ptr<const ShellSetup> read_shell_setup(Document& root, const Cluster& baseline);

TypedJob read_typed_job(const Field& entry, const CommandContext& context,
                        const std::shared_ptr<const ShellSetup>& setup);
TypedLine read_typed_line(const Field& event, Seconds at, const std::shared_ptr<const ShellSetup>& setup);

/// What Ctrl-C is written as.
inline constexpr std::string_view typed_interrupt = "^C";

/// The settings that the two above read. `host` is empty unless the job is a program on a login node.
std::string typed_job_setting(const TypedJob& job, std::string_view host);
std::string typed_line_setting(Seconds at, std::int64_t job, std::string_view line, const Environment& environment);

}  // namespace twinrack
