#include "mpi/call.hpp"

#include <array>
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

split::Range addresses(const void* array, std::uint64_t count, std::size_t item_size,
                       const std::string& name) {
  const auto begin = reinterpret_cast<std::uintptr_t>(array);
  require(array != nullptr || count == 0, name + ": it is NULL");
  require(count <= (UINTPTR_MAX - begin) / item_size, name + ": too many items for any array");
  return {begin, begin + count * item_size};
}

bool overlap(split::Range a, split::Range b) {
  return std::max(a.begin, b.begin) < std::min(a.end, b.end);
}

void check_arrays(const Call& call) {
  std::vector<split::Range> sources;
  std::vector<split::Range> destinations;
  const auto name = [](std::size_t a) { return "arrays[" + std::to_string(a) + "]"; };
  for (std::size_t a = 0; a < call.arrays.size(); ++a) {
    const auto& [source, destination] = call.arrays[a];
    sources.push_back(addresses(source, call.count, call.item_sizes[a], name(a) + ".source"));
    destinations.push_back(
        addresses(destination, call.wanted, call.item_sizes[a], name(a) + ".destination"));
  }
  for (std::size_t a = 0; a < sources.size(); ++a) {
    for (std::size_t b = 0; b < sources.size(); ++b) {
      const bool in_place = a == b && sources[a].begin == destinations[a].begin;
      if ((!in_place && overlap(destinations[a], sources[b])) ||
          (a != b && overlap(destinations[a], destinations[b]))) {
        throw error(CLSORT_INVALID_ARGUMENT, name(a) + ".destination: overlaps " + name(b));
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

// A call's terms, each with its name.
struct Terms {
  std::vector<std::uint64_t> values;
  std::vector<std::string> names;

  explicit Terms(const Call& call) {
    add("array_count", {call.item_sizes.size()});
    add("key_count", {call.keys.size()});
    const split::Range bits = call.bits.value_or(split::Range{0, UINT64_MAX});
    add("bit range", {bits.begin, bits.end});
    for (std::size_t a = 0; a < call.item_sizes.size(); ++a) {
      add("item_sizes[" + std::to_string(a) + "]", {call.item_sizes[a]});
    }
    for (std::size_t k = 0; k < call.keys.size(); ++k) {
      const clsort_key& key = call.keys[k];
      add("keys[" + std::to_string(k) + "]",
          {key.type, key.flags, key.offset, key.type == CLSORT_BYTES ? key.length : 0, key.array});
    }
  }

  void add(const std::string& name, std::initializer_list<std::uint64_t> numbers) {
    for (const std::uint64_t number : numbers) values.push_back(number);
    names.resize(values.size(), name);
  }
};

}  // namespace

Call check_call(const Communicator& comm, clsort_context* local, const clsort_request* request,
                const clsort_mpi_data* data) {
  Call call;
  std::optional<Terms> own;
  comm.together([&] {
    call = check_own(local, request, data);
    call.terms = own.emplace(call).values;
  });

  // The first two terms say how many there are in all, and so must agree before the rest is sent.
  for (const std::size_t count : {std::size_t{2}, call.terms.size()}) {
    MPI_Bcast(call.terms.data(), static_cast<int>(count), MPI_UINT64_T, 0, comm.get());
    comm.together([&] {
      for (std::size_t i = 0; i < count; ++i) {
        require(own->values[i] == call.terms[i], own->names[i] + ": differs from rank 0's");
      }
    });
  }

  std::array totals{call.count, call.wanted};
  comm.sum(totals);
  require(totals[0] == totals[1], "wanted: the ranks want " + std::to_string(totals[1]) +
                                      " items in all, but give " + std::to_string(totals[0]));
  return call;
}

}  // namespace clsort::mpi
