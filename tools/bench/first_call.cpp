#include "first_call.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>

#include "check.hpp"
#include "distributions.hpp"
#include "ours.hpp"

namespace clsort::bench {
namespace {

namespace fs = std::filesystem;

struct TemporaryFolder {
  TemporaryFolder() {
    if (mkdtemp(path.data()) == nullptr)
      throw std::system_error(errno, std::system_category(), path);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  std::string path = fs::temp_directory_path() / "cl-sort-bench-XXXXXX";
};

double time_process(std::vector<std::string> command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error("the process that makes a first call failed");
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

void sort_once(const clsort::context& context, const Cell& cell, const Method& method) {
  Input input;
  input.generate(cell, method.seed);
  HostArrays result;
  result.make_room(cell);
  const auto contender = enter_clsort({cell, input, result, nullptr, context.get()}, context,
                                      clsort::algorithm::automatic);
  contender->restore();
  contender->sort();
  check(cell, input, result, true);
}

std::vector<Row> measure_first_call(const Cell& cell, const Method& method) {
  const TemporaryFolder caches;
  std::vector<std::string> command = {"env",
                                      "CLSORT_CACHE_DIR=" + caches.path + "/clsort",
                                      "POCL_CACHE_DIR=" + caches.path + "/pocl",
                                      "CUDA_CACHE_PATH=" + caches.path + "/cuda",
                                      fs::read_symlink("/proc/self/exe"),
                                      "--once",
                                      "--suite=first-call",
                                      "--type=" + cell.layout->name,
                                      "--distribution=" + std::string(cell.distribution->name),
                                      "--size=" + std::to_string(cell.count),
                                      "--seed=" + std::to_string(method.seed)};
  if (method.device) command.push_back("--device=" + *method.device);
  std::vector<Row> rows;
  for (const char* state : {"cold", "warm"}) {
    rows.push_back({&cell, state, {{"clsort", time_process(command)}}});
  }
  return rows;
}

}  // namespace clsort::bench
