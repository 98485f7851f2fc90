#include "runtime/staging.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "runtime/copy_past_cache.hpp"

namespace clsort::runtime {
namespace {

constexpr std::uint64_t default_chunk_size = std::uint64_t{8} << 20;
constexpr std::size_t slots = 4;  // pinned chunks in each direction
constexpr std::uint64_t slices_per_chunk = 32;
// A chunk is emptied so many rounds after the first is filled, by when the kernels have ended.
constexpr std::size_t download_lag = 2;

enum class Direction { up, down };

std::uint64_t bytes_of(const Copies& copies) {
  std::uint64_t bytes = 0;
  for (const Transfer& transfer : copies.transfers) bytes += transfer.bytes;
  return bytes;
}

void finish(cl_command_queue queue) { check(clFinish(queue), "clFinish"); }

void enqueue(cl_command_queue queue, Direction direction, const Transfer& transfer,
             cl_event* done = nullptr) {
  auto [device, offset, host, bytes] = transfer;
  if (direction == Direction::up) {
    check(clEnqueueWriteBuffer(queue, device, CL_FALSE, offset, bytes, host, 0, nullptr, done),
          "clEnqueueWriteBuffer");
  } else {
    check(clEnqueueReadBuffer(queue, device, CL_FALSE, offset, bytes, host, 0, nullptr, done),
          "clEnqueueReadBuffer");
  }
}

void leave_to_driver(const Copies& uploads, const Copies& downloads) {
  for (const Transfer& whole : uploads.transfers) enqueue(uploads.queue, Direction::up, whole);
  if (downloads.queue == nullptr) return;
  finish(downloads.queue);
  if (downloads.transfers.empty()) return;
  for (const Transfer& whole : downloads.transfers) {
    enqueue(downloads.queue, Direction::down, whole);
  }
  finish(downloads.queue);
}

// What one thread copies at a time.
struct Slice {
  std::byte* to;
  const std::byte* from;
  std::size_t bytes;
};

// The copies in one direction, cut into chunks that take turns in the pinned slots. A chunk past
// either end is empty.
class Stream {
 public:
  Stream(const Copies& copies, Direction direction, std::byte* pinned, std::uint64_t chunk_size)
      : queue_(copies.queue), direction_(direction) {
    for (Transfer rest : copies.transfers) {
      while (rest.bytes > 0) {
        if (!continues_last_chunk(rest) || chunks_.back().transfer.bytes == chunk_size) {
          std::byte* slot = pinned + chunks_.size() % slots * chunk_size;
          chunks_.push_back({{rest.device, rest.offset, slot, 0}, {}});
        }
        const std::uint64_t room = chunk_size - chunks_.back().transfer.bytes;
        add_slice(rest, std::min({rest.bytes, room, chunk_size / slices_per_chunk}));
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return chunks_.size(); }

  // Waits until the bus has done with the chunk's slot.
  std::span<const Slice> open(std::size_t chunk) {
    if (chunk >= size()) return {};
    if (cl::Event& last = in_flight_[chunk % slots]; last() != nullptr) {
      std::exchange(last, {}).wait();
    }
    return chunks_[chunk].slices;
  }

  void send(std::size_t chunk) {
    if (chunk >= size()) return;
    enqueue(queue_, direction_, chunks_[chunk].transfer, &in_flight_[chunk % slots]());
    check(clFlush(queue_), "clFlush");
  }

 private:
  struct Chunk {
    Transfer transfer;  // between the device and a slot
    std::vector<Slice> slices;
  };

  [[nodiscard]] bool continues_last_chunk(const Transfer& next) const {
    if (chunks_.empty()) return false;
    const Transfer& last = chunks_.back().transfer;
    return last.device == next.device && last.offset + last.bytes == next.offset;
  }

  void add_slice(Transfer& rest, std::uint64_t bytes) {
    auto& [transfer, slices] = chunks_.back();
    std::byte* pinned = transfer.host + transfer.bytes;
    slices.push_back(direction_ == Direction::up ? Slice{pinned, rest.host, bytes}
                                                 : Slice{rest.host, pinned, bytes});
    transfer.bytes += bytes;
    rest = {rest.device, rest.offset + bytes, rest.host + bytes, rest.bytes - bytes};
  }

  cl_command_queue queue_;
  Direction direction_;
  std::vector<Chunk> chunks_;
  std::array<cl::Event, slots> in_flight_;
};

}  // namespace

Staging::Staging(const Context& context, cl::CommandQueue queue)
    : opencl_(context.opencl()),
      queue_(std::move(queue)),
      largest_chunk_(std::clamp<std::uint64_t>(
          context.target().tuning.get("staging_chunk", default_chunk_size), 1024,
          CLSORT_MAX_PINNED_BYTES / (2 * slots))),
      threads_(std::min<std::uint64_t>(
          context.target().tuning.get("staging_threads", context.host_threads()), 64)),
      crew_(threads_) {}

Staging::~Staging() { unpin(); }

void Staging::unpin() {
  if (mapped_.empty()) return;
  clEnqueueUnmapMemObject(queue_(), pinned_(), mapped_.data(), 0, nullptr, nullptr);
  clFinish(queue_());
  mapped_ = {};
  pinned_ = {};
}

bool Staging::worth_staging(std::uint64_t up_bytes, std::uint64_t down_bytes) const {
  return threads_ > 0 && std::max(up_bytes, down_bytes) > largest_chunk_ / 4;
}

std::uint64_t Staging::pin_for(std::uint64_t up_bytes, std::uint64_t down_bytes) {
  // The bus is idle while the first chunk is filled, so a short copy has small ones.
  const std::uint64_t share = std::bit_floor(std::max(up_bytes, down_bytes) / slots);
  const std::uint64_t chunk_size = std::min(share, largest_chunk_);
  const std::uint64_t size = (up_bytes > 0 && down_bytes > 0 ? 2 : 1) * slots * chunk_size;
  if (size > mapped_.size()) {
    unpin();
    pinned_ = cl::Buffer(opencl_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size);
    void* memory = queue_.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size);
    mapped_ = {static_cast<std::byte*>(memory), size};
  }
  return chunk_size;
}

void Staging::reserve(std::uint64_t bytes) {
  if (worth_staging(bytes, bytes)) pin_for(bytes, bytes);
}

void Staging::copy(Copies uploads, Copies downloads) {
  const std::uint64_t up_bytes = bytes_of(uploads);
  const std::uint64_t down_bytes = bytes_of(downloads);
  if (!worth_staging(up_bytes, down_bytes)) return leave_to_driver(uploads, downloads);
  const std::uint64_t chunk_size = pin_for(up_bytes, down_bytes);
  Stream up(uploads, Direction::up, mapped_.data(), chunk_size);
  Stream down(downloads, Direction::down, mapped_.last(slots * chunk_size).data(), chunk_size);

  const std::size_t rounds = std::max(up.size(), down.size() > 0 ? down.size() + download_lag : 0);
  for (std::size_t round = 0; round < rounds; ++round) {
    const std::span to_fill = up.open(round);
    const std::span to_empty = down.open(round - download_lag);
    const auto copy_slice = [&](std::size_t i) {
      if (i < to_fill.size()) {
        return copy_past_cache(to_fill[i].to, to_fill[i].from, to_fill[i].bytes);
      }
      const Slice& slice = to_empty[i - to_fill.size()];
      std::memcpy(slice.to, slice.from, slice.bytes);
    };
    const bool more_follows = round + 1 < rounds || down_bytes == 0;
    crew_.run(to_fill.size() + to_empty.size(), copy_slice, more_follows);
    up.send(round);
    if (round >= download_lag) {
      down.send(round - download_lag + slots);
    } else if (round == 0 && downloads.queue != nullptr) {
      finish(downloads.queue);
      for (std::size_t chunk = 0; chunk < slots; ++chunk) down.send(chunk);
    }
  }
}

}  // namespace clsort::runtime
