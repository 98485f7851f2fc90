#include "io/available_memory.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

TEST_CASE("the tightest cgroup around the process limits its memory") {
  namespace fs = std::filesystem;
  const fs::path root = fs::temp_directory_path() / ("cl-sort-test-" + std::to_string(getpid()));
  const auto write = [&](const char* name, const char* text) {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
  CHECK(clsort::tool::available_memory(root) == 8000 * 1024);

  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.max", "5000000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 1000000\nfile 3000000\nshmem 500000\n");
  CHECK(clsort::tool::available_memory(root) == 3'500'000);

  write("proc/self/cgroup", "5:cpu:/other\n4:memory:/hidden/by/the/container\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "2000000\n");
  CHECK(clsort::tool::available_memory(root) == 2'000'000);
  fs::remove_all(root);
}
