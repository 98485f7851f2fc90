// Tuning as text, the tuner, and the file that it saves.
#include <cmath>

#include "fixtures.hpp"
#include "spy.hpp"

namespace clsort::test {
namespace {

// A stored format: this sample must open for ever. Do not change it.
const std::string sample_name = "51e78daa59b31954bc1fbd66a6dcd12f.tuning";
const std::string sample =
    "clsort tuning 1\n"
    "for: Sample Device, Sample Platform, driver 1.0, cpu shape\n"
    "cpu.bitonic_limit=777\n"
    "cpu.digit_bits=9\n"
    "checksum: 14d3d784e49580736feeb5d14684c0ff\n";

bool has_sample_limit(const context& ctx) {
  return explain(ctx, pairs_request(10)).contains("bitonic limit of 777");
}

context with_tuning(const std::string& text) {
  return context({.queue = shared_context().queue(), .shape = "cpu", .tuning = text});
}

struct SampleDevice : TemporaryFolder {
  SampleDevice() {
    spy.device_name = "Sample Device";
    spy.platform_name = "Sample Platform";
    spy.driver_version = "1.0";
    options.queue = queue;
    options.cache_dir = path();
    options.shape = "cpu";
    write_file(path() / sample_name, sample);
  }

  cl_command_queue queue = shared_context().queue();
  Spy spy;
  std::string log;
  context_options options = logging_to(log, CLSORT_LOG_WARNING);
};

TEST_CASE("tuning is read however it is spaced, and the last value counts") {
  for (const char* text : {"cpu.bitonic_limit=777", " cpu.bitonic_limit = 777 , huge_pages=0,",
                           "cpu.bitonic_limit=1,cpu.bitonic_limit=777\r\n"}) {
    CHECK_MESSAGE(has_sample_limit(with_tuning(text)), text);
  }
}

TEST_CASE("tuning that is not names and whole numbers is refused") {
  for (const char* text : {"a", "a=", "=1", "a=-1", "a=1.5", "a=4k", "a=1;b=2", "a=1 b=2",
                           "a=1,024", "a=99999999999999999999", "max_group_size=0"}) {
    CAPTURE(text);
    check_refused("tuning:", [&] { with_tuning(text); });
  }
}

TEST_CASE_FIXTURE(SampleDevice, "saved tuning of version 1 opens") {
  CHECK(has_sample_limit(context(options)));
  CHECK(log == "");
  clear_cache(path());
  CHECK(has_sample_limit(context(options)));
}

TEST_CASE_FIXTURE(SampleDevice, "given tuning wins over saved tuning") {
  options.tuning = "cpu.bitonic_limit=5";
  CHECK_FALSE(has_sample_limit(context(options)));
}

TEST_CASE_FIXTURE(SampleDevice, "the tuning in effect can be given to a context with no cache") {
  options.tuning = "cpu.digit_bits = 8, huge_pages = 0";
  options.tuning = context(options).tuning();
  CHECK(options.tuning == "cpu.bitonic_limit=777,cpu.digit_bits=8,huge_pages=0");
  options.cache_dir = "";
  CHECK(has_sample_limit(context(options)));
}

TEST_CASE_FIXTURE(SampleDevice, "saved tuning serves no other device or driver") {
  SUBCASE("device") { spy.device_name = "Another Device"; }
  SUBCASE("driver") { spy.driver_version = "1.1"; }
  CHECK_FALSE(has_sample_limit(context(options)));
}

TEST_CASE_FIXTURE(SampleDevice, "saved tuning that is cut or changed anywhere is ignored") {
  for (std::size_t at = 0; at < sample.size(); ++at) {
    std::string changed = sample;
    changed[at] ^= 1;
    for (const std::string& content : {changed, sample.substr(0, at)}) {
      write_file(path() / sample_name, content);
      log.clear();
      CHECK_FALSE(has_sample_limit(context(options)));
      CHECK(log.starts_with("ignoring"));
    }
  }
}

TEST_CASE_FIXTURE(TemporaryFolder, "the tuner saves what later contexts load") {
  std::string log;
  context_options options = logging_to(log, CLSORT_LOG_INFO);
  options.cache_dir = path();
  options.memory_limit = 4 << 20;
  const std::string report = tune(context(options), 1);
  INFO(report, log);
  REQUIRE(files().size() == 1);
  CHECK(report.contains("saved in " + files()[0].string()));
  CHECK_FALSE(report.contains("fails"));
  CHECK(log.contains(" of the time"));

  const context tuned(options);
  CHECK(log.contains("tuning from " + files()[0].string()));
  CHECK(sorts_right(tuned));
}

TEST_CASE("the tuner refuses at once what it could not finish") {
  const Spy spy;
  for (const char* folder : {"", "/dev/null/cache"}) {
    check_refused("cache_dir:", [&] { tune(context({.cache_dir = folder})); });
  }
  for (const double seconds : {-1.0, std::nan(""), 1e9}) {
    check_refused("seconds:", [&] { tune(shared_context(), seconds); });
  }
  CHECK(spy.count("clEnqueueNDRangeKernel") == 0);
}

}  // namespace
}  // namespace clsort::test
