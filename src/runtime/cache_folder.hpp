// The folder that holds compiled programs and saved tuning. Many processes may share it: files
// appear whole, by rename, and there is no lock.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace clsort::runtime {

// 32 hexadecimal digits that stand for the text.
std::string digest(std::string_view text);

class CacheFolder {
 public:
  static constexpr std::uint64_t most_program_bytes = std::uint64_t{256} << 20;

  // As clsort_context_options.cache_dir.
  explicit CacheFolder(const char* option);

  [[nodiscard]] bool enabled() const { return !path_.empty(); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Nothing if the file is missing or unreadable, or another user could have written it.
  [[nodiscard]] std::optional<std::string> read(const std::string& name) const;
  // Makes the folder if need be. Throws std::system_error unless files can be written in it.
  void prepare() const;
  // Throws std::system_error, and leaves any earlier file as it was.
  void write(const std::string& name, std::string_view content) const;

  // Nothing unless the binary is exactly what was stored under this key.
  [[nodiscard]] std::optional<std::string> load_program(const std::string& key) const;
  // Makes room by removing the programs that have gone unused the longest. Throws as write does.
  void store_program(const std::string& key, std::string_view binary) const;
  void remove_programs() const;

 private:
  std::filesystem::path path_;
};

}  // namespace clsort::runtime
