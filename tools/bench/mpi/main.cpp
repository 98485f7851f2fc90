// cl-sort-mpi-bench: times clsort_mpi beside a plain sample sort, on u64 keys with u64 payloads, on
// 1, 2, 4 ... of the ranks that it is started with.
#include <CLI/CLI.hpp>
#include <chrono>
#include <clsort/clsort_mpi.hpp>
#include <cstdio>
#include <print>
#include <thread>

#include "../distributions.hpp"
#include "sample_sort.hpp"

namespace clsort::bench {
namespace {

struct Settings {
  std::uint64_t items = std::uint64_t{1} << 22;
  std::string distribution = "uniform";
  std::uint64_t seed = 1;
  std::size_t runs = 3;
  int fewest_ranks = 1;
  context_options context{.max_cores = 1};
};

struct Team {
  MPI_Comm comm = MPI_COMM_NULL;
  int rank = 0;
  int size = 0;
};

// Each payload is the item's position among all ranks' items.
std::vector<Pair> make_input(const Settings& settings, const Team& team) {
  const auto key =
      std::ranges::find(distributions, settings.distribution, &Distribution::name)->key;
  std::vector<Pair> input(settings.items);
  std::uint64_t position = settings.items * static_cast<std::uint64_t>(team.rank);
  for (Pair& pair : input) {
    Draw draw(settings.seed, position, settings.items * static_cast<std::uint64_t>(team.size), 64);
    pair = {key(draw), position++};
  }
  return input;
}

// Ends the job unless the ranks hold the input's pairs, in order.
void check(const Team& team, const std::vector<Pair>& input, const std::vector<Pair>& result,
           bool stable) {
  const auto before = [&](const Pair& a, const Pair& b) {
    return a.key < b.key || (stable && a.key == b.key && a.payload < b.payload);
  };
  std::uint64_t imbalance = 0;
  for (const Pair& pair : input) imbalance += mix(mix(pair.key) + pair.payload);
  for (const Pair& pair : result) imbalance -= mix(mix(pair.key) + pair.payload);
  MPI_Allreduce(MPI_IN_PLACE, &imbalance, 1, MPI_UINT64_T, MPI_SUM, team.comm);

  Pair last{};
  if (team.rank > 0) {
    MPI_Recv(&last, 2, MPI_UINT64_T, team.rank - 1, 0, team.comm, MPI_STATUS_IGNORE);
  }
  const bool follows = result.empty() || !before(result.front(), last);
  if (!result.empty()) last = result.back();
  if (team.rank + 1 < team.size) MPI_Send(&last, 2, MPI_UINT64_T, team.rank + 1, 0, team.comm);
  if (imbalance != 0 || !follows || !std::is_sorted(result.begin(), result.end(), before)) {
    throw std::runtime_error(stable ? "clsort's result is wrong" : "the peer's result is wrong");
  }
}

template <class Work>
double seconds_for_all(const Team& team, Work work) {
  MPI_Barrier(team.comm);
  const double start = MPI_Wtime();
  work();
  MPI_Barrier(team.comm);
  return MPI_Wtime() - start;
}

double time_peer(const Settings& settings, const Team& team, const std::vector<Pair>& input) {
  std::vector<double> times;
  std::vector<Pair> pairs;
  std::vector<Pair> result(input.size() * 5 / 4);
  for (std::size_t run = 0; run < settings.runs; ++run) {
    pairs = input;
    times.push_back(seconds_for_all(team, [&] { sample_sort(team.comm, pairs, result); }));
    check(team, input, result, false);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

struct Timing {
  double seconds = 0;
  mpi::report report{};
};

// The median run. One more, at the start, builds the kernels and allocates.
Timing time_ours(const Settings& settings, const Team& team, const std::vector<Pair>& input) {
  const mpi::context ctx(team.comm, settings.context);
  std::vector<std::uint64_t> keys(input.size());
  std::vector<std::uint64_t> payloads(input.size());
  std::vector<Pair> result(input.size());
  std::vector<Timing> timings(settings.runs + 1);
  for (Timing& timing : timings) {
    std::ranges::transform(input, keys.begin(), &Pair::key);
    std::ranges::transform(input, payloads.begin(), &Pair::payload);
    timing.seconds =
        seconds_for_all(team, [&] { timing.report = mpi::sort_by_key(ctx, keys, payloads); });
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = {keys[i], payloads[i]};
    check(team, input, result, true);
  }
  std::ranges::sort(timings.begin() + 1, timings.end(), {}, &Timing::seconds);
  return timings[1 + settings.runs / 2];
}

void measure(const Settings& settings, const Team& team) {
  const std::vector<Pair> input = make_input(settings, team);
  const auto [ours, report] = time_ours(settings, team, input);
  const double peer = time_peer(settings, team, input);
  if (team.rank != 0) return;
  std::println(
      "{:5} {:10.1f} {:9.1f} {:8.1f} {:11.1f} {:7.1f} {:11.1f} {:5.2f} {:6} {:12.1f} {:12.1f}",
      team.size, 1e3 * report.first_sort_seconds, 1e3 * report.splitter_seconds,
      1e3 * report.exchange_seconds, 1e3 * report.second_sort_seconds, 1e3 * ours, 1e3 * peer,
      peer / ours, report.splitter_rounds, static_cast<double>(report.splitter_bytes) / 0x1p10,
      static_cast<double>(report.exchange_bytes) / 0x1p20);
  std::fflush(stdout);
}

// Ranks that sit a row out must not take cores from those that are timed.
void sleep_until_all_arrive() {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

void measure_all(const Settings& settings, const Team& world) {
  if (world.rank == 0) {
    std::println(
        "{} u64+u64 items on each rank, {}; milliseconds and bytes on rank 0\n"
        "ranks first sort splitters exchange second sort  clsort sample sort ratio rounds "
        "splitter KiB exchange MiB",
        settings.items, settings.distribution);
  }
  for (int ranks = settings.fewest_ranks;; ranks *= 2) {
    Team team{MPI_COMM_NULL, world.rank, std::min(ranks, world.size)};
    MPI_Comm_split(world.comm, world.rank < ranks ? 0 : 1, world.rank, &team.comm);
    if (world.rank < ranks) measure(settings, team);
    sleep_until_all_arrive();
    MPI_Comm_free(&team.comm);
    if (ranks >= world.size) return;
  }
}

int run(int argc, char** argv) {
  Team world{MPI_COMM_WORLD};
  MPI_Comm_rank(world.comm, &world.rank);
  MPI_Comm_size(world.comm, &world.size);
  std::vector<std::string> names;
  for (const Distribution& each : distributions) {
    if (!each.makes_floats) names.emplace_back(each.name);
  }

  Settings settings;
  CLI::App app("Times clsort_mpi beside a plain sample sort. Start it with mpirun.");
  app.option_defaults()->always_capture_default();
  app.add_option("-n,--items", settings.items, "On each rank")->check(CLI::Range(1, 1 << 26));
  app.add_option("-d,--distribution", settings.distribution)->check(CLI::IsMember(names));
  app.add_option("--seed", settings.seed);
  app.add_option("--runs", settings.runs, "The median is shown")->check(CLI::PositiveNumber);
  app.add_option("--fewest-ranks", settings.fewest_ranks)->check(CLI::PositiveNumber);
  app.add_option("--device", settings.context.device, "An index, gpu, cpu or part of a name");
  app.add_option("--cores", settings.context.max_cores, "For each rank; 0 divides the node's");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& failure) {
    return world.rank == 0 ? app.exit(failure) : 0;
  }
  measure_all(settings, world);
  return 0;
}

}  // namespace
}  // namespace clsort::bench

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    const int status = clsort::bench::run(argc, argv);
    MPI_Finalize();
    return status;
  } catch (const std::exception& failure) {
    std::println(stderr, "cl-sort-mpi-bench: {}", failure.what());
    return MPI_Abort(MPI_COMM_WORLD, 1);
  }
}
