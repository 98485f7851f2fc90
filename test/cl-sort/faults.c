/* Preloaded into cl-sort, this upsets its calls that change files.
 *
 *   FAULT_AT=N      which call, from 1
 *   FAULT_SIGNAL=N  sent before that call; without it, the call fails for want of space
 *   FAULT_PLAIN=1   the file system has no nameless files and no links
 *   FAULT_LOG=1     names each call on standard output */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int setting(const char* name) {
  const char* value = getenv(name);
  return value != nullptr ? (int)strtol(value, nullptr, 10) : 0;
}

/* The driver and the program cache write files too. */
static bool is_tool(const void* caller) {
  Dl_info info;
  return dladdr(caller, &info) != 0 && strcmp(basename(info.dli_fname), "cl-sort") == 0;
}

static bool fails(const char* call, const void* caller) {
  static _Atomic int calls;
  if (!is_tool(caller)) return false;
  if (setting("FAULT_LOG")) dprintf(STDOUT_FILENO, "%s\n", call);
  if (++calls != setting("FAULT_AT")) return false;
  if (setting("FAULT_SIGNAL")) {
    kill(getpid(), setting("FAULT_SIGNAL"));
    usleep(20000);
    return false;
  }
  errno = ENOSPC;
  return true;
}

#define UNLESS_FAULT(...) (fails(__func__, __builtin_return_address(0)) ? -1 : syscall(__VA_ARGS__))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
ssize_t pwrite(int file, const void* data, size_t size, off_t offset) {
  return UNLESS_FAULT(SYS_pwrite64, file, data, size, offset);
}

int fallocate(int file, int mode, off_t offset, off_t size) {
  return (int)UNLESS_FAULT(SYS_fallocate, file, mode, offset, size);
}

int fsync(int file) { return (int)UNLESS_FAULT(SYS_fsync, file); }

int rename(const char* from, const char* to) {
  return (int)UNLESS_FAULT(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
}

int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) {
  return (int)UNLESS_FAULT(SYS_linkat, from_folder, from, to_folder, to, flags);
}

int link(const char* from, const char* to) {
  if (!setting("FAULT_PLAIN"))
    return (int)UNLESS_FAULT(SYS_linkat, AT_FDCWD, from, AT_FDCWD, to, 0);
  errno = EPERM;
  return -1;
}

int open(const char* path, int flags, ...) {
  const bool nameless = (flags & O_TMPFILE) == O_TMPFILE;
  if (nameless && setting("FAULT_PLAIN")) {
    errno = EOPNOTSUPP;
    return -1;
  }
  /* NOLINTBEGIN(clang-analyzer-security.VAList): it does not know C23's va_start */
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = nameless || (flags & O_CREAT) ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  /* NOLINTEND(clang-analyzer-security.VAList) */
  return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
