#include "io/progress.hpp"

#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <semaphore>
#include <string>
#include <thread>

#include "text.hpp"

namespace clsort::tool {
namespace {

using namespace std::chrono_literals;

constexpr auto first_paint = 500ms;
constexpr auto repaint = 200ms;
constexpr std::size_t bar_width = 24;

std::string describe(std::uint64_t done, std::uint64_t size, double seconds) {
  const auto rate = static_cast<double>(done) / seconds;
  const std::string rate_text = size_text(static_cast<std::uint64_t>(rate));
  if (size == 0) return fmt::format("{}  {}/s", size_text(done), rate_text);
  done = std::min(done, size);
  const std::string bar(done * bar_width / size, '#');
  std::string line = fmt::format("[{:.<{}}] {:3}%", bar, bar_width, done * 100 / size);
  if (done == 0) return line;
  const long left = std::lround(std::ceil(static_cast<double>(size - done) / rate));
  return line + fmt::format("  {}/s  {}:{:02} left", rate_text, left / 60, left % 60);
}

void show(const std::string& line) { std::fprintf(stderr, "\r%s\033[K", line.c_str()); }

}  // namespace

class Progress::Painter {
 public:
  Painter(const Progress& progress, const char* activity, std::uint64_t size, std::uint64_t work)
      : thread_([=, this, &progress] {
          const double scale =
              work == 0 ? 1 : static_cast<double>(size) / static_cast<double>(work);
          const auto start = std::chrono::steady_clock::now();
          if (finished_.try_acquire_for(first_paint)) return;
          do {
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
            const auto done =
                static_cast<std::uint64_t>(static_cast<double>(progress.done_) * scale);
            show(fmt::format("{} {}", activity, describe(done, size, taken.count())));
          } while (!finished_.try_acquire_for(repaint));
          show("");
        }) {}
  ~Painter() { finished_.release(); }

 private:
  std::binary_semaphore finished_{0};
  std::jthread thread_;
};

Progress::Progress(const char* activity, std::uint64_t size, std::uint64_t work) {
  if (isatty(STDERR_FILENO) != 0) {
    painter_ = std::make_unique<Painter>(*this, activity, size, work);
  }
}

Progress::~Progress() = default;

}  // namespace clsort::tool
