// cl-sort-feature-bench: times one request on a raw file, through one of the compiled interfaces.
// tools/bench/features.py runs it. It prints the best time in seconds, and the number of launches.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <clsort/clsort_mpi.hpp>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <limits>
#include <print>
#include <span>
#include <string>
#include <vector>

#include "host_memory.hpp"

// In fortran_call.f90.
extern "C" int bench_fortran_call(clsort_context* context, char kind, std::size_t item_size,
                                  std::size_t count, void* keys, bool descending,
                                  std::size_t start_count, const std::int64_t* starts, void* order);

namespace clsort::bench {
namespace {

struct Settings {
  std::string interface, input, output, offsets, queries;
  char kind = 'i';  // of the key, as NumPy has it
  key field;
  request asked;
  unsigned runs = 5;
};

// A file's bytes, in the kind of pages that NumPy's arrays have.
class Array {
 public:
  explicit Array(std::size_t size) : memory_(allocate_pages(size + 1)), size_(size) {}
  explicit Array(const std::string& path)
      : Array(path.empty() ? 0 : std::filesystem::file_size(path)) {
    std::ifstream(path).read(data(), static_cast<std::streamsize>(size_));
  }
  [[nodiscard]] char* data() const { return static_cast<char*>(memory_.get()); }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  HostMemory memory_;
  std::size_t size_;
};

class Bench {
 public:
  explicit Bench(const Settings& settings) : settings_(settings) {
    if (asked_.operation != operation::sort) data_.indices = indices_.data();
    data_.queries = queries_.size() > 0 ? queries_.data() : nullptr;
    data_.query_count = queries_.size() / item_size_;
    if (offsets_.size() == 0) return;
    data_.offsets = offsets_.data();
    data_.segment_count = offsets_.size() / 8 - 1;
  }

  void run() {
    if (settings_.interface == "mpi") return through_mpi();
    const context ctx;
    if (settings_.interface == "c++") time([&] { clsort::run(ctx, asked_, data_); });
    if (settings_.interface == "c") through_c(ctx);
    if (settings_.interface == "fortran") through_fortran(ctx);
    const Array& result = data_.indices != nullptr ? indices_ : items_;
    std::ofstream(settings_.output)
        .write(result.data(), static_cast<std::streamsize>(result.size()));
    std::println("{} {}", best_, launches());
  }

 private:
  // The first call builds the kernels and touches the scratch.
  void time(const std::function<void()>& call, const std::function<void()>& wait = [] {}) {
    for (unsigned turn = 0; turn <= settings_.runs; ++turn) {
      std::memcpy(items_.data(), input_.data(), input_.size());
      wait();
      const auto start = std::chrono::steady_clock::now();
      call();
      wait();
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      if (turn > 0 || settings_.runs == 0) best_ = std::min(best_, taken.count());
    }
  }

  // A trace has a line for each.
  std::size_t launches() {
    std::size_t lines = 0;
    const auto count_line = [](void* count, clsort_log_level level, const char* /*message*/) {
      if (level == CLSORT_LOG_TRACE) ++*static_cast<std::size_t*>(count);
    };
    const context tracing({.log_level = CLSORT_LOG_TRACE, .log = count_line, .log_data = &lines});
    clsort::run(tracing, asked_, data_);
    return lines;
  }

  void through_c(const context& ctx) {
    const detail::c_request raw(asked_);
    const clsort_host_array array{items_.data(),
                                  data_.indices != nullptr ? nullptr : items_.data()};
    auto data = detail::descriptor<clsort_host_data>();
    data.count = count_;
    data.arrays = &array;
    data.offsets = data_.offsets;
    data.segment_count = data_.segment_count;
    data.indices = data_.indices;
    data.queries = data_.queries;
    data.query_count = data_.query_count;
    time([&] { detail::check(clsort_run(ctx.get(), raw.get(), &data)); });
  }

  // Fortran counts from 1.
  void through_fortran(const context& ctx) {
    const auto numbers_in = [](const Array& array) {
      return std::span(reinterpret_cast<std::int64_t*>(array.data()), array.size() / 8);
    };
    std::vector starts(numbers_in(offsets_).begin(), numbers_in(offsets_).end());
    for (std::int64_t& start : starts) ++start;
    time([&] {
      detail::check(static_cast<clsort_status>(
          bench_fortran_call(ctx.get(), settings_.kind, item_size_, count_, items_.data(),
                             asked_.descending, starts.size(), starts.data(), data_.indices)));
    });
    if (data_.indices == nullptr) return;
    for (std::int64_t& index : numbers_in(indices_)) --index;
  }

  // Each rank sorts its share of the file.
  void through_mpi() {
    MPI_Init(nullptr, nullptr);
    int rank = 0, ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const auto start_of = [&](int some) {
      return count_ * static_cast<std::size_t>(some) / static_cast<std::size_t>(ranks);
    };
    const mpi::data share{.keys = items_.data() + start_of(rank) * item_size_,
                          .count = start_of(rank + 1) - start_of(rank)};
    const mpi::context ctx(MPI_COMM_WORLD);
    time([&] { mpi::run(ctx, asked_, share); }, [] { MPI_Barrier(MPI_COMM_WORLD); });
    std::ofstream(settings_.output + "." + std::to_string(rank))
        .write(static_cast<const char*>(share.keys.source),
               static_cast<std::streamsize>(share.count * item_size_));
    if (rank == 0) std::println("{} 0", best_);
    MPI_Finalize();
  }

  const Settings& settings_;
  const request& asked_ = settings_.asked;
  const std::size_t item_size_ = asked_.record_size;
  const Array input_{settings_.input}, offsets_{settings_.offsets}, queries_{settings_.queries};
  const std::size_t count_ = input_.size() / item_size_;
  const Array items_{input_.size()};
  const Array indices_{8 * (queries_.size() > 0 ? queries_.size() / item_size_ : count_)};
  host_data data_{.keys = items_.data(), .count = count_};
  double best_ = std::numeric_limits<double>::infinity();
};

type type_of_key(char kind, std::size_t size) {
  if (kind == 'S') return bytes;
  for (const type number : {int8, int16, int32, int64, float32, float64}) {
    if (clsort_type_size(number) == size && (number >= float32) == (kind == 'f')) return number;
  }
  throw std::invalid_argument("there is no such key");
}

}  // namespace
}  // namespace clsort::bench

int main(int argc, char** argv) try {
  using clsort::operation;
  clsort::bench::Settings settings;
  CLI::App app("Times one request through one interface, for tools/bench/features.py.");
  app.add_option("interface", settings.interface)
      ->required()
      ->check(CLI::IsMember({"c++", "c", "fortran", "mpi"}));
  app.add_option("input", settings.input)->required()->check(CLI::ExistingFile);
  app.add_option("output", settings.output)->required();
  app.add_option("--kind", settings.kind, "Of the key: i, f or S");
  app.add_option("--key-size", settings.field.length)->required();
  app.add_option("--record-size", settings.asked.record_size)
      ->required()
      ->check(CLI::PositiveNumber);
  app.add_flag("--big-endian", settings.field.big_endian);
  app.add_flag("--reverse", settings.asked.descending);
  app.add_flag_callback("--argsort", [&] { settings.asked.operation = operation::argsort; });
  app.add_option("--segment-size", settings.asked.segment_size);
  app.add_option("--offsets", settings.offsets, "A file of int64")->check(CLI::ExistingFile);
  app.add_option("--queries", settings.queries, "A file to search for")->check(CLI::ExistingFile);
  app.add_option("--runs", settings.runs);
  CLI11_PARSE(app, argc, argv);
  settings.field.type = clsort::bench::type_of_key(settings.kind, settings.field.length);
  settings.asked.key = settings.field;
  if (!settings.queries.empty()) settings.asked.operation = operation::search_left;
  clsort::bench::Bench(settings).run();
  return 0;
} catch (const std::exception& failure) {
  std::println(stderr, "cl-sort-feature-bench: {}", failure.what());
  return 1;
}
