// clsort._native: the library's calls, on plain buffers and handles. The Python code beside it
// knows the arrays, and keeps them alive. _native.pyi names the fields of each tuple.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <clsort/clsort.hpp>
#include <cstdint>
#include <exception>

namespace nb = nanobind;
using namespace nb::literals;

namespace {

using Address = std::uintptr_t;
using Key = std::tuple<clsort::type, std::size_t, std::size_t, bool, bool, std::size_t>;
using Request =
    std::tuple<bool, std::vector<Key>, std::vector<std::size_t>, std::uint64_t, std::size_t>;
using Place = std::pair<Address, std::uint64_t>;  // a cl_mem and an offset

template <class Pointee = void>
Pointee* at(Address address) {
  return reinterpret_cast<Pointee*>(address);  // NOLINT(performance-no-int-to-ptr)
}

clsort::buffer at(const Place& place) { return {at<_cl_mem>(place.first), place.second}; }

// Where a contiguous array lies; null for None.
void* at(nb::handle array) {
  if (array.is_none()) return nullptr;
  Py_buffer view;
  if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_SIMPLE) != 0) throw nb::python_error();
  void* const start = view.buf;
  PyBuffer_Release(&view);
  return start;
}

clsort::request to_request(const Request& given) {
  const auto& [argsort, keys, item_sizes, segment_size, offset_size] = given;
  clsort::request request{
      .operation = argsort ? clsort::operation::argsort : clsort::operation::sort,
      .record_size = item_sizes.at(0),
      .payloads = {item_sizes.begin() + 1, item_sizes.end()},
      .segment_size = segment_size,
      .offset_size = offset_size};
  for (const auto& [type, offset, length, descending, big_endian, array] : keys) {
    request.key.push_back({type, offset, length, descending, false, big_endian, array});
  }
  return request;
}

// Fills in host_data from arrays, or device_data from places.
template <class Data, class Where>
Data to_data(const std::vector<Where>& sources, const std::vector<Where>& destinations,
             std::uint64_t count, const Where& offsets, std::uint64_t segment_count,
             const Where& indices) {
  Data data{.keys = {at(sources.at(0)), at(destinations.at(0))},
            .count = count,
            .offsets = at(offsets),
            .segment_count = segment_count,
            .indices = at(indices)};
  for (std::size_t i = 1; i < sources.size(); ++i) {
    data.payloads.emplace_back(at(sources[i]), at(destinations.at(i)));
  }
  return data;
}

void run(const clsort::context& context, const Request& request,
         const std::vector<nb::object>& sources, const std::vector<nb::object>& destinations,
         std::uint64_t count, const nb::object& offsets, std::uint64_t segment_count,
         const nb::object& indices) {
  const auto data =
      to_data<clsort::host_data>(sources, destinations, count, offsets, segment_count, indices);
  const nb::gil_scoped_release without_gil;
  clsort::run(context, to_request(request), data);
}

void make_context(clsort::context* self, const std::optional<std::string>& device, Address queue,
                  const std::optional<std::string>& cache_dir, std::uint64_t memory_limit,
                  std::uint32_t max_cores) {
  new (self) clsort::context({.device = device,
                              .queue = at<_cl_command_queue>(queue),
                              .cache_dir = cache_dir,
                              .memory_limit = memory_limit,
                              .max_cores = max_cores});
}

void make_plan(clsort::plan* self, const clsort::context& context, const Request& given,
               std::uint64_t max_count, std::uint64_t max_segments) {
  clsort::request request = to_request(given);
  request.max_count = max_count;
  request.max_segments = max_segments;
  new (self) clsort::plan(context, request);
}

Address enqueue(const clsort::plan& plan, const std::vector<Place>& sources,
                const std::vector<Place>& destinations, std::uint64_t count, const Place& offsets,
                std::uint64_t segment_count, const Place& indices,
                const std::vector<Address>& wait_for) {
  std::vector<_cl_event*> events;
  events.reserve(wait_for.size());
  for (const Address event : wait_for) events.push_back(at<_cl_event>(event));
  const auto data =
      to_data<clsort::device_data>(sources, destinations, count, offsets, segment_count, indices);
  return reinterpret_cast<Address>(plan.enqueue(nullptr, data, events));
}

void translate(const std::exception_ptr& thrown, void* own_exception) {
  try {
    std::rethrow_exception(thrown);
  } catch (const clsort::error& error) {
    auto* type = static_cast<PyObject*>(own_exception);
    if (error.status() == CLSORT_INVALID_ARGUMENT) type = PyExc_ValueError;
    if (error.status() == CLSORT_OUT_OF_RANGE) type = PyExc_ValueError;
    if (error.status() == CLSORT_OUT_OF_MEMORY) type = PyExc_MemoryError;
    PyErr_Format(type, "%s", error.what());  // which, unlike PyErr_SetString, bears bad UTF-8
  }
}

void bind_types(nb::module_& module) {
  nb::enum_<clsort::type>(module, "Type")
      .value("uint8", clsort::uint8)
      .value("uint16", clsort::uint16)
      .value("uint32", clsort::uint32)
      .value("uint64", clsort::uint64)
      .value("int8", clsort::int8)
      .value("int16", clsort::int16)
      .value("int32", clsort::int32)
      .value("int64", clsort::int64)
      .value("float16", clsort::float16)
      .value("float32", clsort::float32)
      .value("float64", clsort::float64)
      .value("bytes", clsort::bytes);

  using Info = clsort::device_info;
  nb::class_<Info>(module, "Device")
      .def_ro("index", &Info::index)
      .def_prop_ro("name", [](const Info& info) { return std::string(info.name); })
      .def_prop_ro("platform", [](const Info& info) { return std::string(info.platform); })
      .def_prop_ro("is_gpu", [](const Info& info) { return info.is_gpu != 0; })
      .def_ro("memory", &Info::memory)
      .def("__repr__", [](const Info& info) {
        return nb::str("<clsort.Device {}: {}>").format(info.index, std::string(info.name));
      });
}

}  // namespace

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  nb::set_leak_warnings(false);  // a daemon thread may hold a context at exit
  PyObject* error = PyErr_NewException("clsort.Error", PyExc_RuntimeError, nullptr);
  module.attr("Error") = nb::handle(error);
  module.attr("MAX_KEYS") = std::size_t{CLSORT_MAX_KEYS};
  nb::register_exception_translator(translate, error);
  bind_types(module);

  module.def("version", clsort_version);
  module.def("devices", clsort::devices, without_gil);
  nb::class_<clsort::context>(module, "Context")
      .def("__init__", make_context, "device"_a = nb::none(), "queue"_a = 0,
           "cache_dir"_a = nb::none(), "memory_limit"_a = 0, "max_cores"_a = 0, without_gil)
      .def("device", &clsort::context::device)
      .def("release_memory", &clsort::context::release_memory, without_gil)
      .def("run", run, "request"_a, "sources"_a, "destinations"_a, "count"_a, "offsets"_a.none(),
           "segment_count"_a, "indices"_a.none());
  nb::class_<clsort::plan>(module, "Plan")
      .def("__init__", make_plan, without_gil)
      .def("enqueue", enqueue, without_gil)
      .def("check", &clsort::plan::check, without_gil);
}
