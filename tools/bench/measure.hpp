// Times and checks clsort and its peers on one cell after another.
#pragma once

#include <clsort/clsort.hpp>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "contender.hpp"

namespace clsort::bench {

// One way to run clsort. Several are timed side by side.
struct Variant {
  std::string name;
  std::optional<std::string> tuning;
  clsort::algorithm algorithm;
};

struct Method {
  std::optional<std::string> device;
  std::uint64_t seed = 1;
  std::size_t runs = 5;
  std::vector<Variant> variants;
  std::vector<Peer> peers;
  bool trace = false;
};

struct Timing {
  std::string name;
  double seconds = std::numeric_limits<double>::infinity();
  std::string error{};  // why there is no time
  double scratch = 0;   // over the size of the data
  std::string trace{};
};

struct Row {
  const Cell* cell;
  std::string note{};           // what sets it apart from another row for the same cell
  std::vector<Timing> ours{};   // one for each variant
  std::vector<Timing> peers{};  // each peer's best, the fastest first
};

// The median of at least so many runs, after one that warms up. Short sorts get more runs, and one
// that is slower than `hopeless` gets only one.
double median_seconds(Contender& contender, std::size_t runs,
                      double hopeless = std::numeric_limits<double>::infinity());

class Bench {
 public:
  Bench(clsort::context context, Method method);
  Row measure(const Cell& cell);

 private:
  [[nodiscard]] clsort::context_options options_for(std::size_t variant, const Cell& cell) const;
  clsort::context context_for(std::size_t variant, const Cell& cell);
  std::vector<Timing> time_variants(const Trial& trial);
  [[nodiscard]] std::vector<Timing> time_peers(const Trial& trial) const;
  [[nodiscard]] std::string trace(const Trial& trial, std::size_t variant) const;

  clsort::context context_;
  Method method_;
  std::vector<std::optional<clsort::context>> tuned_contexts_;
  Input input_;
  HostArrays result_;
};

}  // namespace clsort::bench
