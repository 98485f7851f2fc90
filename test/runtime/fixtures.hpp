// What the runtime's tests share. Nearly all of them sort one layout, so that little is compiled.
#pragma once

#include <doctest/doctest.h>

#include <clsort/clsort.hpp>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "support/device_buffer.hpp"

namespace clsort::test {

using Words = std::vector<std::uint32_t>;

// Random keys with many ties, each with its position as its value.
struct Pairs {
  static Pairs random(std::size_t count, unsigned seed = 1);
  // By std::stable_sort. What lies past the count stays.
  [[nodiscard]] Pairs sorted(std::size_t count = SIZE_MAX) const;
  void sort_with(const context& ctx) { sort_by_key(ctx, keys, values); }
  bool operator==(const Pairs&) const = default;

  Words keys;
  Words values;
};

// Whether the context gives fresh pairs their stable order.
bool sorts_right(const context& ctx, std::size_t count = 1000, unsigned seed = 1);

request pairs_request(std::uint64_t max_count);

struct DevicePairs {
  DevicePairs(const context& ctx, Pairs from);
  [[nodiscard]] device_data in_place() const {
    return {.keys = keys.get(), .payloads = {values.get()}, .count = count};
  }
  [[nodiscard]] Pairs read() const;

  std::size_t count;
  DeviceBuffer keys;
  DeviceBuffer values;
};

// Open while the tests run. It is never destroyed, since the driver may be gone by then.
const context& shared_context();

struct Outcome {
  clsort_status status = CLSORT_OK;
  std::string message{};
};
Outcome outcome_of(const std::function<void()>& call);

// Checks that the call is refused with a message that starts so.
void check_refused(const std::string& start, const std::function<void()>& call);

class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& content);

// Options that append the log, a line for each message, to the text.
context_options logging_to(std::string& text, clsort_log_level level);

}  // namespace clsort::test
