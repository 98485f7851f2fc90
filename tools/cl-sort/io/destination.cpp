#include "io/destination.hpp"

#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "io/file.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

namespace fs = std::filesystem;

// /dev/stdout and /dev/fd/N lead there, and stand for a descriptor, not for its file's name.
bool is_in_proc(const fs::path& folder) {
  struct statfs system{};
  return statfs(folder.c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

// Follows links even to a file that does not exist yet.
fs::path follow_links(fs::path path, const std::string& name) {
  for (std::error_code failure;;) {
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path(), failure);
    errno = failure.value();
    if (failure) fail_call(name, "create");
    path = folder / path.filename();
    if (is_in_proc(folder) || !fs::is_symlink(path, failure)) return path;
    path = folder / fs::read_symlink(path);
  }
}

}  // namespace

bool Destination::has_npy_name() const { return name.ends_with(".npy") || path.ends_with(".npy"); }

bool Destination::is_same_as(const Destination& other) const {
  // Two hard links to one file are replaced each on its own.
  const bool shared = is_stream() || other.is_stream();
  return path == other.path ||
         (shared && existing && other.existing && same_file(*existing, *other.existing));
}

Destination find_destination(const std::string& given) {
  struct stat status{};
  if (given == "-") {
    if (fstat(STDOUT_FILENO, &status) != 0) fail_call("standard output", "write");
    return {"standard output", "", "", status};
  }
  if (given.empty()) fail("an output's name is empty.");
  Destination found{printable(given), "", "", std::nullopt};
  if (stat(given.c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode)) fail("{}: is a folder.\nName a file in it.", found.name);
    if (access(given.c_str(), W_OK) != 0) fail_call(found.name, "write");
    found.existing = status;
  } else if (errno != ENOENT) {  // a loop of links ends here
    fail_call(found.name, "create");
  }
  const fs::path path = follow_links(given, found.name);
  found.path = path;
  if (!is_in_proc(path.parent_path()) && (!found.existing || S_ISREG(status.st_mode))) {
    found.folder = path.parent_path();
  }
  return found;
}

}  // namespace clsort::tool
