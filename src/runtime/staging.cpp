#include "runtime/staging.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <utility>

namespace clsort::runtime {
namespace {

constexpr std::uint64_t default_chunk_size = std::uint64_t{2} << 20;

std::uint64_t bytes_of(std::span<const Transfer> transfers) {
  std::uint64_t bytes = 0;
  for (const Transfer& transfer : transfers) bytes += transfer.bytes;
  return bytes;
}

}  // namespace

// The transfers cut into chunks, for threads to take in turn.
class Staging::Chunks {
 public:
  Chunks(std::span<const Transfer> transfers, std::uint64_t chunk_size) {
    for (const Transfer& whole : transfers) {
      for (std::uint64_t at = 0; at < whole.bytes; at += chunk_size) {
        chunks_.push_back({whole.device, whole.offset + at, whole.host + at,
                           std::min(chunk_size, whole.bytes - at)});
      }
    }
  }

  // Null when none is left.
  const Transfer* take() {
    const std::size_t next = taken_++;
    return next < chunks_.size() ? &chunks_[next] : nullptr;
  }

 private:
  std::vector<Transfer> chunks_;
  std::atomic<std::size_t> taken_ = 0;
};

Staging::Staging(const Context& context, cl::CommandQueue queue)
    : opencl_(context.opencl()), queue_(std::move(queue)), host_cores_(context.host_cores()) {
  const planning::Tuning& tuning = context.target().tuning;
  chunk_size_ = std::clamp<std::uint64_t>(tuning.get("staging_chunk", default_chunk_size), 1024,
                                          std::uint64_t{1} << 26);
  threads_alone_ =
      std::min<std::uint64_t>(tuning.get("staging_threads", context.host_threads()), 64);
  most_threads_ = threads_alone_;
}

// Drivers spin while they wait, and have threads of their own, so some cores must stay free.
void Staging::share_host(std::uint64_t copies) {
  const std::uint64_t share = std::max<std::uint64_t>(host_cores_ * 3 / 4 / copies, 1);
  most_threads_ = copies == 1 ? threads_alone_ : std::min(threads_alone_, share);
}

Staging::~Staging() { unpin_lanes(); }

void Staging::unpin_lanes() {
  for (const Lane& lane : lanes_) {
    clEnqueueUnmapMemObject(queue_(), lane.buffer(), lane.memory, 0, nullptr, nullptr);
  }
  if (!lanes_.empty()) clFinish(queue_());
  lanes_.clear();
}

bool Staging::worth_staging(std::uint64_t bytes) const {
  return most_threads_ > 0 && bytes > chunk_size_;
}

Staging::Division Staging::pin_for(std::uint64_t bytes) {
  // The bus is idle while the first chunks are filled, so a short copy has small ones.
  const std::uint64_t quarter_share = std::bit_floor(bytes / most_threads_ / 4);
  const std::uint64_t chunk_size = std::clamp(quarter_share, chunk_size_ / 4, chunk_size_);
  const std::size_t threads = std::min(most_threads_, bytes / (2 * chunk_size));
  if (chunk_size > pinned_chunk_size_) {
    unpin_lanes();
    pinned_chunk_size_ = chunk_size;
  }
  lanes_.reserve(threads);
  while (lanes_.size() < threads) {
    const std::uint64_t size = 2 * pinned_chunk_size_;
    const cl::Buffer pinned(opencl_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size);
    void* memory = queue_.enqueueMapBuffer(pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size);
    lanes_.push_back({pinned, static_cast<std::byte*>(memory)});
  }
  return {chunk_size, threads};
}

void Staging::reserve(std::uint64_t bytes) {
  if (worth_staging(bytes)) pin_for(bytes);
}

template <class Work>
void Staging::share_out(std::span<const Transfer> transfers, Work work) {
  const Division division = pin_for(bytes_of(transfers));
  Chunks chunks(transfers, division.chunk_size);
  crew_.run(division.threads, [&](std::size_t i) { work(lanes_[i], chunks); });
}

void Staging::upload_through(const Lane& lane, Chunks& chunks) const {
  std::array<cl::Event, 2> sent;
  for (std::size_t half = 0; const Transfer* chunk = chunks.take(); half ^= 1) {
    std::byte* pinned = lane.memory + half * pinned_chunk_size_;
    if (sent[half]() != nullptr) std::exchange(sent[half], {}).wait();
    std::memcpy(pinned, chunk->host, chunk->bytes);
    check(clEnqueueWriteBuffer(queue_(), chunk->device, CL_FALSE, chunk->offset, chunk->bytes,
                               pinned, 0, nullptr, &sent[half]()),
          "clEnqueueWriteBuffer");
    queue_.flush();
  }
}

void Staging::download_through(const Lane& lane, Chunks& chunks) const {
  std::array<cl::Event, 2> arrived;
  const auto request = [&](std::size_t half) {
    const Transfer* chunk = chunks.take();
    if (chunk == nullptr) return chunk;
    check(
        clEnqueueReadBuffer(queue_(), chunk->device, CL_FALSE, chunk->offset, chunk->bytes,
                            lane.memory + half * pinned_chunk_size_, 0, nullptr, &arrived[half]()),
        "clEnqueueReadBuffer");
    queue_.flush();
    return chunk;
  };
  const Transfer* chunk = request(0);
  for (std::size_t half = 0; chunk != nullptr; half ^= 1) {
    const Transfer* next = request(half ^ 1);
    std::exchange(arrived[half], {}).wait();
    std::memcpy(chunk->host, lane.memory + half * pinned_chunk_size_, chunk->bytes);
    chunk = next;
  }
}

void Staging::upload(std::span<const Transfer> transfers) {
  if (worth_staging(bytes_of(transfers))) {
    return share_out(transfers, [&](const Lane& lane, Chunks& all) { upload_through(lane, all); });
  }
  for (const Transfer& whole : transfers) {
    check(clEnqueueWriteBuffer(queue_(), whole.device, CL_FALSE, whole.offset, whole.bytes,
                               whole.host, 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  }
}

void Staging::download(std::span<const Transfer> transfers) {
  if (worth_staging(bytes_of(transfers))) {
    return share_out(transfers,
                     [&](const Lane& lane, Chunks& all) { download_through(lane, all); });
  }
  for (const Transfer& whole : transfers) {
    check(clEnqueueReadBuffer(queue_(), whole.device, CL_FALSE, whole.offset, whole.bytes,
                              whole.host, 0, nullptr, nullptr),
          "clEnqueueReadBuffer");
  }
  queue_.finish();
}

}  // namespace clsort::runtime
