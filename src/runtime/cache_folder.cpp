#include "runtime/cache_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <system_error>
#include <vector>

#include "runtime/environment.hpp"

namespace clsort::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_size = 32;
constexpr std::string_view program_suffix = ".program";

struct Close {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

// Takes the descriptor over. Null if it is not one.
std::unique_ptr<std::FILE, Close> as_file(int descriptor, const char* mode) {
  std::unique_ptr<std::FILE, Close> file(descriptor < 0 ? nullptr : fdopen(descriptor, mode));
  if (descriptor >= 0 && !file) close(descriptor);
  return file;
}

fs::path folder_for(const char* option) {
  if (option != nullptr) return option;
  if (const auto own = from_environment("CLSORT_CACHE_DIR")) return own->value;
  if (const auto xdg = from_environment("XDG_CACHE_HOME"); xdg && xdg->value.starts_with('/')) {
    return fs::path(xdg->value) / "clsort";
  }
  if (const auto home = from_environment("HOME"); home && !home->value.empty()) {
    return fs::path(home->value) / ".cache" / "clsort";
  }
  return {};
}

std::string program_name(const std::string& key) { return key + std::string(program_suffix); }

// Covers the key too, so that a file under the wrong name is a miss.
std::string checksum(const std::string& key, std::string_view binary) {
  return digest(key + digest(binary));
}

struct ProgramFile {
  fs::path path;
  fs::file_time_type last_used;
  std::uint64_t size;
};

// Includes what a killed writer left. The folder may hold the user's own files too.
std::vector<ProgramFile> programs_in(const fs::path& folder) {
  std::vector<ProgramFile> programs;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.find_first_not_of("0123456789abcdef") != digest_size ||
        !std::string_view(name).substr(digest_size).starts_with(program_suffix)) {
      continue;
    }
    std::error_code gone;  // another process may have removed it
    ProgramFile file{entry.path(), entry.last_write_time(gone), entry.file_size(gone)};
    if (!gone) programs.push_back(std::move(file));
  }
  return programs;
}

}  // namespace

std::string digest(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

CacheFolder::CacheFolder(const char* option) : path_(folder_for(option)) {
  std::error_code no_working_folder;  // leaves the path empty
  if (enabled()) path_ = fs::absolute(path_, no_working_folder);
  if (!path_.has_filename()) path_ = path_.parent_path();
}

std::optional<std::string> CacheFolder::read(const std::string& name) const {
  if (!enabled()) return std::nullopt;
  const auto file = as_file(open((path_ / name).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), "rb");
  struct stat facts{};
  if (!file || fstat(fileno(file.get()), &facts) != 0) return std::nullopt;
  const auto size = static_cast<std::size_t>(facts.st_size);
  const bool only_ours = facts.st_uid == geteuid() && (facts.st_mode & (S_IWGRP | S_IWOTH)) == 0;
  if (!S_ISREG(facts.st_mode) || !only_ours || size > most_program_bytes) return std::nullopt;
  std::string content(size, '\0');
  if (std::fread(content.data(), 1, size, file.get()) != size) return std::nullopt;
  return content;
}

void CacheFolder::prepare() const {
  std::error_code cause;
  fs::create_directories(path_.parent_path(), cause);
  const bool exists = !cause && (mkdir(path_.c_str(), S_IRWXU) == 0 || errno == EEXIST);
  if (exists && access((path_ / ".").c_str(), W_OK) == 0) return;
  if (!cause) cause.assign(errno, std::generic_category());
  throw std::system_error(cause, "cannot write in " + path_.string());
}

void CacheFolder::write(const std::string& name, std::string_view content) const {
  prepare();
  const std::string target = path_ / name;
  std::string temporary = target + ".XXXXXX";
  const auto file = as_file(mkostemp(temporary.data(), O_CLOEXEC), "wb");
  if (file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
      std::fflush(file.get()) == 0 && std::rename(temporary.c_str(), target.c_str()) == 0) {
    return;
  }
  const int cause = errno;
  if (file) unlink(temporary.c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write " + target);
}

std::optional<std::string> CacheFolder::load_program(const std::string& key) const {
  const std::optional<std::string> content = read(program_name(key));
  if (!content || content->size() <= digest_size) return std::nullopt;
  std::string binary = content->substr(digest_size);
  if (!content->starts_with(checksum(key, binary))) return std::nullopt;
  std::error_code read_only;
  fs::last_write_time(path_ / program_name(key), fs::file_time_type::clock::now(), read_only);
  return binary;
}

void CacheFolder::store_program(const std::string& key, std::string_view binary) const {
  write(program_name(key), checksum(key, binary).append(binary));
  std::vector<ProgramFile> programs = programs_in(path_);
  std::ranges::sort(programs, std::greater{}, &ProgramFile::last_used);
  std::uint64_t total = 0;
  for (const ProgramFile& file : programs) {
    total += file.size;
    if (total > most_program_bytes) fs::remove(file.path);
  }
}

void CacheFolder::remove_programs() const {
  if (!fs::exists(path_)) return;
  for (const ProgramFile& file : programs_in(path_)) fs::remove(file.path);
}

}  // namespace clsort::runtime
