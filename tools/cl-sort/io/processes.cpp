#include "io/processes.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <utility>

#include "text.hpp"

namespace clsort::tool {
namespace {

[[noreturn]] void exit_with(int status, std::string_view message, const File& text) {
  text.write(0, std::as_bytes(std::span(message)));
  _exit(status);
}

[[noreturn]] void run_and_exit(const Processes::Job& job, const File& text) noexcept {
  // The thread that takes signals was not forked, so the child goes when its parent does.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    exit_with(EXIT_SUCCESS, job(), text);
  } catch (const std::exception& failure) {
    exit_with(EXIT_FAILURE, failure.what(), text);
  }
}

}  // namespace

Processes::Processes(std::vector<Job> jobs, std::size_t most_at_once)
    : jobs_(std::move(jobs)), vacancies_(most_at_once) {
  std::signal(SIGCHLD, SIG_DFL);  // where it is ignored, children leave no status
  fill_vacancies();
}

void Processes::start_next() {
  File text(memfd_create("result", MFD_CLOEXEC), "a job's result");
  if (text.descriptor() < 0) fail_call(text.name(), "create");
  std::fflush(stdout);  // or a driver that calls exit would print it again
  const pid_t process = fork();
  if (process < 0) fail_call("a process", "start");
  if (process == 0) run_and_exit(jobs_[started_.size()], text);
  started_.push_back({std::move(text), process});
  --vacancies_;
}

void Processes::fill_vacancies() {
  while (vacancies_ > 0 && started_.size() < jobs_.size()) start_next();
}

void Processes::await_any() {
  int status = 0;
  const pid_t process = wait(&status);
  if (process < 0) fail_call("a process", "await");
  const auto ended = std::ranges::find(started_, process, &Started::process);
  if (ended == started_.end()) return;  // a child from before this program's exec
  ended->process = 0;
  ended->status = status;
  ++vacancies_;
}

std::string Processes::result_of(std::size_t job) {
  while (job >= started_.size() || started_[job].process != 0) {
    fill_vacancies();
    await_any();
  }
  const auto& [file, process, status] = started_[job];
  if (WIFSIGNALED(status)) fail("the process died: {}", strsignal(WTERMSIG(status)));
  std::string text = file.read_text(0, static_cast<std::size_t>(file.status().st_size));
  if (text.empty()) fail("the process exited early, with status {}", WEXITSTATUS(status));
  if (status != 0) fail("{}", text);
  return text;
}

}  // namespace clsort::tool
