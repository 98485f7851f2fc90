// Domain decomposition: sorts particles along a Morton curve, so that every rank gets an equal
// share of them, in a compact region. Run it with mpirun.
#include <algorithm>
#include <array>
#include <clsort/clsort_mpi.hpp>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

struct Particle {
  std::array<double, 3> position;  // in [0, 1)
  std::uint64_t id;
};

std::uint64_t morton_key(const Particle& particle) {
  std::uint64_t key = 0;
  for (int bit = 20; bit >= 0; --bit) {
    for (const double x : particle.position) {
      key = key << 1 | (static_cast<std::uint64_t>(x * (1 << 21)) >> bit & 1);
    }
  }
  return key;
}

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  // Rank r starts with 2r + 1 thousand particles, from all over the box.
  const auto r = static_cast<std::uint64_t>(rank);
  std::mt19937_64 random(r);
  std::uniform_real_distribution<double> unit;
  std::vector<Particle> particles;
  std::vector<std::uint64_t> keys;
  for (std::uint64_t id = 1000 * r * r; id < 1000 * (r + 1) * (r + 1); ++id) {
    particles.push_back({{unit(random), unit(random), unit(random)}, id});
    keys.push_back(morton_key(particles.back()));
  }

  const clsort::mpi::context ctx(MPI_COMM_WORLD);
  const std::uint64_t share = 1000 * static_cast<std::uint64_t>(ranks);
  clsort::mpi::sort_by_key(ctx, clsort::mpi::want(share), keys, particles);

  std::printf("rank %d holds %zu particles, from %.3f to %.3f of the way along the curve\n", rank,
              particles.size(), static_cast<double>(keys.front()) / 0x1p63,
              static_cast<double>(keys.back()) / 0x1p63);
  const bool in_order =
      std::is_sorted(particles.begin(), particles.end(),
                     [](const auto& a, const auto& b) { return morton_key(a) < morton_key(b); });
  MPI_Finalize();
  return in_order && particles.size() == share ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
