#include "fixtures.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <random>
#include <sstream>

namespace clsort::test {

namespace fs = std::filesystem;

Pairs Pairs::random(std::size_t count, unsigned seed) {
  Pairs pairs{Words(count), Words(count)};
  std::mt19937 engine(seed);
  for (std::uint32_t& key : pairs.keys) key = static_cast<std::uint32_t>(engine()) & 0xff0000f0;
  std::ranges::iota(pairs.values, 0);
  return pairs;
}

Pairs Pairs::sorted(std::size_t count) const {
  std::vector<std::size_t> order(std::min(count, keys.size()));
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return keys[i]; });
  Pairs result = *this;
  for (std::size_t i = 0; i < order.size(); ++i) {
    result.keys[i] = keys[order[i]];
    result.values[i] = values[order[i]];
  }
  return result;
}

bool sorts_right(const context& ctx, std::size_t count, unsigned seed) {
  const Pairs input = Pairs::random(count, seed);
  Pairs pairs = input;
  pairs.sort_with(ctx);
  return pairs == input.sorted();
}

request pairs_request(std::uint64_t max_count) {
  return {.key = uint32, .payloads = {4}, .max_count = max_count};
}

DevicePairs::DevicePairs(const context& ctx, Pairs from)
    : count(from.keys.size()),
      keys(ctx, 4 * count, from.keys.data()),
      values(ctx, 4 * count, from.values.data()) {}

Pairs DevicePairs::read() const {
  Pairs pairs{Words(count), Words(count)};
  keys.read(pairs.keys.data(), 4 * count);
  values.read(pairs.values.data(), 4 * count);
  return pairs;
}

const context& shared_context() {
  static const context* const shared = new context;
  return *shared;
}

Outcome outcome_of(const std::function<void()>& call) {
  try {
    call();
    return {};
  } catch (const error& failure) {
    return {failure.status(), failure.what()};
  }
}

void check_refused(const std::string& start, const std::function<void()>& call) {
  const Outcome outcome = outcome_of(call);
  INFO("expected \"", start, "...\", got \"", outcome.message, "\"");
  CHECK(outcome.status == CLSORT_INVALID_ARGUMENT);
  CHECK(outcome.message.starts_with(start));
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "clsort-test-XXXXXX";
  REQUIRE(mkdtemp(name.data()) != nullptr);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code left_behind;
  fs::remove_all(path_, left_behind);
}

std::vector<fs::path> TemporaryFolder::files() const {
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_)) {
    if (!entry.is_directory()) found.push_back(entry.path());
  }
  return found;
}

std::string read_file(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

void write_file(const fs::path& path, const std::string& content) {
  std::ofstream(path, std::ios::binary) << content;
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
}

context_options logging_to(std::string& text, clsort_log_level level) {
  return {
      .log_level = level,
      .log = [](void* to, clsort_log_level /*level*/,
                const char* message) { static_cast<std::string*>(to)->append(message) += '\n'; },
      .log_data = &text};
}

}  // namespace clsort::test
