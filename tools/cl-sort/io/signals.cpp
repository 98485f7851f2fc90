#include "io/signals.hpp"

#include <unistd.h>

#include <csignal>
#include <set>
#include <string_view>
#include <thread>
#include <utility>

namespace clsort::tool {
namespace {

struct Leftovers {
  std::recursive_mutex mutex;
  std::set<std::string> paths;
};

// Never destroyed, since a signal may come during exit.
Leftovers& leftovers() {
  static auto* const all = new Leftovers;
  return *all;
}

void await_end(sigset_t endings) {
  int signal_number = 0;
  while (sigwait(&endings, &signal_number) != 0) {
  }
  [[maybe_unused]] const auto held = hold_signals();
  for (const std::string& path : leftovers().paths) unlink(path.c_str());
  die_of(signal_number);
}

// What a failed read of a mapped file raises.
void report_bus_error(int /*signal_number*/) {
  constexpr std::string_view message =
      "cl-sort: an input shrank, or its disk failed, while it was being read.\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(2);
}

}  // namespace

void handle_signals() {
  std::signal(SIGBUS, report_bus_error);

  // A thread takes these, since drivers install handlers of their own.
  sigset_t endings;
  sigemptyset(&endings);
  for (const int ending : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU}) {
    struct sigaction action{};
    sigaction(ending, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&endings, ending);  // nohup ignores SIGHUP
  }
  // The writes that would raise these two fail instead, and unwind.
  sigset_t blocked = endings;
  sigaddset(&blocked, SIGPIPE);
  sigaddset(&blocked, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  std::thread(await_end, endings).detach();
}

void die_of(int signal_number) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal_number);
  std::signal(signal_number, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal_number);
  _exit(128 + signal_number);
}

std::unique_lock<std::recursive_mutex> hold_signals() {
  return std::unique_lock(leftovers().mutex);
}

TemporaryName::TemporaryName(std::string path) : path_(std::move(path)) {
  const auto held = hold_signals();
  leftovers().paths.insert(path_);
}

TemporaryName::~TemporaryName() {
  const auto held = hold_signals();
  if (leftovers().paths.erase(path_) > 0) unlink(path_.c_str());
}

void TemporaryName::keep() {
  const auto held = hold_signals();
  leftovers().paths.erase(path_);
}

}  // namespace clsort::tool
