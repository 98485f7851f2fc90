// Prints a line for each row as it comes and a summary for each group, and keeps a JSON file.
#pragma once

#include <clsort/clsort.hpp>
#include <string>
#include <vector>

#include "measure.hpp"

namespace clsort::bench {

class Report {
 public:
  // Prints the heading. With an empty json_path no file is written.
  Report(const clsort::device_info& device, Method method, std::string command,
         std::string json_path);

  void add(const Row& row);
  void summarise() const;
  [[nodiscard]] bool has_errors() const { return has_errors_; }

 private:
  void write_json() const;

  clsort::device_info device_;
  Method method_;
  std::string command_;
  std::string json_path_;
  std::vector<Row> rows_;
  bool has_errors_ = false;
};

}  // namespace clsort::bench
