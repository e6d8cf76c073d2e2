#include "apps/report/result_files.hpp"

#include "apps/options/output_name.hpp"
#include "apps/report/evaluation_page.hpp"
#include "apps/report/score_table.hpp"
#include "apps/report/summary.hpp"
#include "data/io/fields.hpp"

namespace sixma {
namespace {

std::string form_for(const std::string& path, const ResultForms& forms) {
  const std::string extension = format_extension(path);
  if (extension == ".json") return forms.json;
  if (extension == ".html" || extension == ".htm") return forms.page();
  if (extension == ".tsv" || extension == ".csv") return to_delimited(forms.table, separator_for(path));
  return forms.text;
}

}  // namespace

void ResultPaths::declare(CommandLine& line) {
  line.section("Results");
  line.add("-o,--output", output, "Default: text on stdout. Also .tsv, .csv, .json or .html")
      .shown_as("FILE");
  line.add("--json", json, "All figures, for scripts").shown_as("FILE");
  add_report_option(line, report);
}

void ResultPaths::declare_scores(CommandLine& line) {
  line.add("--scores", scores, "A table of each test window's score, and in cv its fold").shown_as("FILE");
}

void add_report_option(CommandLine& line, std::optional<std::string>& path) {
  line.add("--report", path, "One self-contained page, with plots").shown_as("FILE.html");
}

std::optional<OutputFile> open_if_named(const std::optional<std::string>& path,
                                        std::span<const std::string> inputs) {
  if (!path) return std::nullopt;
  return std::make_optional<OutputFile>(*path, inputs);
}

void write_if_open(std::optional<OutputFile>& file, const std::function<std::string()>& content) {
  if (!file) return;
  file->write(content());
  file->commit();
}

ResultFiles::ResultFiles(const ResultPaths& paths, std::span<const std::string> inputs) : paths_(paths) {
  if (!paths.output && paths.json != "-" && paths.report != "-" && paths.scores != "-")
    paths_.output.emplace("-");
  check_extension("-o", paths.output, OutputKind::kResults);
  check_extension("--json", paths.json, OutputKind::kJson);
  check_extension("--report", paths.report, OutputKind::kPage);
  check_extension("--scores", paths.scores, OutputKind::kTable);
  require_distinct({paths_.output, paths_.json, paths_.report, paths_.scores});
  if (paths_.output) output_.emplace(*paths_.output, inputs);
  if (paths_.json) json_.emplace(*paths_.json, inputs);
  if (paths_.report) report_.emplace(*paths_.report, inputs);
  if (paths_.scores) scores_.emplace(*paths_.scores, inputs);
}

// Files come first, so that a closed pipe on stdout does not lose them.
void ResultFiles::write(const ResultForms& forms) {
  write_if_open(json_, [&] { return forms.json; });
  write_if_open(report_, forms.page);
  write_if_open(output_, [&] { return form_for(paths_.output.value_or("-"), forms); });
}

void ResultFiles::write(std::string_view title, const Dataset& data, const Tests& tests,
                        const Evaluation& evaluation, const std::optional<CvDesign>& design,
                        const Provenance& provenance, Progress& progress) {
  if (const auto warning = leak_warning(evaluation)) progress.warn("leak: " + *warning);
  if (scores_) {
    write_scores(*scores_, separator_for(paths_.scores.value_or("-")), data, tests);
    scores_->commit();
  }
  write({to_text(evaluation), metrics_table(evaluation), to_json(evaluation, design),
         [&] { return evaluation_page(title, evaluation, provenance); }});
}

}  // namespace sixma
