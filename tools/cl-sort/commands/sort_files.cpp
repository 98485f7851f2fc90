// Sorting, --argsort, --permute and --explain: from names on the command line to replaced files.
#include <unistd.h>

#include <algorithm>
#include <deque>

#include "commands/commands.hpp"
#include "commands/rewrite.hpp"
#include "commands/sources.hpp"
#include "io/output.hpp"
#include "sort/permute.hpp"
#include "sort/sort.hpp"
#include "sort/strategy.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

std::vector<Destination> destinations_of(const Options& options) {
  std::vector<Destination> all{find_destination(options.output.value_or("-"))};
  for (const Companion& companion : options.companions) {
    const Destination next = find_destination(companion.output);
    for (const Destination& earlier : all) {
      if (!next.is_same_as(earlier)) continue;
      fail("two outputs go to {}.\nGive each a name of its own.", next.name);
    }
    all.push_back(next);
  }
  return all;
}

// Input i has layout i and goes to destination i. The indices of --permute are one more input.
class Command {
 public:
  explicit Command(const Options& options)
      : options_(options),
        destinations_(destinations_of(options)),
        workspace_(options.memory, options.temp_dir, destinations_[0].folder) {
    layouts_.push_back(layout_of_input(inputs_.emplace_back(options.input, workspace_), options));
    if (options.argsort) layouts_[0].keep_only_keys();
    for (const Companion& companion : options.companions) {
      layouts_.push_back(layout_of_companion(inputs_.emplace_back(companion.input, workspace_),
                                             layouts_[0].count, options));
    }
    for (Layout& layout : layouts_) {
      std::erase_if(layout.arrays, [](const Array& array) { return array.item_size == 0; });
    }
    if (options.permute) {
      saved_indices_ =
          layout_of_saved_indices(inputs_.emplace_back(*options.permute, workspace_), layouts_[0]);
    }
    for (std::size_t i = 0; i < destinations_.size(); ++i) check_destination(i);
    job_ = job_of(layouts_[0], options);
  }

  void explain() {
    for (const Layout& layout : layouts_) {
      for (const Array& array : layout.arrays) {
        job_.sources.push_back({.item_size = array.item_size});
      }
    }
    if (options_.argsort) job_.indices = {.item_size = sizeof(std::uint64_t)};
    print(tool::explain(job_, open_resources()));
  }

  void run() {
    const Resources resources = open_resources();
    for (std::size_t i = 0; i < layouts_.size(); ++i) {
      options_.argsort ? open_index_output() : open_output(i);
      for (const Array& array : layouts_[i].arrays) {
        job_.sources.push_back(source_of(array, job_.count, inputs_[i], workspace_));
      }
    }
    Column indices;
    if (saved_indices_) {
      indices = source_of(*saved_indices_, job_.count, inputs_.back(), workspace_);
      check_permutation(job_, indices, workspace_, inputs_.back().name());
    }
    for (const Rewrite& rewrite : rewrites_) rewrite.begin();
    saved_indices_ ? permute(job_, indices, resources) : sort(job_, resources);
    resources.device.release_memory();
    for (const Rewrite& rewrite : rewrites_) rewrite.finish();
    for (const Input& input : inputs_) input.check_unchanged();
    Output::commit(outputs_);
  }

 private:
  Resources open_resources() { return {options_.open_device(), options_.algorithm, workspace_}; }

  void check_destination(std::size_t own) const {
    const Destination& destination = destinations_[own];
    if (destination.path.empty() && isatty(STDOUT_FILENO) != 0 &&
        options_.action == Options::Action::sort) {
      fail(
          "the result is binary, and standard output is a terminal.\n"
          "Give -o OUTPUT, or --preview N.");
    }
    if (destination.has_npy_name() && !layouts_[own].npy && !options_.argsort) {
      fail(
          "{}: would hold raw data, as {} does, which NumPy could not load.\nGive it another name.",
          destination.name, inputs_[own].name());
    }
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      if (!destination.existing || !inputs_[i].is(*destination.existing)) continue;
      if (i != own) {
        fail("{}: would replace another input, {}.", destination.name, inputs_[i].name());
      }
      if (options_.argsort) {
        fail("{}: --argsort would replace the input with its indices.", destination.name);
      }
      if (destination.is_stream()) {
        fail(
            "{}: is the input, and would be overwritten while it is read.\n"
            "Only a file named with -o can be sorted in place.",
            destination.name);
      }
    }
  }

  void open_output(std::size_t i) {
    const Input& input = inputs_[i];
    const Rewrite& rewrite = rewrites_.emplace_back(
        input.file(), input.size(), layouts_[i].arrays, job_.count,
        outputs_.emplace_back(destinations_[i], input.size()).file(), workspace_);
    job_.targets.append_range(rewrite.targets());
  }

  void open_index_output() {
    const auto [header, array] =
        layout_of_new_indices(layouts_[0], layouts_[0].npy || destinations_[0].has_npy_name());
    const File& frame = workspace_.spool(header.size());
    frame.write(0, std::as_bytes(std::span(header)));
    const std::uint64_t size = header.size() + job_.count * array.item_size;
    job_.indices =
        rewrites_
            .emplace_back(frame, size, std::vector{array}, job_.count,
                          outputs_.emplace_back(destinations_[0], size).file(), workspace_)
            .targets()[0];
  }

  const Options& options_;
  std::vector<Destination> destinations_;
  Workspace workspace_;
  std::deque<Input> inputs_;
  std::vector<Layout> layouts_;
  std::optional<Array> saved_indices_;
  std::deque<Output> outputs_;
  std::vector<Rewrite> rewrites_;
  Job job_;
};

}  // namespace

int sort_files(const Options& options) {
  Command command(options);
  options.action == Options::Action::explain ? command.explain() : command.run();
  return 0;
}

}  // namespace clsort::tool
