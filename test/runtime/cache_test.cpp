// The cache folder: shared by processes, private, bounded, and harmless whatever its state.
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <future>

#include "fixtures.hpp"
#include "spy.hpp"

namespace {

// A test may run as root, whom no permission stops, and cannot fill a disk.
enum class Disk { sound, read_only, full };
Disk disk = Disk::sound;

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int mkostemp(char* name, int flags) {
  static const auto real = reinterpret_cast<decltype(&mkostemp)>(dlsym(RTLD_NEXT, "mkostemp"));
  if (disk == Disk::sound || !std::string_view(name).contains(".program.")) {
    return real(name, flags);
  }
  if (disk == Disk::read_only) {
    errno = EROFS;
    return -1;
  }
  close(real(name, flags));
  return open("/dev/full", O_WRONLY | flags);
}

namespace clsort::test {
namespace {

namespace fs = std::filesystem;

// What sort_once prints, with its environment changed as `env` would.
std::string output_of_process(const std::string& changes) {
  const fs::path program = fs::read_symlink("/proc/self/exe").replace_filename("sort_once");
  // NOLINTNEXTLINE(bugprone-command-processor): the command is the test's own
  std::FILE* pipe = popen(("env " + changes + " '" + program.string() + "' 2>&1").c_str(), "r");
  if (pipe == nullptr) return "failed to start";
  std::string output;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output += static_cast<char>(letter);
  return pclose(pipe) == 0 ? output : "failed: " + output;
}

struct Cache : TemporaryFolder {
  // Of one sort in a new context.
  [[nodiscard]] int programs_compiled() {
    context_options options = logging_to(log, CLSORT_LOG_WARNING);
    options.queue = shared_context().queue();
    options.cache_dir = folder;
    const Spy spy;
    CHECK(sorts_right(context(options)));
    return spy.count("clCreateProgramWithSource");
  }
  fs::path fill() {
    REQUIRE(programs_compiled() == 1);
    REQUIRE(files().size() == 1);
    return files()[0];
  }
  [[nodiscard]] std::string variable(const std::string& name) const {
    return name + "='" + folder.string() + "'";
  }

  fs::path folder = path() / "new" / "cache";
  std::string log;
};

TEST_CASE_FIXTURE(Cache,
                  "eight processes start on one cold cache, and the next compiles no source") {
  std::vector<std::future<std::string>> processes(8);
  for (auto& output : processes) {
    output = std::async(std::launch::async, output_of_process, variable("CLSORT_CACHE_DIR"));
  }
  std::string all;
  for (auto& output : processes) {
    const std::string text = output.get();
    CHECK_MESSAGE(text.starts_with("sorted"), text);
    all += text;
  }
  CHECK(all.contains("compiled 1"));
  CHECK(files().size() == 1);
  CHECK(output_of_process(variable("CLSORT_CACHE_DIR")) == "sorted, compiled 0\n");
}

TEST_CASE_FIXTURE(Cache,
                  "the folder is found in the XDG cache folder or at home, or done without") {
  const std::string unset = "-u CLSORT_CACHE_DIR -u XDG_CACHE_HOME -u HOME ";
  const std::string compiled = "sorted, compiled 1\n";
  CHECK(output_of_process(unset) == compiled);
  CHECK(output_of_process(unset + "CLSORT_CACHE_DIR= " + variable("HOME")) == compiled);
  CHECK_FALSE(fs::exists(folder / ".cache" / "clsort"));
  CHECK(output_of_process(unset + variable("HOME")) == compiled);
  CHECK(fs::exists(folder / ".cache" / "clsort"));
  CHECK(output_of_process(unset + variable("XDG_CACHE_HOME") + "/.cache") ==
        "sorted, compiled 0\n");
}

TEST_CASE_FIXTURE(Cache, "with no driver the error says how to get one") {
  const std::string output =
      output_of_process("-u OCL_ICD_FILENAMES OCL_ICD_VENDORS='" + path().string() + "'");
  CHECK_MESSAGE(output.starts_with("failed: 0 devices, status 2: no OpenCL device"), output);
  CHECK(output.contains("pocl-opencl-icd"));
}

TEST_CASE_FIXTURE(Cache, "the cache is private, and what others could have written is not loaded") {
  const fs::path program = fill();
  CHECK(fs::status(folder).permissions() == fs::perms::owner_all);
  CHECK(fs::status(program).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(programs_compiled() == 0);
  for (const fs::perms others : {fs::perms::group_write, fs::perms::others_write}) {
    fs::permissions(program, others, fs::perm_options::add);
    CHECK(programs_compiled() == 1);
  }
}

TEST_CASE_FIXTURE(Cache, "a cut or garbled entry is compiled again and replaced") {
  const fs::path program = fill();
  const std::string whole = read_file(program);
  std::string garbled = whole;
  garbled[garbled.size() / 2] ^= 1;
  for (const std::string& content : {std::string(), whole.substr(0, whole.size() / 2), garbled}) {
    write_file(program, content);
    CHECK(programs_compiled() == 1);
  }
  CHECK(programs_compiled() == 0);
}

TEST_CASE_FIXTURE(Cache, "another driver version has entries of its own") {
  fill();
  Spy spy;
  spy.driver_version = "another";
  CHECK(sorts_right(context({.queue = shared_context().queue(), .cache_dir = folder})));
  CHECK(files().size() == 2);
}

TEST_CASE_FIXTURE(Cache, "a folder that takes no file costs a warning, and nothing is left in it") {
  SUBCASE("full") { disk = Disk::full; }
  SUBCASE("read-only") { disk = Disk::read_only; }
  SUBCASE("no folder at all") { folder = "/dev/null/cache"; }
  CHECK(programs_compiled() == 1);
  disk = Disk::sound;
  CHECK(log.contains("is not cached"));
  CHECK(files().empty());
}

TEST_CASE_FIXTURE(Cache, "the programs unused the longest make room, and other files stay") {
  fs::create_directories(folder);
  const auto add = [&](const std::string& name, int days_old) {
    write_file(folder / name, "");
    fs::resize_file(folder / name, 200 << 20);
    fs::last_write_time(folder / name,
                        fs::file_time_type::clock::now() - std::chrono::days(days_old));
    return folder / name;
  };
  const fs::path newer = add(std::string(32, 'a') + ".program", 1);
  const fs::path older = add(std::string(32, 'b') + ".program", 2);
  const fs::path notes = add("notes.program", 3);
  CHECK(programs_compiled() == 1);
  CHECK(fs::exists(newer));
  CHECK_FALSE(fs::exists(older));
  CHECK(programs_compiled() == 0);

  clear_cache(folder);
  CHECK(files() == std::vector{notes});
  CHECK_NOTHROW(clear_cache(folder / "missing"));
}

}  // namespace
}  // namespace clsort::test
