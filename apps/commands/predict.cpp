#include "apps/options/data_arguments.hpp"
#include "apps/options/output_name.hpp"
#include "apps/options/runtime.hpp"
#include "apps/process/row_output.hpp"
#include "data/io/fields.hpp"
#include "data/io/output_file.hpp"
#include "data/io/text.hpp"
#include "data/window_reader.hpp"
#include "model/model_file.hpp"
#include "model/pipeline.hpp"
#include "model/prediction_table.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

class Predict final : public Command {
 public:
  void declare(CommandLine& line) override {
    add_windows_argument(line, files_);
    add_model_option(line, model_);
    line.add("-o,--output", output_, "TSV, or CSV if named .csv; .gz compresses").shown_as("FILE");
    line.flag("--confidences", confidences_, "Add a column for each branch of the network");
    runtime_.declare(line);
  }

  void run() override {
    Runtime runtime(runtime_);
    std::vector<std::string> inputs = files_;
    inputs.push_back(model_);
    check_extension("-o", output_, OutputKind::kTable);
    OutputFile output(output_, inputs);
    const ModelPointer model = open_model(model_).model;
    WindowReader reader({files_.begin(), files_.end()}, model->shape());
    const std::size_t expected = reader.estimate_records();
    const auto predictor = model->predictor(runtime.start(expected), expected);

    PredictionTable table{.separator = separator_for(output_)};
    if (confidences_) table.confidence_names = predictor->confidence_names();
    if (confidences_ && table.confidence_names.empty())
      throw UsageError("--confidences: this " + model->architecture() +
                       " model has no branches to report on");
    output.write(table.header());
    Progress& progress = begin_rows(output_, runtime.console());
    std::size_t scored = 0;
    run_pipeline([&] { return reader.next(); },
                 [&](const WindowBatch& batch) {
                   Predictions predictions = table.score(*predictor, batch);
                   progress.advance(share_of_job(batch.size(), expected),
                                    with_commas(scored += batch.size()) + " windows");
                   return predictions;
                 },
                 [&](const WindowBatch& batch, const Predictions& predictions) {
                   output.write(table.rows(batch, predictions));
                 });
    output.commit();
    warn_of_na_rows(reader.skipped(), model->shape(), runtime.console());
  }

 private:
  std::vector<std::string> files_;
  std::string model_;
  std::string output_ = "-";
  bool confidences_ = false;
  RuntimeOptions runtime_;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<Predict>(); }

}  // namespace sixma
