#include "format/recognise.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

#include "text.hpp"

namespace clsort::tool {
namespace {

using namespace std::string_view_literals;

struct Container {
  std::string_view magic;
  std::string_view what;
  std::string_view way_out;
};

constexpr Container hdf5{
    "\x89HDF\r\n\x1a\n", "an HDF5 file",
    "Save one data set with h5py: numpy.save('a.npy', h5py.File(FILE)['name'])"};

constexpr std::array<Container, 7> containers{{
    hdf5,
    {"PK\3\4", "a zip archive, such as .npz", "Take one array out with: unzip FILE name.npy"},
    {"\x1f\x8b\x08", "compressed with gzip", "Pipe it in with: zcat FILE | cl-sort - ..."},
    {"\x28\xb5\x2f\xfd", "compressed with zstd", "Pipe it in with: zstdcat FILE | cl-sort - ..."},
    {"\3757zXZ\0"sv, "compressed with xz", "Pipe it in with: xzcat FILE | cl-sort - ..."},
    {"BZh91AY&SY", "compressed with bzip2", "Pipe it in with: bzcat FILE | cl-sort - ..."},
    {"SIMPLE  =", "a FITS file",
     "Save one table with astropy: numpy.save('a.npy', astropy.io.fits.getdata(FILE))"},
}};

std::string first_bytes(const Input& input, std::uint64_t most) {
  return input.file().read_text(0, std::min(most, input.size()));
}

void refuse_if_at(const Input& input, std::uint64_t offset, const Container& container) {
  const auto& [magic, what, way_out] = container;
  if (offset + magic.size() > input.size()) return;
  if (input.file().read_text(offset, magic.size()) != magic) return;
  fail("{}: is {}.\n{}\nIf it is raw data after all, give --header 0.", input.name(), what,
       way_out);
}

}  // namespace

std::optional<NpyHeader> read_npy_header(const Input& input) {
  const std::string preamble = first_bytes(input, npy_preamble_size);
  if (!preamble.starts_with(npy_magic)) return std::nullopt;
  NpyHeader header;
  try {
    header = parse_npy_header(first_bytes(input, npy_header_size(preamble)));
  } catch (const std::invalid_argument& cause) {
    fail("{}: cannot use this .npy file: {}.", input.name(), cause.what());
  }
  if (const std::uint64_t found = input.size() - header.size; found < header.data_size) {
    fail("{}: is truncated: its shape {} needs {} bytes of data, and it has {}.", input.name(),
         shape_text(header.shape), grouped(header.data_size), grouped(found));
  }
  return header;
}

void refuse_containers(const Input& input) {
  for (const Container& container : containers) refuse_if_at(input, 0, container);
  // HDF5 may follow a block of other content, as in MATLAB's files.
  for (std::uint64_t block = 512; block < input.size(); block *= 2) {
    refuse_if_at(input, block, hdf5);
  }
}

}  // namespace clsort::tool
