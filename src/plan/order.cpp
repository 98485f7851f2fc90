// Orders keys that the primitive cannot read itself: it sorts words extracted from them, each with
// its item's position. kernels/ties.cl tells how keys of several words are sorted.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include "plan/operations.hpp"

namespace clsort::planning {
namespace {

// A round that finds no ties still costs its launches, which only a large sort can afford.
std::uint64_t most_rounds(const Builder& builder) {
  const Target& target = builder.target();
  const std::uint64_t items_per_round = std::uint64_t{target.device.compute_units}
                                        << (target.shape == Shape::gpu ? 13 : 15);
  const std::uint64_t affordable =
      std::clamp<std::uint64_t>(builder.request().max_count / items_per_round, 2, 16);
  return std::max<std::uint64_t>(target.tuning.get("wide.rounds", affordable), 1);
}

// Where launches are the cost, a whole sort for each of a few words beats looking for ties.
std::vector<JoinedKey> keys_to_sort_by(const Builder& builder, std::span<const Field> fields) {
  const Target& target = builder.target();
  const std::uint64_t few_items =
      target.shape == Shape::gpu ? std::uint64_t{target.device.compute_units} << 12 : 0;
  if (builder.request().max_count <= target.tuning.get("wide.word_by_word", few_items)) {
    std::vector<JoinedKey> words = join(cut_into_words(fields), builder.request(), 8);
    if (words.size() <= 5) return words;
  }
  return join(fields, builder.request());
}

class OrderPlanner {
 public:
  OrderPlanner(Builder& builder, const JoinedKey& key, BufferRef order, bool follow_order)
      : builder_(builder), length_(key.fields.length), order_(order), buffers_(key.arrays) {
    constants_.fields = key.fields;
    constants_.segment_size = builder.segment_size();
    constants_.word_size = length_ > 4 ? 8 : 4;
    constants_.follow_order = follow_order;
    words_ = builder.take(builder.request().max_count * constants_.word_size);
    buffers_.resize(abi::MAX_FIELD_ARRAYS);
    buffers_.insert(buffers_.end(), {order_, words_, {Role::scratch}});
  }

  void plan() {
    if (length_ <= 8) {
      add("first_words.cl", "first_words", Work::all_keys, "extracts the keys");
      sort_first_words(~std::uint64_t{0} >> (64 - 8 * length_));
      return;
    }
    plan_first_round();
    if (longest_segment() <= abi::SHORT_TIE) return;
    const std::uint64_t words = (length_ + 7) / 8;
    const std::uint64_t rounds = std::min(words, most_rounds(builder_));
    for (std::uint64_t round = 1; round < rounds; ++round) plan_round(length_ - 8 * round);
    if (rounds < words) plan_merges();
  }

 private:
  // What a launch is expected to find to do.
  enum class Work { all_keys, little };

  void plan_first_round() {
    constants_.whole_tie = builder_.take(sizeof(abi::Tie)).offset;
    constants_.list = take_tie_list();
    constants_.next_list = take_tie_list();
    constants_.may_skip = length_ >= 8 + abi::WORTH_SKIPPING;
    if (constants_.may_skip != 0) {
      add("ties.cl", "sample_prefix", Work::little, "guesses how many bytes all keys share").grid =
          Grid::fixed(1);
    }
    add_words("first_words.cl", "first_words", Work::all_keys,
              "extracts the first 8 bytes in which keys differ", constants_.may_skip != 0);
    sort_first_words(~std::uint64_t{0});
    add("ties.cl", "first_ties", Work::little, "sorts short ties, and lists long ones");
  }

  void plan_round(std::uint64_t bytes_left) {
    std::swap(constants_.list, constants_.next_list);
    add_words("ties.cl", "next_words", Work::little,
              "extracts the next 8 bytes in which each tie differs", bytes_left > 8);
    Primitive ties =
        sort_of_words(~std::uint64_t{0} << (64 - 8 * std::min<std::uint64_t>(bytes_left, 8)));
    ties.payloads_in = order_;
    ties.segment_kind = abi::SEGMENTS_LISTED;
    ties.max_segments = most_ties();
    ties.spans = {Role::scratch, 0, constants_.list.spans};
    builder_.sort(ties);
    if (bytes_left > 8)
      add("ties.cl", "next_ties", Work::little, "sorts short ties, and lists long ones");
  }

  void plan_merges() {
    std::swap(constants_.list, constants_.next_list);
    add("merge_ties.cl", "measure_ties", Work::little, "merges the ties that are left");
    const auto levels =
        1 + static_cast<abi::u32>(std::bit_width((longest_segment() - 1) / abi::CHUNK_SIZE));
    // There is seldom anything left, so a small sort spends just one launch on it.
    const bool one_group =
        builder_.request().max_count <= builder_.target().tuning.get("wide.one_group", 1 << 15);
    while (constants_.end_level < levels) {
      constants_.first_level = constants_.end_level;
      constants_.end_level = one_group ? levels : constants_.first_level + 1;
      Step& step = add("merge_ties.cl", "merge_ties", Work::little);
      if (one_group) step.grid = Grid::fixed(1);
    }
  }

  void add_words(const std::string& file, const std::string& kernel, Work work, std::string note,
                 bool guesses) {
    add(file, kernel, work, std::move(note));
    if (!guesses) return;
    constants_.corrects = 1;
    add(file, kernel, Work::little);
    constants_.corrects = 0;
  }

  void sort_first_words(std::uint64_t mask) {
    Primitive sort = sort_of_words(mask);
    if (constants_.follow_order != 0) sort.payloads_in = order_;
    builder_.sort(sort);
  }

  [[nodiscard]] Primitive sort_of_words(std::uint64_t mask) const {
    const unsigned bits = 8 * constants_.word_size;
    Primitive sort{
        .layout = {.item_bits = bits, .key_bits = bits, .payload_bits = 8 * builder_.index_size()},
        .items_in = words_,
        .items_out = words_,
        .payloads_out = order_};
    sort.map.mask = mask;
    return sort;
  }

  // A tie has more than SHORT_TIE items for each of its pieces, so one bound serves both.
  abi::TieListPlace take_tie_list() {
    return {builder_.take(sizeof(abi::SpanList) + most_ties() * 2 * builder_.index_size()).offset,
            builder_.take(most_ties() * sizeof(abi::Tie)).offset,
            builder_.take(sizeof(abi::SpanList) + most_ties() * sizeof(abi::Piece)).offset};
  }

  [[nodiscard]] std::uint64_t most_ties() const {
    return builder_.request().max_count / (abi::SHORT_TIE + 1);
  }

  [[nodiscard]] std::uint64_t longest_segment() const {
    return constants_.segment_size > 0 ? constants_.segment_size : builder_.request().max_count;
  }

  Step& add(std::string file, std::string kernel, Work work, std::string note = {}) {
    Step& step = builder_.add(std::move(file), std::move(kernel), std::move(note));
    step.grid.most = builder_.resident_groups();
    if (builder_.target().device.has_ptx) {
      // With so few registers all of these groups run at once, so an idle launch is short.
      step.program.options = register_cap(64);
      step.grid.most /= work == Work::all_keys ? 1 : 4;
    }
    step.grid.most = std::min(step.grid.most, builder_.most_groups());
    step.buffers = buffers_;
    step.constants = bytes_of(constants_);
    return step;
  }

  Builder& builder_;
  std::uint64_t length_;
  BufferRef order_, words_;
  std::vector<BufferRef> buffers_;
  abi::WordConstants constants_{};
};

}  // namespace

void plan_order(Builder& builder, std::span<const Field> fields, BufferRef order) {
  // Several keys take a stable sort each, the least significant first.
  const std::vector<JoinedKey> keys = keys_to_sort_by(builder, fields);
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
    const ScratchLayout mark = builder.mark();
    OrderPlanner(builder, *key, order, key != keys.rbegin()).plan();
    builder.rewind(mark);
  }
}

}  // namespace clsort::planning
