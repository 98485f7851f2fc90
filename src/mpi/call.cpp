#include "mpi/call.hpp"

#include <algorithm>
#include <string>

#include "mpi/descriptor.hpp"

namespace clsort::mpi {
namespace {

void check_request(clsort_context* local, const clsort_request* given) {
  clsort_request request = checked(given, "request");
  require(request.operation == CLSORT_SORT, "operation: only a sort works across ranks");
  require(request.segment_size == 0 && request.max_segments == 0,
          "segments: a sort across ranks takes none");
  require((request.flags & ~std::uint32_t{CLSORT_BIT_RANGE}) == 0,
          "flags: a sort across ranks gives no indices, inverse or starts; "
          "for indices, sort each item's number as a payload");
  // The library checks the rest; this call builds and allocates nothing.
  request.size = sizeof request;
  request.max_count = 1;
  std::uint64_t scratch = 0;
  detail::check(clsort_scratch_size(local, &request, &scratch));
}

std::string element(const char* name, std::size_t index) {
  return std::string(name) + "[" + std::to_string(index) + "]";
}

[[noreturn]] void refuse_array(std::size_t a, const std::string& fault) {
  throw error(CLSORT_INVALID_ARGUMENT, element("arrays", a) + "." + fault);
}

Range addresses(const Call& call, std::size_t a, const std::string& side, const void* array,
                std::uint64_t count) {
  const auto begin = reinterpret_cast<std::uintptr_t>(array);
  if (array == nullptr && count > 0) refuse_array(a, side + ": it is NULL");
  if (count > (UINTPTR_MAX - begin) / call.item_sizes[a]) {
    refuse_array(a, side + ": too many items for any array");
  }
  return {begin, begin + count * call.item_sizes[a]};
}

bool overlap(Range a, Range b) { return std::max(a.begin, b.begin) < std::min(a.end, b.end); }

void check_arrays(const Call& call) {
  std::vector<Range> sources;
  std::vector<Range> destinations;
  for (std::size_t a = 0; a < call.arrays.size(); ++a) {
    const auto& [source, destination] = call.arrays[a];
    sources.push_back(addresses(call, a, "source", source, call.count));
    destinations.push_back(addresses(call, a, "destination", destination, call.wanted));
  }
  for (std::size_t a = 0; a < sources.size(); ++a) {
    for (std::size_t b = 0; b < sources.size(); ++b) {
      const bool in_place = a == b && sources[a].begin == destinations[a].begin;
      if ((!in_place && overlap(destinations[a], sources[b])) ||
          (a != b && overlap(destinations[a], destinations[b]))) {
        refuse_array(a, "destination: overlaps " + element("arrays", b));
      }
    }
  }
}

Call check_own(clsort_context* local, const clsort_request* request, const clsort_mpi_data* given) {
  check_request(local, request);
  const clsort_mpi_data& data = checked(given, "data");
  required(data.arrays, "arrays");
  if (data.report != nullptr) checked(data.report, "report");
  Call call{request,
            {request->keys, request->key_count},
            {request->item_sizes, request->array_count},
            std::nullopt,
            {data.arrays, request->array_count},
            data.count,
            data.wanted != nullptr ? *data.wanted : data.count};
  if (request->flags == CLSORT_BIT_RANGE) call.bits = {request->bits_begin, request->bits_end};
  check_arrays(call);
  return call;
}

// Shows add(name, index, numbers) all of the request that bears on the result. The first two
// numbers say how many there are in all.
template <class Add>
void list_terms(const Call& call, Add add) {
  add("array_count", {}, {call.item_sizes.size()});
  add("key_count", {}, {call.keys.size()});
  const Range bits = call.bits.value_or(Range{0, UINT64_MAX});
  add("bit range", {}, {bits.begin, bits.end});
  for (std::size_t a = 0; a < call.item_sizes.size(); ++a) {
    add("item_sizes", a, {call.item_sizes[a]});
  }
  for (std::size_t k = 0; k < call.keys.size(); ++k) {
    const clsort_key& key = call.keys[k];
    add("keys", k,
        {key.type, key.flags, key.offset, key.type == CLSORT_BYTES ? key.length : 0, key.array});
  }
}

using Index = std::optional<std::size_t>;
using Numbers = std::initializer_list<std::uint64_t>;

std::vector<std::uint64_t> terms_of(const Call& call) {
  std::vector<std::uint64_t> terms;
  list_terms(call, [&](const char* /*name*/, Index /*index*/, Numbers numbers) {
    terms.insert(terms.end(), numbers);
  });
  return terms;
}

// Compares as many terms as are given.
void require_terms(const Call& call, std::span<const std::uint64_t> of_rank_0) {
  list_terms(call, [&](const char* name, Index index, Numbers numbers) {
    if (of_rank_0.empty()) return;
    if (!std::ranges::equal(numbers, of_rank_0.first(numbers.size()))) {
      throw error(CLSORT_INVALID_ARGUMENT,
                  (index ? element(name, *index) : name) + ": differs from rank 0's");
    }
    of_rank_0 = of_rank_0.subspan(numbers.size());
  });
}

void agree_on_terms(const Communicator& comm, const Call& call, Roll& roll) {
  std::vector<std::uint64_t> terms;
  roll.terms.clear();
  comm.together([&] { terms = call.terms; });
  for (const std::size_t count : {std::size_t{2}, terms.size()}) {
    MPI_Bcast(terms.data(), static_cast<int>(count), MPI_UINT64_T, 0, comm.get());
    comm.together([&] { require_terms(call, std::span(terms).first(count)); });
  }
  roll.terms = std::move(terms);
}

}  // namespace

Call check_call(const Communicator& comm, clsort_context* local, Roll& roll,
                const clsort_request* request, const clsort_mpi_data* data) {
  Call call;
  comm.together([&] {
    call = check_own(local, request, data);
    call.terms = terms_of(call);
    roll.shares.resize(comm.size());
  });

  const Share own{call.count, call.wanted, call.terms != roll.terms ? 1U : 0U};
  MPI_Allgather(&own, sizeof own, MPI_BYTE, roll.shares.data(), sizeof own, MPI_BYTE, comm.get());
  call.shares = roll.shares;
  if (std::ranges::any_of(call.shares, &Share::has_new_terms)) agree_on_terms(comm, call, roll);

  std::uint64_t wanted = 0;
  for (const Share& share : call.shares) {
    call.total += share.count;
    wanted += share.wanted;
  }
  if (wanted != call.total) {
    throw error(CLSORT_INVALID_ARGUMENT, "wanted: the ranks want " + std::to_string(wanted) +
                                             " items in all, but give " +
                                             std::to_string(call.total));
  }
  return call;
}

}  // namespace clsort::mpi
