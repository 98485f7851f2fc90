#include "run/tune.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <optional>
#include <system_error>
#include <utility>

#include "plan/knobs.hpp"
#include "run/contest.hpp"
#include "runtime/tuning.hpp"
#include "stopwatch.hpp"

namespace clsort::run {
namespace {

using planning::Knob;
using runtime::Context;

// Smaller differences are taken for noise, which must not displace a default.
constexpr double margin = 1.04;

// Enough to outgrow the device's caches, if there is room for it.
std::uint64_t large_count(const Context& context) {
  const std::uint64_t wanted = context.target().device.is_gpu ? 1 << 25 : 1 << 23;
  const std::uint64_t room = std::min(context.memory_limit() / 4, context.largest_allocation());
  const std::uint64_t fitting = room / (Contest::array_count * Contest::largest_item);
  return std::bit_floor(std::clamp<std::uint64_t>(fitting, 1024, wanted));
}

class Tuner {
 public:
  explicit Tuner(Context& context)
      : context_(context), contest_(context, large_count(context)), best_(context.target()) {
    best_.tuning = context.given_tuning();
    for (Knob& knob : planning::knobs_of(best_.shape, large_count(context))) {
      if (!best_.tuning.values.contains(knob.name)) waiting_.push_back(std::move(knob));
    }
  }

  // Compiling takes most of the time, so each knob has a share, and what is left goes round again.
  void search(double seconds) {
    while (!waiting_.empty() && stopwatch_.seconds() < seconds) {
      const double now = stopwatch_.seconds();
      const double turn_end = now + (seconds - now) / static_cast<double>(waiting_.size());
      Knob knob = std::move(waiting_.front());
      waiting_.pop_front();
      do {
        try_value(knob, knob.candidates.front());
        knob.candidates.erase(knob.candidates.begin());
      } while (!knob.candidates.empty() && stopwatch_.seconds() < turn_end);
      if (!knob.candidates.empty()) waiting_.push_back(std::move(knob));
    }
  }

  [[nodiscard]] const planning::Tuning& found() const { return found_; }

  [[nodiscard]] std::string report() const {
    std::size_t untried = 0;
    for (const Knob& knob : waiting_) untried += knob.candidates.size();
    return fmt::format("{}\ntried {} of {} values in {:.0f} s\n{}{}", context_.tuning_owner(),
                       tried_, tried_ + untried, stopwatch_.seconds(), findings_,
                       found_.values.empty() ? "none is faster than the defaults\n" : "");
  }

 private:
  void try_value(const Knob& knob, std::uint64_t value) {
    ++tried_;
    planning::Target challenger = best_;
    challenger.tuning.values[knob.name] = value;
    const std::string setting = fmt::format("{}={}", knob.name, value);
    try {
      const std::optional<double> ratio = time_ratio(knob, challenger);
      if (!ratio) return;
      const std::string verdict = fmt::format("{} takes {:.2f} of the time", setting, *ratio);
      context_.log()(CLSORT_LOG_INFO, "tuning: {}", verdict);
      if (*ratio * margin > 1) return;
      findings_ += "  " + verdict + "\n";
      found_.values[knob.name] = value;
      best_ = std::move(challenger);
    } catch (const runtime::Error& failure) {
      context_.log()(CLSORT_LOG_WARNING, "tuning: {} fails: {}", setting, failure.what());
      findings_ += fmt::format("  {} fails: {}\n", setting, failure.what());
    }
  }

  // The geometric mean over the workloads whose plans change, or else the first clear loss.
  std::optional<double> time_ratio(const Knob& knob, const planning::Target& challenger) {
    double product = 1;
    int changed = 0;
    for (const planning::Request& workload : knob.workloads) {
      const std::optional<double> ratio = contest_.time_ratio(workload, best_, challenger);
      if (!ratio) continue;
      if (*ratio > margin) return ratio;
      product *= *ratio;
      ++changed;
    }
    return changed > 0 ? std::optional(std::pow(product, 1.0 / changed)) : std::nullopt;
  }

  Stopwatch stopwatch_;
  Context& context_;
  Contest contest_;
  planning::Target best_;
  std::deque<Knob> waiting_;
  planning::Tuning found_;
  std::size_t tried_ = 0;
  std::string findings_;
};

}  // namespace

std::string tune(Context& context, double seconds) {
  const runtime::CacheFolder& folder = context.cache_folder();
  if (!folder.enabled()) {
    runtime::refuse("cache_dir: there is no cache folder to save tuning in; set CLSORT_CACHE_DIR");
  }
  try {
    folder.prepare();
    Tuner tuner(context);
    tuner.search(seconds);
    const std::string path = runtime::save_tuning(folder, context.tuning_owner(), tuner.found());
    return fmt::format("{}saved in {}\n", tuner.report(), path);
  } catch (const std::system_error& failure) {
    runtime::refuse("cache_dir: {}", failure.what());
  }
}

}  // namespace clsort::run
