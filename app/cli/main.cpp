#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>

#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "model/base/input_error.hpp"

namespace {

enum ExitStatus { Done = 0, Failed = 1, BadInput = 2 };

ExitStatus carry_out(int argc, const char* const* argv) {
  using twinrack::cli::print_error;
  try {
    twinrack::cli::run_command_line(argc, argv);
    return Done;
  } catch (const twinrack::InputError& error) {
    print_error(error.what());
    return BadInput;
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return Failed;
}

}  // namespace

int main(int argc, char** argv) {
  // A file past `ulimit -f` then fails as on a full disk, and is cleared away.
  std::signal(SIGXFSZ, SIG_IGN);
  // All output is flushed as it is written, and taking SimGrid apart would only cost time.
  std::_Exit(carry_out(argc, argv));
}
