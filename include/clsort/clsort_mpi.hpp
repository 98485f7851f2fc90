// Sorting across MPI ranks: header-only C++17 over clsort_mpi.h. Every call is collective, and a
// failure on any rank throws the same clsort::error on all.
#ifndef CLSORT_CLSORT_MPI_HPP
#define CLSORT_CLSORT_MPI_HPP

#include <clsort/clsort_mpi.h>

#include <algorithm>
#include <clsort/clsort.hpp>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>
#include <utility>
#include <vector>

namespace clsort::mpi {

using report = clsort_mpi_report;

namespace detail {

using namespace clsort::detail;

inline void check_all(clsort_status status) {
  if (status != CLSORT_OK) throw error(status, clsort_mpi_error_message());
}

// Runs a step that only this rank takes before a sort, and tells the others if it fails.
template <class Step>
void prepare(clsort_mpi_context* ctx, Step step) {
  try {
    step();
  } catch (const error& failure) {
    check_all(clsort_mpi_decline(ctx, failure.status(), failure.what()));
  } catch (const std::exception& failure) {
    check_all(clsort_mpi_decline(ctx, CLSORT_OUT_OF_MEMORY, failure.what()));
  }
}

}  // namespace detail

// Copies share one communicator and device.
class context {
 public:
  explicit context(MPI_Comm comm, const context_options& options = {}) {
    const clsort_context_options raw = detail::c_options(options);
    clsort_mpi_context* created = nullptr;
    detail::check_all(clsort_mpi_context_create(comm, &raw, &created));
    handle_.reset(created, clsort_mpi_context_destroy);
  }

  // Frees the memory that this rank keeps between sorts. Not collective.
  void release_memory() const noexcept { clsort_mpi_context_release_memory(get()); }
  [[nodiscard]] clsort_mpi_context* get() const noexcept { return handle_.get(); }

 private:
  std::shared_ptr<clsort_mpi_context> handle_;
};

// ---- Any request, on untyped memory

struct data {
  host_array keys;
  std::vector<host_array> payloads{};
  std::uint64_t count = 0;
  std::optional<std::uint64_t> wanted{};  // by default the count; the destinations have room for it
};

inline report run(const context& ctx, const request& asked, const data& given) {
  std::optional<detail::c_request> raw_request;
  std::vector<clsort_host_array> arrays;
  detail::prepare(ctx.get(), [&] {
    raw_request.emplace(asked);
    arrays = detail::c_arrays<clsort_host_array>(asked, given.keys, given.payloads);
  });
  auto cost = detail::descriptor<report>();
  const clsort_mpi_data raw{sizeof raw, given.count, arrays.data(),
                            given.wanted ? &*given.wanted : nullptr, &cost};
  detail::check_all(clsort_mpi_sort(ctx.get(), raw_request->get(), &raw));
  return cost;
}

// ---- The usual requests, on contiguous ranges

// How many items this rank wants back.
struct want {
  explicit want(std::uint64_t items) : count(items) {}
  std::uint64_t count;
};

namespace detail {

template <class Grow, class Keys, class... Payloads>
report sort_ranges(const mpi::context& ctx, const options& how, std::uint64_t wanted, Grow grow,
                   Keys& keys, Payloads&... payloads) {
  request asked;
  data given;
  prepare(ctx.get(), [&] {
    if (how.segments.data != nullptr) {
      throw error(CLSORT_INVALID_ARGUMENT, "segments: a sort across ranks takes none");
    }
    const std::uint64_t count = std::size(keys);
    (check_length("payload", std::size(payloads), count), ...);
    asked = request_for<Keys>(operation::sort, how);
    asked.payloads = {item_size<Payloads>()...};
    grow();
    given = {std::data(keys), {host_array(std::data(payloads))...}, count, wanted};
  });
  return run(ctx, asked, given);
}

}  // namespace detail

// Sorts in place; each rank keeps as many items as it has.
template <class Keys, class... Payloads, class = detail::item_of<Keys>>
report sort_by_key(const context& ctx, const options& how, Keys&& keys, Payloads&&... payloads) {
  return detail::sort_ranges(ctx, how, std::size(keys), [] {}, keys, payloads...);
}

// Sorts, and resizes this rank's vectors to the count that it wants.
template <class... Vectors>
report sort_by_key(const context& ctx, const options& how, want wanted, Vectors&... arrays) {
  const std::size_t given[] = {std::size(arrays)...};  // NOLINT(modernize-avoid-c-arrays)
  const auto grow = [&] { (arrays.resize(std::max<std::size_t>(given[0], wanted.count)), ...); };
  try {
    const report cost = detail::sort_ranges(ctx, how, wanted.count, grow, arrays...);
    (arrays.resize(wanted.count), ...);
    return cost;
  } catch (const error&) {
    const std::size_t* size = given;
    (arrays.resize(*size++), ...);
    throw;
  }
}

template <class Keys, class... Payloads, class = detail::item_of<Keys>>
report sort_by_key(const context& ctx, Keys&& keys, Payloads&&... payloads) {
  return mpi::sort_by_key(ctx, options{}, keys, payloads...);
}

template <class... Vectors>
report sort_by_key(const context& ctx, want wanted, Vectors&... arrays) {
  return mpi::sort_by_key(ctx, options{}, wanted, arrays...);
}

template <class Keys, class = detail::item_of<Keys>>
report sort(const context& ctx, Keys&& keys, const options& how = {}) {
  return mpi::sort_by_key(ctx, how, keys);
}

}  // namespace clsort::mpi

#endif
