#include "io/workspace.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "io/available_memory.hpp"
#include "io/progress.hpp"
#include "io/signals.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

// Larger chunks gain nothing, and leave the cache.
constexpr std::uint64_t largest_chunk = 16 << 20;

// Sets errno if not.
bool takes_files(const std::string& folder) {
  return !folder.empty() && access((folder + "/.").c_str(), W_OK | X_OK) == 0;
}

bool is_on_disk(const std::string& folder) {
  struct statfs system{};
  return statfs(folder.c_str(), &system) == 0 && system.f_type != TMPFS_MAGIC &&
         system.f_type != RAMFS_MAGIC;
}

}  // namespace

Workspace::Workspace(std::optional<std::uint64_t> memory, std::optional<std::string> temp_dir,
                     std::string output_folder)
    : memory_(memory ? *memory : available_memory() / 2),
      temp_dir_(std::move(temp_dir)),
      output_folder_(std::move(output_folder)) {
  if (temp_dir_ && !takes_files(*temp_dir_)) {
    fail_call("--temp-dir " + printable(*temp_dir_), "keep files there");
  }
}

std::uint64_t Workspace::chunk_items(std::size_t item_size) const {
  return std::max<std::uint64_t>(std::min(memory_ / 2, largest_chunk) / item_size, 1);
}

std::string Workspace::temp_folder() const {
  if (temp_dir_) return *temp_dir_;
  const char* tmpdir = std::getenv("TMPDIR");
  for (const char* folder :
       {tmpdir != nullptr ? tmpdir : "", output_folder_.c_str(), "/tmp", "/var/tmp"}) {
    if (takes_files(folder) && is_on_disk(folder)) return folder;
  }
  fail("found no folder on disk for temporary files.\nGive --temp-dir, or a larger --memory.");
}

File Workspace::temporary_file(File::Writes writes) const {
  const std::string folder = temp_folder();
  const std::string name = "a temporary file in " + printable(folder) + " (see --temp-dir)";
  int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (descriptor < 0) {  // network file systems lack nameless files
    const auto held = hold_signals();
    std::string path = folder + "/cl-sort-XXXXXX";
    descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0) fail_call(name, "create");
    unlink(path.c_str());
  }
  return {descriptor, name, writes};
}

const File& Workspace::spool(std::uint64_t size) {
  if (size > largest_in_memory()) return spools_.emplace_back(temporary_file());
  memory_ -= size;
  return spools_.emplace_back(Pages(size));
}

Workspace::Drained Workspace::drain(const File& pipe) {
  constexpr std::size_t step = 256 << 10;
  Progress progress("reading");
  pipe.widen_pipe();
  const auto read_on = [&](std::byte* into) {
    const std::size_t got = pipe.read_next({into, step});
    progress.advance(got);
    return got;
  };
  // The limit may be more than the system would set aside for a pipe of unknown length.
  const std::uint64_t room = std::min(largest_in_memory(), available_memory());
  Pages start(room + step);
  std::uint64_t size = 0;
  while (size <= room) {
    const std::size_t got = read_on(start.data() + size);
    if (got == 0) {
      memory_ -= size;
      return {File(std::move(start), pipe.name()), size};
    }
    size += got;
  }
  const File on_disk = temporary_file();
  on_disk.write(0, {start.data(), size});
  while (const std::size_t got = read_on(start.data())) {
    on_disk.write(size, {start.data(), got});
    size += got;
  }
  return {File(dup(on_disk.descriptor()), pipe.name()), size};
}

}  // namespace clsort::tool
