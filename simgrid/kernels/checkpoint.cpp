// In each iteration each rank writes its part of the state to a new file under TMPDIR, and waits for the disk. The
// answer is the mean byte of the last checkpoint, read back.
#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <numeric>
#include <string>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "simgrid/kernels/array.hpp"
#include "simgrid/kernels/kernel.hpp"

namespace twinrack::kernel {
namespace {

/// A file in a fresh folder. Both lose their names at once, so that nothing is left if the kernel is killed.
class NamelessFile {
public:
  NamelessFile() {
    const char* const chosen = std::getenv("TMPDIR");
    parent_ = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
    std::string folder = parent_ + "/twinrack-checkpoint-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) fail(errno);
    const std::string name = folder + "/state";
    descriptor_ = open(name.c_str(), O_RDWR | O_CREAT | O_EXCL, 0600);
    const int cause = errno;
    unlink(name.c_str());
    rmdir(folder.c_str());
    if (descriptor_ < 0) fail(cause);
  }
  NamelessFile(const NamelessFile&) = delete;
  NamelessFile& operator=(const NamelessFile&) = delete;
  ~NamelessFile() { close(descriptor_); }

  void write_to_disk(const std::uint8_t* bytes, std::int64_t count) const {
    for (std::int64_t done = 0; done < count;) {
      const ssize_t written = write(descriptor_, bytes + done, count - done);
      if (written < 0 && errno != EINTR) fail(errno);
      done += std::max<ssize_t>(written, 0);
    }
    if (fdatasync(descriptor_) != 0) fail(errno);
  }

  /// Outlives the descriptor. Under SMPI one process has all the ranks, and could not keep a file open for each.
  std::shared_ptr<std::uint8_t> mapped(std::int64_t count) const {
    void* const start = mmap(nullptr, count, PROT_READ, MAP_SHARED, descriptor_, 0);
    if (start == MAP_FAILED) fail(errno);
    return {static_cast<std::uint8_t*>(start), [count](std::uint8_t* bytes) { munmap(bytes, count); }};
  }

private:
  [[noreturn]] void fail(int cause) const {
    throw std::system_error(cause, std::generic_category(),
                            "cannot write a checkpoint under " + parent_ + " (TMPDIR chooses the folder)");
  }

  std::string parent_;
  int descriptor_ = -1;
};

}  // namespace

Outcome checkpoint(const Call& call) {
  const Slice own = call.own(call.size);
  const auto state =
      filled(own.count, [own](std::int64_t i) { return static_cast<std::uint8_t>(random_bits(own.first + i)); });

  std::shared_ptr<std::uint8_t> saved;
  const double seconds = timed([&] {
    for (int done = 0; done < call.iterations && own.count > 0; ++done) {
      account_write(call, static_cast<double>(own.count));
      const NamelessFile file;
      file.write_to_disk(state.get(), own.count);
      saved = file.mapped(own.count);
    }
  });

  const auto sum = static_cast<double>(std::accumulate(saved.get(), saved.get() + own.count, std::int64_t{}));
  return {seconds, sum_over_ranks(sum) / static_cast<double>(call.size),
          std::equal(state.get(), state.get() + own.count, saved.get())};
}

}  // namespace twinrack::kernel
