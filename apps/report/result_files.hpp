// Where the commands that measure models put their results.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "apps/command.hpp"
#include "apps/report/provenance.hpp"
#include "apps/report/results_json.hpp"
#include "data/io/output_file.hpp"
#include "model/progress.hpp"

namespace sixma {

struct ResultPaths {
  std::optional<std::string> output, json, report, scores;

  void declare(CommandLine& line);
  void declare_scores(CommandLine& line);
};

void add_report_option(CommandLine& line, std::optional<std::string>& path);

// For a result that is only wanted if it has a path. Writing commits it.
std::optional<OutputFile> open_if_named(const std::optional<std::string>& path,
                                        std::span<const std::string> inputs);
void write_if_open(std::optional<OutputFile>& file, const std::function<std::string()>& content);

// One result in each form. The page is only drawn if it is wanted.
struct ResultForms {
  std::string text;
  Table table;
  std::string json;
  std::function<std::string()> page;
};

// Opens every file before the work starts, so that a bad path costs nothing.
class ResultFiles {
 public:
  ResultFiles(const ResultPaths& paths, std::span<const std::string> inputs);

  void write(const ResultForms& forms);
  // Warns of any leak too.
  void write(std::string_view title, const Dataset& data, const Tests& tests, const Evaluation& evaluation,
             const std::optional<CvDesign>& design, const Provenance& provenance, Progress& progress);

 private:
  ResultPaths paths_;
  std::optional<OutputFile> output_, json_, report_, scores_;
};

}  // namespace sixma
