#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>

#include <fcntl.h>
#include <unistd.h>

#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "model/base/input_error.hpp"

namespace {

enum ExitStatus { Done = 0, Failed = 1, BadInput = 2 };

/// A file of ours would otherwise take the number of a closed stream, and what is printed would go into it. Writing to
/// these still fails.
void stand_in_for_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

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
  stand_in_for_closed_streams();
  // A file past `ulimit -f` then fails as on a full disk, and is cleared away.
  std::signal(SIGXFSZ, SIG_IGN);
  // All output is flushed as it is written, and taking SimGrid apart would only cost time.
  std::_Exit(carry_out(argc, argv));
}
