// The library's own communicator, and the rule that a failure on one rank is a failure on all.
#pragma once

#include <mpi.h>

#include <clsort/context.hpp>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>

namespace clsort::mpi {

bool mpi_is_running();

// The exception being handled, as a status and a message.
error current_error();

class Communicator {
 public:
  static Communicator duplicate(MPI_Comm comm);
  // Of the ranks that share this one's memory.
  [[nodiscard]] Communicator node() const;

  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  [[nodiscard]] MPI_Comm get() const { return comm_; }
  [[nodiscard]] std::size_t rank() const { return static_cast<std::size_t>(rank_); }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(size_); }

  // Each replaces the values by their sums: over all ranks, or over those before this one.
  void sum(std::span<std::uint64_t> values) const;
  void sum_before(std::span<std::uint64_t> values) const;

  // Runs work that involves no other rank. If it throws on any, all throw the lowest such rank's
  // error.
  template <class Work>
  void together(Work work) const {
    try {
      work();
    } catch (const std::exception&) {
      const error failure = current_error();
      agree(&failure);
    }
    agree(nullptr);
  }

 private:
  explicit Communicator(MPI_Comm owned);
  void agree(const error* failure) const;

  MPI_Comm comm_;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace clsort::mpi
