// The key distributions that clsort is measured and tested on. A key depends only on the seed and
// its position, so that any number of threads make the same input.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "mix.hpp"

namespace clsort::bench {

// One key to be made, and the random numbers that are its own.
class Draw {
 public:
  Draw(std::uint64_t seed, std::uint64_t position, std::uint64_t items, unsigned key_bits)
      : index(position), count(items), bits(key_bits), salt_(mix(seed)), state_(salt_ + position) {}

  std::uint64_t word() { return state_ = mix(state_); }
  // In (0, 1).
  double unit() { return (static_cast<double>(word() >> 12) + 0.5) * 0x1p-52; }
  // The same for every key of the input.
  [[nodiscard]] std::uint64_t shared_word(std::uint64_t which) const { return mix(~salt_ - which); }
  [[nodiscard]] std::uint64_t largest() const { return ~std::uint64_t{0} >> (64 - bits); }

  std::uint64_t index;
  std::uint64_t count;
  unsigned bits;

 private:
  std::uint64_t salt_;
  std::uint64_t state_;
};

namespace keys {

inline constexpr unsigned cell_bits = 18;

struct DiscPoint {
  double x, y, radius_squared;
};

inline DiscPoint in_disc(Draw& draw) {
  while (true) {
    const double x = 2 * draw.unit() - 1;
    const double y = 2 * draw.unit() - 1;
    if (x * x + y * y < 1) return {x, y, x * x + y * y};
  }
}

inline double gauss(Draw& draw) {
  const DiscPoint point = in_disc(draw);
  return point.x * std::sqrt(-2 * std::log(point.radius_squared) / point.radius_squared);
}

inline std::uint64_t float_bits(double value, unsigned bits) {
  return bits == 64 ? std::bit_cast<std::uint64_t>(value)
                    : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

// Puts two zeros above each of the low 21 bits.
inline std::uint64_t spread_by_three(std::uint64_t x) {
  x = (x | x << 32) & 0x001f00000000ffff;
  x = (x | x << 16) & 0x001f0000ff0000ff;
  x = (x | x << 8) & 0x100f00f00f00f00f;
  x = (x | x << 4) & 0x10c30c30c30c30c3;
  return (x | x << 2) & 0x1249249249249249;
}

// The Morton code of a star in a Plummer sphere, cut at 99.9% of its mass, in a box that fits.
inline std::uint64_t plummer(Draw& draw) {
  constexpr double cube_root_of_cut = 0.99966655;
  constexpr double box = 80;
  // The largest of three uniform numbers is distributed as the cube root of one.
  const double root = cube_root_of_cut * std::max({draw.unit(), draw.unit(), draw.unit()});
  const double radius = root / std::sqrt(1 - root * root);
  const DiscPoint point = in_disc(draw);
  const double flat = 2 * std::sqrt(1 - point.radius_squared);
  const auto cells = static_cast<double>(1U << draw.bits / 3);
  std::uint64_t code = 0;
  for (const double direction : {point.x * flat, point.y * flat, 1 - 2 * point.radius_squared}) {
    const double place = radius * direction / box + 0.5;
    code = code << 1 | spread_by_three(static_cast<std::uint64_t>(place * cells));
  }
  return code;
}

inline std::uint64_t cells(Draw& draw) {
  return draw.unit() < 0.05 ? draw.word() >> (64 - cell_bits)
                            : (draw.index << cell_bits) / draw.count;
}

// The value of rank r comes up in proportion to 1 / r.
inline std::uint64_t zipf(Draw& draw) {
  const double rank = std::pow(static_cast<double>(draw.count), draw.unit());
  return draw.shared_word(static_cast<std::uint64_t>(rank));
}

inline std::uint64_t sorted(Draw& draw) {
  return draw.count <= draw.largest() ? draw.index * (draw.largest() / draw.count)
                                      : draw.index * draw.largest() / draw.count;
}

// Keys that differ from one shared key only in so many low bits.
inline std::uint64_t cluster(Draw& draw, unsigned low_bits) {
  return draw.shared_word(0) ^ (draw.word() >> (64 - low_bits));
}

inline std::uint64_t outlier(Draw& draw) {
  return draw.index == draw.count / 3 ? ~draw.shared_word(0) : cluster(draw, 8);
}

// Nine tenths of the keys in a narrow range, and nine tenths of those in a far narrower one.
inline std::uint64_t nested(Draw& draw) {
  const double depth = draw.unit();
  if (depth < 0.1) return draw.word();
  return cluster(draw, depth < 0.19 ? draw.bits * 2 / 3 : draw.bits / 3);
}

}  // namespace keys

struct Distribution {
  std::string_view name;
  std::string_view group;
  // The key is the low draw.bits bits of the result.
  std::uint64_t (*key)(Draw& draw);
  // Whether those bits are a float32 or float64.
  bool makes_floats = false;
  // How many low bits a caller would know the keys to use, where that is not all.
  unsigned (*used_bits)(unsigned key_bits) = nullptr;
};

inline constexpr std::array distributions = std::to_array<Distribution>({
    {"uniform", "uniform", [](Draw& d) { return d.word(); }},
    {"normal", "realistic", [](Draw& d) { return keys::float_bits(keys::gauss(d), d.bits); }, true},
    {"lognormal", "realistic",
     [](Draw& d) { return keys::float_bits(std::exp(2 * keys::gauss(d)), d.bits); }, true},
    {"plummer", "realistic", keys::plummer, false, [](unsigned bits) { return bits / 3 * 3; }},
    {"cells", "realistic", keys::cells, false,
     [](unsigned bits) { return std::min(bits, keys::cell_bits); }},
    {"few", "realistic", [](Draw& d) { return d.shared_word(d.word() % 16); }},
    {"zipf", "realistic", keys::zipf},
    {"sorted", "realistic", keys::sorted},
    {"reversed", "realistic", [](Draw& d) { return ~keys::sorted(d); }},
    {"equal", "hostile", [](Draw& d) { return d.shared_word(0); }},
    {"half-equal", "hostile", [](Draw& d) { return d.unit() < 0.5 ? d.shared_word(0) : d.word(); }},
    {"and4", "hostile", [](Draw& d) { return d.word() & d.word() & d.word() & d.word(); }},
    {"outlier", "hostile", keys::outlier},
    {"nested", "hostile", keys::nested},
});

}  // namespace clsort::bench
