#include "apps/options/data_arguments.hpp"
#include "apps/options/output_name.hpp"
#include "apps/options/runtime.hpp"
#include "apps/process/row_output.hpp"
#include "apps/report/explanation_page.hpp"
#include "apps/report/result_files.hpp"
#include "data/io/fields.hpp"
#include "data/io/text.hpp"
#include "model/interpret/explanation_table.hpp"
#include "model/model_file.hpp"

namespace sixma {
namespace {

class Explain final : public Command {
 public:
  void declare(CommandLine& line) override {
    add_windows_argument(line, files_);
    add_model_option(line, model_);
    line.add("-o,--output", output_, "TSV, or CSV if named .csv; .gz compresses. Default: stdout")
        .shown_as("FILE");
    add_report_option(line, report_);
    runtime_.declare(line);
  }

  void run() override {
    Runtime runtime(runtime_);
    std::vector<std::string> inputs = files_;
    inputs.push_back(model_);
    const std::string table_path = output_.value_or(report_ == "-" ? "/dev/null" : "-");
    check_extension("-o", output_, OutputKind::kTable);
    check_extension("--report", report_, OutputKind::kPage);
    require_distinct({table_path, report_});
    OutputFile output(table_path, inputs);
    std::optional<OutputFile> report = open_if_named(report_, inputs);
    const ModelPointer model = open_model(model_).model;
    WindowReader reader({files_.begin(), files_.end()}, model->shape());
    const std::size_t expected = reader.estimate_records();
    const std::size_t work =
        expected == kManyWindows ? expected : expected * (mutants_of(model->shape().length) + 1);

    const Compute compute = runtime.start(work);
    ExplanationTable table(*model, compute, work, separator_for(table_path));
    output.write(table.header());
    Progress& progress = begin_rows(table_path, runtime.console());
    std::size_t done = 0;
    while (const std::optional<WindowBatch> batch = reader.next()) {
      table.add(*batch, [&](std::string_view rows, std::size_t records) {
        output.write(rows);
        progress.advance(share_of_job(records, expected), with_commas(done += records) + " windows");
      });
    }
    write_if_open(report, [&] {
      return explanation_page("Explanation of " + file_word(model_), table.mean(),
                              provenance_of(model->describe(), &compute.backend));
    });
    output.commit();
    warn_of_na_rows(reader.skipped(), model->shape(), runtime.console());
  }

 private:
  std::vector<std::string> files_;
  std::string model_;
  std::optional<std::string> output_, report_;
  RuntimeOptions runtime_;
};

}  // namespace

std::unique_ptr<Command> explain_command() { return std::make_unique<Explain>(); }

}  // namespace sixma
