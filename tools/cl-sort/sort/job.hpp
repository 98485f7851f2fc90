// A sort from files into files, with nothing left of their formats.
#pragma once

#include <clsort/clsort.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "format/field.hpp"
#include "format/key_code.hpp"
#include "io/file.hpp"
#include "io/workspace.hpp"
#include "split/order.hpp"

namespace clsort::tool {

struct Job {
  std::uint64_t count = 0;
  std::vector<Column> sources{};
  std::vector<Column> targets{};  // of the first so many sources
  std::vector<Key> keys{};
  std::optional<bit_range> bits{};
  std::uint64_t segment_size = 0;
  std::optional<Column> indices{};  // takes the order, and then no target is written
  bool indices_within_segments = false;
};

struct Resources {
  context device;
  clsort::algorithm algorithm;
  Workspace& workspace;
};

// A job's arrays as memory holds them: its sources, then the codes of its keys and the indices, if
// it has those.
class Items {
 public:
  explicit Items(const Job& job);

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] const std::vector<std::size_t>& sizes() const { return sizes_; }
  [[nodiscard]] std::size_t total_size() const;
  // Where each array goes in the end.
  [[nodiscard]] const std::vector<Column>& targets() const { return targets_; }

  // Sorts all the arrays, the indices as one more payload.
  [[nodiscard]] request sort_request(clsort::algorithm algorithm) const;
  // Exactly the order of that sort, or one with the ties that a check accepts.
  [[nodiscard]] split::Order order(bool exact) const;

  // Reads the sources and encodes their keys.
  void read(std::uint64_t first, std::uint64_t count, std::span<std::byte* const> arrays,
            Progress& progress) const;
  void encode(std::span<std::byte* const> arrays, std::uint64_t count) const;

 private:
  const Job& job_;
  std::vector<std::size_t> sizes_;
  KeyCode code_;
  std::vector<Column> targets_;
};

// Bytes for each item in those of the columns that have a file.
std::size_t stored_size(std::span<const Column> columns);

}  // namespace clsort::tool
