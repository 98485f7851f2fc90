// Keys as the library takes them. What it has no type for is encoded into an array of its own.
#pragma once

#include <clsort/request.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "format/field.hpp"

namespace clsort::tool {

class KeyCode {
 public:
  // The codes, if any, are the array after those with these item sizes.
  KeyCode(const std::vector<Key>& keys, std::vector<std::size_t> item_sizes);

  [[nodiscard]] const std::vector<clsort::key>& keys() const { return keys_; }
  // Bytes of code for each item; 0 if the library reads every key as it is.
  [[nodiscard]] std::size_t size() const { return size_; }

  void encode(std::span<std::byte* const> arrays, std::uint64_t count, std::byte* codes) const;

 private:
  using Encoder = void (*)(const Key& key, const std::byte* value, std::byte* code);
  struct Part {
    Key key;
    Encoder encoder;
    std::size_t offset;
  };

  void add(const Key& key);
  void add_stored(const Key& key);
  void add_encoded(const Key& key, Encoder encoder, clsort::key as);

  std::vector<std::size_t> item_sizes_;
  std::size_t size_ = 0;
  std::vector<clsort::key> keys_;
  std::vector<Part> parts_;
};

}  // namespace clsort::tool
