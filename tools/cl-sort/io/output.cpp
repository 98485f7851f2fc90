#include "io/output.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/random.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <utility>
#include <vector>

#include "text.hpp"

namespace clsort::tool {
namespace {

std::string random_name_in(const std::string& folder) {
  std::uint64_t number = 0;
  if (getrandom(&number, sizeof number, 0) < 0) fail_call(printable(folder), "name a new file");
  return fmt::format("{}/cl-sort-new-{:016x}", folder, number);
}

// Makes a change of names last. Not every folder can be opened or flushed.
void flush_folder(const std::string& folder) {
  const File opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), folder);
  fsync(opened.descriptor());
}

}  // namespace

Output::Output(Destination destination, std::uint64_t size)
    : destination_(std::move(destination)), file_(open_file()) {
  if (destination_.is_stream()) {
    file_.widen_pipe();
    return;
  }
  if (access(original_path().c_str(), F_OK) == 0) {
    fail(
        "{}: an interrupted sort left {}.\n"
        "If it left any cl-sort-new-* file too, move each *.cl-sort-old file back to its name; "
        "else delete them.",
        destination_.name, printable(original_path()));
  }
  if (destination_.existing) take_permissions(*destination_.existing);
  file_.reserve(size);
}

File Output::open_file() {
  const auto& [name, path, folder, existing] = destination_;
  if (destination_.is_stream()) {
    const int append = existing && S_ISREG(existing->st_mode) ? O_APPEND : 0;
    const int descriptor =
        path.empty() ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_CLOEXEC | append);
    if (descriptor < 0) fail_call(name, "open");
    return {descriptor, name, File::Writes::in_order};
  }
  const mode_t mode = existing ? 0600 : 0666;
  int descriptor = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  if (descriptor < 0) {  // network file systems lack nameless files
    const auto held = hold_signals();
    const std::string temporary = random_name_in(folder);
    descriptor = open(temporary.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    if (descriptor < 0) fail_call(name, "create a file in " + printable(folder));
    temporary_name_.emplace(temporary);
  }
  return {descriptor, name, File::Writes::to_disk};
}

void Output::take_permissions(const struct stat& original) const {
  const int descriptor = file_.descriptor();
  const struct stat made = file_.status();
  // Only root can keep another's ownership.
  if (fchown(descriptor, original.st_uid, original.st_gid) != 0 && made.st_gid != original.st_gid &&
      fchown(descriptor, made.st_uid, original.st_gid) != 0) {
    fail_call(destination_.name, "keep its group");
  }
  // With an access list, the group's bits mean something else, so the two go together.
  constexpr const char* access_list = "system.posix_acl_access";
  std::vector<char> list(XATTR_SIZE_MAX);
  const ssize_t size = getxattr(destination_.path.c_str(), access_list, list.data(), list.size());
  if (size <= 0) {
    fremovexattr(descriptor, access_list);
  } else if (fsetxattr(descriptor, access_list, list.data(), static_cast<size_t>(size), 0) != 0) {
    fail_call(destination_.name, "keep its access list");
  }
  if (made.st_mode != original.st_mode && fchmod(descriptor, original.st_mode & ALLPERMS) != 0) {
    fail_call(destination_.name, "keep its permissions");
  }
}

void Output::flush() const {
  if (fsync(file_.descriptor()) != 0) fail_call(destination_.name, "flush to disk");
}

bool Output::link_as(const std::string& path) const {
  const std::string nameless = fmt::format("/proc/self/fd/{}", file_.descriptor());
  return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void Output::give_temporary_name() {
  if (temporary_name_) return;
  const std::string temporary = random_name_in(destination_.folder);
  if (!link_as(temporary)) fail_call(destination_.name, "create");
  temporary_name_.emplace(temporary);
}

std::string Output::original_path() const { return destination_.path + ".cl-sort-old"; }

void Output::keep_original() {
  if (!destination_.existing) return;
  // A link leaves the name in use meanwhile, but not every file system has links.
  if (link(destination_.path.c_str(), original_path().c_str()) != 0 &&
      (errno == EEXIST || rename(destination_.path.c_str(), original_path().c_str()) != 0)) {
    fail_call(destination_.name, "keep the original aside");
  }
  original_kept_ = true;
}

void Output::put_in_place() {
  if (rename(temporary_name_->path().c_str(), destination_.path.c_str()) != 0) {
    fail_call(destination_.name, "replace");
  }
  in_place_ = true;
}

bool Output::take_back() {
  if (!original_kept_) return !in_place_ || unlink(destination_.path.c_str()) == 0;
  if (rename(original_path().c_str(), destination_.path.c_str()) != 0) return false;
  unlink(original_path().c_str());  // renaming one link over another to the same file keeps both
  return true;
}

// A crash leaves a cl-sort-new-* name exactly if some output is not yet in place, which tells
// whether the *.cl-sort-old files are to be moved back or deleted.
void Output::commit(std::deque<Output>& outputs) {
  std::vector<Output*> files;
  for (Output& output : outputs) {
    if (!output.destination_.is_stream()) files.push_back(&output);
  }
  const auto flush_names = [&] {
    for (const Output* output : files) flush_folder(output->destination_.folder);
  };
  for (const Output* output : files) output->flush();

  const auto held = hold_signals();
  // Linking never replaces a file, so it serves only for a new one.
  if (files.size() == 1 && !files[0]->temporary_name_ &&
      files[0]->link_as(files[0]->destination_.path)) {
    return flush_names();
  }
  for (Output* output : files) output->give_temporary_name();
  try {
    if (files.size() > 1) {
      for (Output* output : files) output->keep_original();
      flush_names();
    }
    for (Output* output : files) output->put_in_place();
  } catch (const std::exception& failure) {
    if (std::ranges::count(files, false, &Output::take_back) == 0) throw;
    for (Output* output : files) output->temporary_name_->keep();
    fail("{}\nMove each *.cl-sort-old file back to its name to have the originals.",
         failure.what());
  }
  flush_names();
  for (const Output* output : files) {
    if (output->original_kept_) unlink(output->original_path().c_str());
  }
}

}  // namespace clsort::tool
