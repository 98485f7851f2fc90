// cl-sort-bench: times clsort and its peers on the same input. docs/benchmark.md has the method.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <clsort/clsort.hpp>
#include <cstdio>
#include <exception>
#include <map>
#include <print>

#include "first_call.hpp"
#include "measure.hpp"
#include "report.hpp"
#include "suites.hpp"

namespace clsort::bench {
namespace {

const std::map<std::string, clsort::algorithm> algorithms = {
    {"auto", clsort::algorithm::automatic},
    {"bitonic", clsort::algorithm::bitonic},
    {"radix", clsort::algorithm::radix}};

struct Options {
  Selection selection;
  Method method;
  Names peers;
  Names tunings;
  Names algorithms{"auto"};
  std::string json_path;
  bool once = false;
};

std::vector<Peer> built_peers() { return {CLSORT_BENCH_PEERS}; }

void describe(CLI::App& app, Options& options) {
  Selection& selection = options.selection;
  Names peer_names{"none"};
  for (const Peer& peer : built_peers()) peer_names.push_back(peer.name);
  const auto add_list = [&](const char* name, auto& list, const char* help) {
    return app.add_option(name, list, help)->delimiter(',');
  };
  add_list("--suite", selection.suites, "What to measure (default: sort)")
      ->check(CLI::IsMember(suite_names()));
  add_list("-t,--type", selection.types, "Keys and payloads")->check(CLI::IsMember(type_names()));
  add_list("-d,--distribution", selection.distributions, "Distributions, or groups of them")
      ->check(CLI::IsMember(distribution_names()));
  add_list("-n,--size", selection.sizes, "Items: N, 2^K, 2^K..2^L or 2^K..2^L:STEP");
  add_list("--mean-segment", selection.mean_segments, "Mean lengths, for the segments suite")
      ->check(CLI::Range(1, 1 << 30));
  add_list("-p,--peer", options.peers, "Default: cub on a GPU, ips4o and vqsort on a CPU")
      ->check(CLI::IsMember(peer_names));
  app.add_option("--device", options.method.device, "An index, gpu, cpu or part of a name");
  app.add_option("--data", selection.data, "Where it starts and ends (default: host on a CPU)")
      ->check(CLI::IsMember({"host", "device"}));
  app.add_flag("--in-place", selection.in_place, "Sort device buffers in place, not into others");
  app.add_flag("--no-hint", selection.no_hint, "Give nobody a bit range");
  app.add_option("--tuning", options.tunings, "name=value,... or default; repeat it to compare");
  add_list("--algorithm", options.algorithms, "Repeat it to compare")
      ->check(CLI::IsMember(algorithms));
  app.add_flag("--trace", options.method.trace, "Also print the time of each launch");
  app.add_option("--runs", options.method.runs, "The fewest timed runs (default: 5)")
      ->check(CLI::Range(1, 1'000'000));
  app.add_option("--seed", options.method.seed, "For the inputs (default: 1)");
  app.add_option("--json", options.json_path, "Also write the results to this file");
  app.add_flag("--once", options.once)->group("");  // how the first-call suite runs this program
}

std::vector<Variant> variants_for(const Options& options) {
  std::vector<Variant> variants;
  for (const std::string& tuning : options.tunings.empty() ? Names{"default"} : options.tunings) {
    for (const std::string& algorithm : options.algorithms) {
      Variant variant{"clsort", std::nullopt, algorithms.at(algorithm)};
      if (tuning != "default") variant.name = *(variant.tuning = tuning);
      if (algorithm != "auto") variant.name += " " + algorithm;
      variants.push_back(variant);
    }
  }
  return variants;
}

std::vector<Peer> peers_for(Names names, bool is_gpu) {
  if (names.empty()) names = is_gpu ? Names{"cub"} : Names{"ips4o", "vqsort"};
  std::vector<Peer> peers = built_peers();
  std::erase_if(peers, [&](const Peer& peer) { return !std::ranges::contains(names, peer.name); });
  return peers;
}

int run(Options options, const std::string& command) {
  const clsort::context context({.device = options.method.device});
  const bool is_gpu = context.device().is_gpu != 0;
  const std::vector<Cell> cells = select_cells(options.selection, is_gpu);
  Method& method = options.method;
  if (options.once) {
    sort_once(context, cells.front(), method);
    return 0;
  }
  method.variants = variants_for(options);
  method.peers = peers_for(options.peers, is_gpu);

  Bench bench(context, method);
  Report report(context.device(), method, command, options.json_path);
  for (const Cell& cell : cells) {
    if (cell.suite == "first-call") {
      for (const Row& row : measure_first_call(cell, method)) report.add(row);
    } else {
      report.add(bench.measure(cell));
    }
  }
  report.summarise();
  return report.has_errors() ? 1 : 0;
}

}  // namespace
}  // namespace clsort::bench

int main(int argc, char** argv) try {
  CLI::App app("Times clsort and its peers on the same input, and checks every result.");
  clsort::bench::Options options;
  describe(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  std::string command = "cl-sort-bench";
  for (int i = 1; i < argc; ++i) command.append(" ").append(argv[i]);
  return run(options, command);
} catch (const std::exception& error) {
  std::println(stderr, "cl-sort-bench: {}", error.what());
  return 2;
}
