// Every rank makes all ranks' input from one seed, and checks its part of a serial stable sort.
#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>
#include <thread>

#include "support/input.hpp"
#include "support/random_scenario.hpp"
#include "support/reference.hpp"
#include "support/resident.hpp"
#include "world.hpp"

namespace clsort::test {
namespace {

using Random = std::mt19937_64;

// Where each rank's items start among all, and where the last rank's end.
using Shares = std::vector<std::size_t>;

Shares even_shares(std::size_t total) {
  Shares shares;
  for (std::size_t r = 0; r <= world().size; ++r) shares.push_back(total * r / world().size);
  return shares;
}

// About half of the ranks get nothing.
Shares uneven_shares(std::size_t total, Random& random) {
  Shares shares{0, total};
  while (shares.size() <= world().size) {
    shares.push_back(random() % 2 == 0 ? random() % (total + 1) : shares[random() % shares.size()]);
  }
  std::ranges::sort(shares);
  return shares;
}

template <class Item>
std::vector<Item> mine(const std::vector<Item>& all, const Shares& shares) {
  return {all.data() + shares[world().rank], all.data() + shares[world().rank + 1]};
}

mpi::want want(const Shares& shares) {
  return mpi::want(shares[world().rank + 1] - shares[world().rank]);
}

template <class Item>
std::vector<Item> made(std::size_t count, auto make) {
  std::vector<Item> items;
  for (std::size_t i = 0; i < count; ++i) items.push_back(static_cast<Item>(make(i)));
  return items;
}

template <class Less = std::less<>>
mpi::report check_pairs(const mpi::context& ctx, const std::vector<std::uint64_t>& all,
                        const Shares& given, const Shares& wanted, const options& how = {},
                        Less less = {}) {
  auto order = made<std::uint64_t>(all.size(), std::identity{});
  auto keys = mine(all, given);
  auto serials = mine(order, given);
  const mpi::report cost = mpi::sort_by_key(ctx, how, want(wanted), keys, serials);

  std::ranges::stable_sort(order, less, [&](std::uint64_t i) { return all[i]; });
  const auto expected = mine(order, wanted);
  CHECK(serials == expected);
  CHECK(keys == made<std::uint64_t>(expected.size(), [&](auto i) { return all[expected[i]]; }));
  return cost;
}

TEST_CASE("ranks get the stable order, with exactly the counts that they want") {
  for (std::uint64_t seed = 0; seed < 36; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const std::size_t total = std::array<std::size_t, 6>{0, 1, 7, 500, 5000, 60000}[seed / 6];
    const auto keys = made<std::uint64_t>(total, [&](std::uint64_t i) {
      const std::uint64_t any = random();
      return std::array{any, std::uint64_t{7}, any % 3, i, ~i / 4, any >> (i % 64)}[seed % 6];
    });
    const Shares given = uneven_shares(total, random);
    check_pairs(world().ctx, keys, given, uneven_shares(total, random));
    check_pairs(world().ctx, keys, given, given);
    check_pairs(world().ctx, keys, even_shares(total), even_shares(total));
  }
}

TEST_CASE("splitters take a few rounds, and equal keys only one") {
  Random random(1);
  const Shares even = even_shares(200000);
  const auto rounds = [&](auto key) {
    return check_pairs(world().ctx, made<std::uint64_t>(even.back(), key), even, even)
        .splitter_rounds;
  };
  CHECK(rounds([&](auto) { return random(); }) <= 4);
  CHECK(rounds([](auto) { return 5; }) <= 1);
}

TEST_CASE("a descending bit range keeps ties in the order of rank and position") {
  Random random(2);
  const auto keys = made<std::uint64_t>(3000, [&](auto) { return random(); });
  check_pairs(world().ctx, keys, even_shares(3000), uneven_shares(3000, random),
              {.bits = bit_range(5, 9), .descending = true},
              [](auto a, auto b) { return (a >> 5 & 15) > (b >> 5 & 15); });
}

TEST_CASE("a rank's items may be more than its device holds") {
  Random random(3);
  const mpi::context small(MPI_COMM_WORLD, {.memory_limit = 2 << 20});
  const auto keys = made<std::uint64_t>(300000, [&](auto) { return random() % 1000; });
  check_pairs(small, keys, uneven_shares(keys.size(), random), even_shares(keys.size()));
}

TEST_CASE("bare floats come out as the same bytes as from one rank") {
  Random random(4);
  constexpr std::array values{0.0F, -0.0F, 1.0F, -INFINITY, NAN, -NAN};
  auto all = made<float>(900, [&](auto) { return values[random() % values.size()]; });
  const Shares shares = even_shares(all.size());
  auto keys = mine(all, shares);
  mpi::sort(world().ctx, keys);

  CHECK(clsort_sort(clsort_mpi_context_local(world().ctx.get()), float32, all.data(), all.size()) ==
        CLSORT_OK);
  const auto bits = [](float key) { return std::bit_cast<std::uint32_t>(key); };
  CHECK(std::ranges::equal(keys, mine(all, shares), {}, bits, bits));
}

TEST_CASE("records sort by several keys into other arrays, and their sources stay as they are") {
  struct Record {
    std::array<unsigned char, 24> name;
    std::int32_t level;
    bool operator==(const Record&) const = default;
  };
  using Tag = std::array<std::uint16_t, 3>;
  Random random(5);
  const auto all = made<Record>(2000, [&](auto) {
    Record record{{}, static_cast<std::int32_t>(random() % 5) - 2};
    record.name[random() % 24] = 200;
    return record;
  });
  const auto all_tags =
      made<Tag>(2000, [](auto i) { return Tag{1, static_cast<std::uint16_t>(i), 2}; });
  const Shares given = uneven_shares(all.size(), random);
  const Shares wanted = even_shares(all.size());
  const auto records = mine(all, given);
  const auto tags = mine(all_tags, given);
  std::vector<Record> new_records(want(wanted).count);
  std::vector<Tag> new_tags(new_records.size());
  mpi::run(
      world().ctx,
      {.key = {{.type = bytes, .length = 24}, {.type = int32, .offset = 24, .descending = true}},
       .payloads = {sizeof(Tag)}},
      {.keys = {records.data(), new_records.data()},
       .payloads = {{tags.data(), new_tags.data()}},
       .count = records.size(),
       .wanted = new_records.size()});

  auto expected = all_tags;
  std::ranges::stable_sort(expected, {}, [&](const Tag& tag) {
    return std::pair(all[tag[1]].name, -all[tag[1]].level);
  });
  expected = mine(expected, wanted);
  CHECK(new_tags == expected);
  CHECK(new_records == made<Record>(expected.size(), [&](auto i) { return all[expected[i][1]]; }));
  CHECK(records == mine(all, given));
}

TEST_CASE("random requests on keys and arrays of any kind") {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    Scenario whole = random_scenario({}, seed, 20'000);
    if (whole.request.operation != operation::sort) continue;
    whole.request = {.key = whole.request.key,
                     .bits = whole.request.bits,
                     .descending = whole.request.descending,
                     .record_size = whole.request.record_size,
                     .payloads = whole.request.payloads};
    whole.offsets.clear();
    whole.home = Home::host;
    whole.apart = all_arrays;
    INFO(describe(whole));
    Random random(seed);
    const std::size_t rank = world().rank;
    const Shares given = uneven_shares(whole.count, random);
    const Shares wanted = uneven_shares(whole.count, random);

    Operands all = make_input(whole);
    const Operands expected = reference_result(whole, all);
    std::vector<host_array> arrays;
    for (std::size_t a = 0; a <= whole.request.payloads.size(); ++a) {
      arrays.emplace_back(all.at(source_name(a)).item(given[rank]),
                          all.at(destination_name(whole, a)).item(wanted[rank]));
    }
    mpi::run(
        world().ctx, whole.request,
        {arrays[0], {arrays.begin() + 1, arrays.end()}, want(given).count, want(wanted).count});
    for (std::size_t a = 0; a < arrays.size(); ++a) {
      const Operand& right = expected.at(destination_name(whole, a));
      CHECK(std::equal(right.item(wanted[rank]), right.item(wanted[rank + 1]),
                       static_cast<const std::uint8_t*>(arrays[a].destination)));
    }
  }
}

TEST_CASE("a rank holds about three times its items, and can give two of them back") {
  constexpr std::size_t count = 1 << 21;
  constexpr double size = 16.0 * count;
  Random random(world().rank);
  auto keys = made<std::uint64_t>(count, [&](auto) { return random(); });
  auto payload = keys;
  mpi::sort_by_key(world().ctx, keys, payload);  // the compiler takes memory too
  std::ranges::generate(keys, random);
  world().ctx.release_memory();

  const ResidentMemory resident;
  mpi::sort_by_key(world().ctx, keys, payload);
  CHECK(resident.peak_growth() < 2.4 * size);
  world().ctx.release_memory();
  // A driver's thread may hold the last reference to a buffer a moment longer.
  for (int waits = 0; waits < 500 && resident.growth() >= 0.4 * size; ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  if (!freed_memory_stays) CHECK(resident.growth() < 0.4 * size);
}

TEST_CASE("halves of the world sort at once, each in the order of its own ranks") {
  MPI_Comm half = MPI_COMM_NULL;
  const int rank = static_cast<int>(world().rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
  const mpi::context ctx(half);
  int place = 0;
  MPI_Comm_rank(half, &place);
  MPI_Comm_free(&half);
  std::array keys{world().rank};
  std::array payload = keys;
  mpi::sort_by_key(ctx, keys, payload);
  CHECK(keys[0] == static_cast<std::size_t>(rank % 2 + 2 * place));
}

TEST_CASE("the caller's own messages are left alone") {
  int inbox = 0;
  MPI_Request pending = MPI_REQUEST_NULL;
  MPI_Irecv(&inbox, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &pending);
  const auto keys = made<std::uint64_t>(100, [](auto i) { return ~i; });
  check_pairs(world().ctx, keys, even_shares(100), even_shares(100));
  const int letter = 42;
  MPI_Send(&letter, 1, MPI_INT, static_cast<int>(world().rank), 0, MPI_COMM_WORLD);
  MPI_Wait(&pending, MPI_STATUS_IGNORE);
  CHECK(inbox == letter);
}

// The first and the last rank swap all that they have.
TEST_CASE("a message may pass 2 GiB" * doctest::skip()) {
  const std::uint64_t count = world().rank == 0 || world().is_last() ? (1U << 28) + 12345 : 0;
  const std::uint64_t first = world().rank == 0 ? 0 : count;
  auto keys = made<std::uint64_t>(count, [&](auto i) { return 2 * count - 1 - first - i; });
  CHECK(mpi::sort(world().ctx, keys).exchange_bytes == 8 * count);
  std::uint64_t next = first;
  CHECK(std::ranges::all_of(keys, [&](std::uint64_t key) { return key == next++; }));
}

}  // namespace
}  // namespace clsort::test
