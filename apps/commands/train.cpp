#include <fmt/format.h>

#include "apps/options/data_arguments.hpp"
#include "apps/options/output_name.hpp"
#include "apps/options/runtime.hpp"
#include "apps/options/training_arguments.hpp"
#include "apps/process/checkpoint_keeper.hpp"
#include "apps/report/evaluation_page.hpp"
#include "apps/report/model_card.hpp"
#include "apps/report/result_files.hpp"
#include "apps/version.hpp"
#include "data/io/output_file.hpp"
#include "model/architectures.hpp"
#include "model/training/train_model.hpp"

namespace sixma {
namespace {

class Train final : public Command {
 public:
  void declare(CommandLine& line) override {
    line.add("-o,--output", output_, "The model file to write").required().shown_as("MODEL");
    line.add("--holdout", holdout_,
             "Share to report on and set thresholds by; default 0.1 if that has 1,000 negatives, else 0")
        .range(0, 0.5);
    add_report_option(line, report_);
    data_.declare(line);
    training_.declare(line);
    checkpoint_.declare(line);
    runtime_.declare(line);
  }

  bool spreads() const override { return every_rank_can_read(training_.paths(data_)); }

  void run() override {
    Runtime runtime(runtime_);
    const std::vector<std::string> inputs = training_.paths(data_);
    check_extension("--report", report_, OutputKind::kPage);
    require_distinct({output_, report_});
    CheckpointKeeper keeper(checkpoint_, inputs, {output_, report_}, runtime.console());
    std::optional<OutputFile> output;
    std::optional<OutputFile> report;
    if (leads_launch()) output.emplace(model_path(output_), inputs);
    if (leads_launch() && report_) report.emplace(*report_, inputs);
    const Dataset data = training_.read(data_, runtime.console());
    const Split split = choose_held_out(data, holdout_, training_.seed);

    Compute compute = runtime.start(training_.work(data.size()));
    const auto learner = make_learner(training_.options, data, compute);
    const std::string recipe = learner->recipe(split.train.size());
    runtime.console().note(fmt::format("training on {} windows, holding out {}: {}", split.train.size(),
                                       split.test.size(), recipe));
    Facts run = training_.identify("train", data, recipe, compute.scorer);
    run.emplace_back("holdout", holdout_ ? fmt::format("{}", *holdout_) : "default");
    keeper.start(run, compute);
    Trained trained = train_model(*learner, data, split, training_.init_card.sketch, training_.seed, compute);
    keeper.finish();
    if (!output) return;

    Facts& provenance = trained.stored.card.provenance;
    provenance.emplace_back("command",
                            fmt::format("sixma train {} {} {}{}", data_.words(), recipe, training_.words(),
                                        holdout_ ? fmt::format(" --holdout {}", *holdout_) : ""));
    provenance.emplace_back("made with", fmt::format("{} on {}", version(), compute.backend.name()));
    output->write(serialize(trained.stored));
    output->commit();
    if (report) {
      report->write(training_page(trained, data, split.test, compute));
      report->commit();
    }
    if (output_ != "-" && report_ != "-") print(card_text(trained.stored));
  }

 private:
  std::string training_page(const Trained& trained, const Dataset& data, Rows test,
                            const Compute& compute) const {
    const auto& [model, card] = trained.stored;
    Evaluation evaluation;
    if (!test.empty()) {
      const Dataset held_out = select_rows(data, test);
      evaluation = evaluate(held_out, test_model(*model, card.sketch, compute, held_out.windows));
    }
    if (!trained.epoch_losses.empty()) evaluation.epoch_losses = {trained.epoch_losses};
    Facts facts = model->describe();
    facts.insert(facts.end(), card.provenance.begin(), card.provenance.end());
    facts.emplace_back("seed", std::to_string(training_.seed));
    return evaluation_page(fmt::format("Training of {}: held-out windows", file_word(output_)), evaluation,
                           provenance_of(facts, &compute.backend));
  }

  std::string output_;
  std::optional<double> holdout_;
  std::optional<std::string> report_;
  DataArguments data_;
  TrainingArguments training_;
  CheckpointOptions checkpoint_;
  RuntimeOptions runtime_;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }

}  // namespace sixma
