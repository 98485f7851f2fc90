#include "options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "format/typed_text.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

using Action = Options::Action;

constexpr const char* examples = R"(Examples:
  cl-sort values.npy -o sorted.npy
  cl-sort catalogue.npy --key mass:desc --key id -o catalogue.npy
  cl-sort table.npy --key 1 -o by-second-column.npy
  cl-sort ids.bin --type u64 -o ids.bin --with positions.bin positions.bin
  cl-sort snapshot --header 32 --record-size 36 --key f32@4 --preview 5
  cl-sort huge.bin --record-size 100 --key bytes10@0 --memory 4G -o sorted.bin
  zcat times.f64.gz | cl-sort - --type float64 --argsort -o order.npy

Exit status: 0; 1 if --check or --self-test finds a fault; 2 for any error.
The manual: man cl-sort)";

void declare_options(CLI::App& app) {
  const char* group = "Files";
  const auto option = [&](const char* names, const char* value, const char* meaning) {
    return app.add_option(names)->option_text(value)->description(meaning)->group(group);
  };
  const auto flag = [&](const char* names, const char* meaning) {
    app.add_flag(names)->description(meaning)->group(group)->disable_flag_override();
  };
  option("INPUT", " ", "A .npy or raw file; - is standard input");
  option("-o,--output", "OUTPUT", "May be INPUT; standard output by default");
  option("--with", "IN OUT", "Another file follows the same order; repeatable")
      ->type_name("file names")
      ->type_size(2)
      ->take_all();

  group = "Raw files";
  option("-t,--type", "TYPE", "A flat array of uint8 ... float64, u128 or bytesN");
  option("--record-size", "BYTES", "Records of this size");
  option("--endian", "big|little", "The byte order; little by default");
  option("--header", "BYTES", "Copy this much at the start unchanged");
  option("--count", "N", "Sort N items, and copy what follows unchanged");
  option("--column", "TYPE@OFFSET", "A column elsewhere in the file follows; repeatable")
      ->take_all();

  group = "Order";
  option("-k,--key", "KEY[:desc]", "TYPE@OFFSET, or a .npy field or column; repeatable")
      ->take_all();
  flag("-r,--reverse", "Reverse every key; ties keep their order");
  option("--bits", "LO:HI", "Order an unsigned key by these bits only");
  option("--segment-size", "N", "Sort each N items on their own");
  option("--axis", "N", "Sort a .npy array along this axis");

  group = "Instead of sorting";
  flag("--argsort", "Write only the order, as 64-bit indices");
  option("--permute", "INDICES", "Reorder by a saved --argsort result");
  flag("-c,--check", "Name the first item out of order");
  option("--preview", "N", "Print the first N keys, to check a layout");
  flag("--explain", "Print the plan");

  group = "Resources";
  option("-S,--memory", "SIZE", "Such as 512M; half of what is available by default");
  option("-T,--temp-dir", "DIR", "Where temporary files go");
  option("--device", "D", "An index, gpu, cpu, or part of a name");
  option("--algorithm", "NAME", "auto, bitonic or radix");
  flag("-v,--verbose", "Log what the library does");

  group = "Without a file";
  flag("--list-devices", "List the OpenCL devices");
  flag("--self-test", "Check the device's driver, and print a report");
  flag("--tune", "Measure the device, and save what suits it");
  flag("--clear-cache", "Remove the cached programs");
  app.set_version_flag("--version", std::string("cl-sort ") + clsort_version())->group(group);
  app.set_help_flag("-h,--help", "Print this help and exit")->group(group);
  app.footer(examples);
}

void refuse_mixtures(const CLI::App& app) {
  const auto refuse = [&](const char* name, const char* reason,
                          std::initializer_list<const char*> others) {
    for (const char* other : others) {
      if (app.count(name) == 0 || app.count(other) == 0) continue;
      fail("{} does not go with {}: {}.", other, name, reason);
    }
  };
  refuse("--type", "the file is either a flat array or records with keys", {"--record-size"});
  refuse("--argsort", "that writes only the order", {"--with", "--column", "--permute"});
  refuse("--permute", "the indices give the order",
         {"--key", "--reverse", "--bits", "--segment-size", "--check", "--preview", "--explain"});
  for (const char* reader : {"--check", "--preview"}) {
    refuse(reader, "that only reads the keys",
           {"--output", "--argsort", "--with", "--column", "--explain"});
  }
  refuse("--check", "give one at a time", {"--preview"});
}

// Such an action takes no other option than --device and --verbose.
std::optional<Action> action_without_file(const CLI::App& app) {
  for (const auto& [name, action] : {std::pair{"--list-devices", Action::list_devices},
                                     {"--self-test", Action::self_test},
                                     {"--tune", Action::tune},
                                     {"--clear-cache", Action::clear_cache}}) {
    if (app.count(name) == 0) continue;
    for (const CLI::Option* given : app.parse_order()) {
      const std::string other = given->get_name();
      if (other != name && other != "--device" && other != "--verbose") {
        fail("{} does not go with {}, which works on no file.", other, name);
      }
    }
    return action;
  }
  return std::nullopt;
}

std::uint64_t parse_positive(std::string_view option, std::string_view text) {
  const std::uint64_t number = parse_number(option, text);
  if (number == 0) fail("{}: must be at least 1.", option);
  return number;
}

bool parse_is_big(std::string_view option, std::string_view text) {
  const std::string order = lower_case(trimmed(text));
  if (order == "big" || order == "little") return order == "big";
  fail("{}: \"{}\" is neither big nor little.", option, printable(text));
}

algorithm parse_algorithm(std::string_view option, std::string_view text) {
  const std::string name = lower_case(trimmed(text));
  if (name == "auto") return algorithm::automatic;
  if (name == "bitonic") return algorithm::bitonic;
  if (name == "radix") return algorithm::radix;
  fail("{}: \"{}\" is none of auto, bitonic and radix.", option, printable(text));
}

Options read_options(const CLI::App& app) {
  const auto given = [&](const char* name) { return app.count(name) > 0; };
  const auto all = [&](const char* name) { return app.get_option(name)->results(); };
  const auto parsed = [&](const char* name, auto parse) {
    return given(name) ? std::optional(parse(name, all(name).front())) : std::nullopt;
  };
  const auto text = [&](const char* name) {
    return parsed(name, [](const char* /*name*/, const std::string& value) { return value; });
  };

  Options options;
  if (const auto device = text("--device")) options.device = trimmed(*device);
  options.verbose = given("--verbose");
  if (const auto action = action_without_file(app)) {
    options.action = *action;
    return options;
  }
  if (!given("INPUT")) fail("no input.\nName a file, or - for standard input; see --help.");
  refuse_mixtures(app);
  if (given("--explain")) options.action = Action::explain;
  if (given("--check")) options.action = Action::check;
  if (given("--preview")) options.action = Action::preview;

  options.input = all("INPUT").front();
  options.output = text("--output");
  options.type = parsed("--type", parse_type);
  options.record_size = parsed("--record-size", parse_positive);
  options.big_endian = parsed("--endian", parse_is_big);
  options.header = parsed("--header", parse_number);
  options.count = parsed("--count", parse_number);
  options.keys = all("--key");
  options.reverse = given("--reverse");
  options.bits = parsed("--bits", parse_bits);
  options.segment_size = parsed("--segment-size", parse_positive);
  options.axis = text("--axis");
  options.argsort = given("--argsort");
  options.permute = text("--permute");
  options.preview_count = parsed("--preview", parse_number).value_or(0);
  options.memory = parsed("--memory", parse_size);
  options.temp_dir = text("--temp-dir");
  options.algorithm = parsed("--algorithm", parse_algorithm).value_or(algorithm::automatic);
  for (const std::string& column : all("--column")) {
    options.columns.push_back(parse_place("--column", column));
  }
  const std::vector<std::string> pairs = all("--with");
  for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
    options.companions.push_back({pairs[i], pairs[i + 1]});
  }
  auto piped = std::ranges::count(options.companions, "-", &Companion::input);
  if (options.input == "-") ++piped;
  if (options.permute == "-") ++piped;
  if (piped > 1) fail("standard input can be only one of the inputs.");
  return options;
}

}  // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
  CLI::App app("Sorts .npy and raw binary files of any size, stably, on any OpenCL device.",
               "cl-sort");
  declare_options(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return std::nullopt;
  } catch (const CLI::ExtrasError& failure) {
    fail("{}\nName one input, and the output with -o; see --help.", printable(failure.what()));
  } catch (const CLI::ParseError& failure) {
    fail("{}\nSee --help.", printable(failure.what()));
  }
  return read_options(app);
}

}  // namespace clsort::tool
