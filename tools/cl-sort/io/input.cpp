#include "io/input.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <utility>

#include "text.hpp"

namespace clsort::tool {
namespace {

File open_to_read(const std::string& path) {
  const bool standard = path == "-";
  const std::string name = standard ? "standard input" : printable(path);
  const int descriptor = standard ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_call(name, "open");
  File file(descriptor, name);
  if (isatty(descriptor) != 0) fail("{}: is a terminal.\nName a file, or pipe one in.", name);
  return file;
}

}  // namespace

Input::Input(const std::string& path, Workspace& workspace)
    : file_(open_to_read(path)),
      opened_(file_.status()),
      seekable_(S_ISREG(opened_.st_mode) || S_ISBLK(opened_.st_mode)) {
  // Standard input may be a file whose start another program has already taken.
  if (!seekable_ || lseek(file_.descriptor(), 0, SEEK_CUR) != 0) {
    auto [content, size] = workspace.drain(file_);
    file_ = std::move(content);
    size_ = size;
    drained_ = true;
    return;
  }
  const off_t end = lseek(file_.descriptor(), 0, SEEK_END);
  if (end < 0) fail_call(name(), "find its size");
  size_ = static_cast<std::uint64_t>(end);
}

void Input::check_unchanged() const {
  if (drained_) return;
  const struct stat now = file_.status();
  if (now.st_size != opened_.st_size || now.st_mtim.tv_sec != opened_.st_mtim.tv_sec ||
      now.st_mtim.tv_nsec != opened_.st_mtim.tv_nsec) {
    fail("{}: the file changed while it was being sorted, so nothing was replaced.", name());
  }
}

}  // namespace clsort::tool
