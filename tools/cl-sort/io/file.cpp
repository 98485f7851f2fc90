#include "io/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>
#include <vector>

#include "io/progress.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

constexpr std::size_t large_write = 1 << 20;

}  // namespace

File::File(int descriptor, std::string name, Writes writes)
    : descriptor_(descriptor), name_(std::move(name)), writes_(writes) {}

File::File(Pages memory, std::string name) : name_(std::move(name)), memory_(std::move(memory)) {}

File::File(File&& other) noexcept { *this = std::move(other); }

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  name_ = std::move(other.name_);
  writes_ = other.writes_;
  memory_ = std::move(other.memory_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

struct stat File::status() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) fail_call(name_, "examine");
  return status;
}

void File::reserve(std::uint64_t size) const {
  if (size > 0 && fallocate(descriptor_, 0, 0, static_cast<off_t>(size)) != 0 &&
      (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)) {
    fail_call(name_, "make room for " + size_text(size));
  }
}

void File::widen_pipe() const { fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20); }

void File::read(std::uint64_t offset, std::span<std::byte> into) const {
  if (memory_.data() != nullptr) {
    std::copy_n(memory_.data() + offset, into.size(), into.data());
    return;
  }
  while (!into.empty()) {
    const ssize_t got = pread(descriptor_, into.data(), into.size(), static_cast<off_t>(offset));
    if (got == 0) fail("{}: the file shrank while it was being read.", name_);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail_call(name_, "read");
    offset += static_cast<std::size_t>(got);
    into = into.subspan(static_cast<std::size_t>(got));
  }
}

std::string File::read_text(std::uint64_t offset, std::size_t size) const {
  std::string text(size, '\0');
  read(offset, std::as_writable_bytes(std::span(text)));
  return text;
}

std::size_t File::read_next(std::span<std::byte> into) const {
  std::size_t filled = 0;
  while (filled < into.size()) {
    const ssize_t got = ::read(descriptor_, &into[filled], into.size() - filled);
    if (got == 0) break;
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail_call(name_, "read");
    filled += static_cast<std::size_t>(got);
  }
  return filled;
}

std::byte* File::map(std::uint64_t offset, std::size_t size, Pages& holder,
                     Progress& progress) const {
  if (memory_.data() != nullptr) {
    progress.advance(size);
    return memory_.data() + offset;
  }
  const std::size_t skipped = offset % static_cast<std::size_t>(getpagesize());
  void* start = mmap(nullptr, skipped + size, PROT_READ, MAP_PRIVATE, descriptor_,
                     static_cast<off_t>(offset - skipped));
  if (start == MAP_FAILED) fail_call(name_, "map");
  holder = {start, skipped + size};
  // Reading is done here, in order, rather than by the sort's page faults.
  progress.in_steps(skipped + size, [&](std::size_t at, std::size_t part) {
    madvise(holder.data() + at, part, MADV_POPULATE_READ);
  });
  return holder.data() + skipped;
}

void File::uncache(std::uint64_t offset, std::uint64_t size) const {
  if (size == 0) return;  // which would mean all the rest
  posix_fadvise(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(size),
                POSIX_FADV_DONTNEED);
}

void File::write(std::uint64_t offset, std::span<const std::byte> data) const {
  if (memory_.data() != nullptr) {
    std::ranges::copy(data, memory_.data() + offset);
    return;
  }
  const auto address = reinterpret_cast<std::uintptr_t>(data.data());
  std::size_t done = 0;
  if (writes_ == Writes::to_disk && data.size() >= large_write &&
      (address - offset) % block_size == 0) {
    done = -offset % block_size;
    write_all(offset, data.first(done));
    done += write_blocks(offset + done,
                         data.subspan(done, (data.size() - done) / block_size * block_size));
  }
  write_all(offset + done, data.subspan(done));
}

void File::write_all(std::uint64_t offset, std::span<const std::byte> data) const {
  while (!data.empty()) {
    const ssize_t put = writes_ == Writes::in_order ? ::write(descriptor_, data.data(), data.size())
                                                    : pwrite(descriptor_, data.data(), data.size(),
                                                             static_cast<off_t>(offset));
    if (put < 0 && errno == EINTR) continue;
    if (put < 0) fail_write(name_);
    offset += static_cast<std::size_t>(put);
    data = data.subspan(static_cast<std::size_t>(put));
  }
}

// Returns how much went straight to disk: nothing, on a file system that cannot do that.
std::size_t File::write_blocks(std::uint64_t offset, std::span<const std::byte> blocks) const {
  if (fcntl(descriptor_, F_SETFL, O_DIRECT) != 0) return 0;
  const ssize_t put = pwrite(descriptor_, blocks.data(), blocks.size(), static_cast<off_t>(offset));
  if (put < 0 && errno != EINVAL && errno != EINTR) fail_call(name_, "write");
  if (fcntl(descriptor_, F_SETFL, 0) != 0) fail_call(name_, "write");
  return static_cast<std::size_t>(std::max<ssize_t>(put, 0));
}

void copy_range(const File& from, const File& to, std::uint64_t begin, std::uint64_t end) {
  std::vector<std::byte> buffer(std::min<std::uint64_t>(end - begin, 256 << 10));
  for (; begin < end; begin += buffer.size()) {
    const auto part = std::span(buffer).first(std::min<std::uint64_t>(end - begin, buffer.size()));
    from.read(begin, part);
    to.write(begin, part);
  }
}

void Column::read(std::uint64_t first, std::uint64_t count, std::byte* into,
                  Progress& progress) const {
  progress.in_steps(count * item_size, [&](std::size_t at, std::size_t size) {
    file->read(offset_of(first) + at, {into + at, size});
  });
}

void Column::write(std::uint64_t first, std::uint64_t count, const std::byte* items,
                   Progress& progress) const {
  progress.in_steps(count * item_size, [&](std::size_t at, std::size_t size) {
    file->write(offset_of(first) + at, {items + at, size});
  });
}

}  // namespace clsort::tool
