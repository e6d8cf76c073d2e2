#include "model/interpret/motifs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/options/data_arguments.hpp"
#include "apps/options/output_name.hpp"
#include "apps/options/runtime.hpp"
#include "apps/report/motif_results.hpp"
#include "apps/report/result_files.hpp"
#include "data/io/fields.hpp"
#include "model/model_file.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

class Motifs final : public Command {
 public:
  void declare(CommandLine& line) override {
    add_model_option(line, model_);
    line.reword("--model", "A bundled model or a file, from train --arch attention");
    line.add("--width", width_, "Bases in a motif").range(2, kWidestMotif);
    line.add("--top", top_, "How many motifs to list").range(1, 100'000);
    data_.declare(line);
    line.section("Results");
    line.add("-o,--output", output_, "TSV, or CSV if named .csv. Default: stdout").shown_as("FILE");
    line.add("--meme", meme_, "The motifs' matrices, for the MEME suite").shown_as("FILE");
    add_report_option(line, report_);
    runtime_.declare(line);
  }

  void run() override {
    Runtime runtime(runtime_);
    std::vector<std::string> inputs = data_.paths();
    inputs.push_back(model_);
    if (!output_ && meme_ != "-" && report_ != "-") output_ = "-";
    check_extension("-o", output_, OutputKind::kTable);
    check_extension("--meme", meme_, OutputKind::kMeme);
    check_extension("--report", report_, OutputKind::kPage);
    require_distinct({output_, meme_, report_});
    std::optional<OutputFile> output = open_if_named(output_, inputs);
    std::optional<OutputFile> meme = open_if_named(meme_, inputs);
    std::optional<OutputFile> report = open_if_named(report_, inputs);
    const ModelPointer model = open_attention_model();
    const Dataset data = data_.read(model->shape(), runtime.console());
    if (std::ranges::count(data.labels, 1) == 0)
      throw std::runtime_error("motifs are sought in positive windows, and the data has none");

    const std::size_t mutants = top_ * scorings_per_motif();
    const Compute compute = runtime.start(kAttentionWork * (data.size() + mutants));
    AttentionReader reader(*model, compute);
    if (reader.empty())
      throw std::runtime_error(
          "collapsed attention shows no motifs; train again with another --seed or fewer --epochs");
    const double survey_share = static_cast<double>(data.size()) / (data.size() + mutants);
    PartProgress surveying(compute.progress, survey_share);
    PartProgress mutating(compute.progress, 1 - survey_share);
    const AttentionSurvey survey(data, width_, reader, surveying);
    const std::vector<Motif> motifs =
        find_motifs(data, survey, *model->predictor(compute, mutants), top_, mutating);
    remark_on(motifs, survey, compute.progress);

    write_if_open(meme, [&] { return to_meme(motifs, background(data)); });
    write_if_open(report, [&] {
      return motif_page("Motifs of " + file_word(model_), motifs, survey,
                        provenance_of(model->describe(), &compute.backend));
    });
    write_if_open(output, [&] {
      return to_delimited(motif_table(motifs, survey), separator_for(output_.value_or("-")));
    });
  }

 private:
  // An attention model costs about this many CNNs.
  static constexpr std::size_t kAttentionWork = 3;

  ModelPointer open_attention_model() const {
    ModelPointer model = open_model(model_).model;
    if (!has_attention(*model)) {
      throw UsageError(fmt::format(
          "{} has no attention; train a model with --arch attention, or use `sixma explain`, which takes any",
          model_));
    }
    if (width_ > model->shape().length)
      throw UsageError(fmt::format("--width is more than the window's {} bases", model->shape().length));
    return model;
  }

  static void remark_on(std::span<const Motif> motifs, const AttentionSurvey& survey, Progress& progress) {
    if (survey.members.size() > 1) {
      const std::string table = to_text(member_table(survey));
      progress.note(std::string_view(table).substr(0, table.size() - 1));
    }
    for (const std::string& warning : motif_warnings(motifs, survey)) progress.warn(warning);
    if (survey.totals[0] == 0) progress.note("without negatives there is no enrichment and no p-value");
  }

  std::string model_ = "rice-attention";
  int width_ = 4;
  int top_ = 20;
  DataArguments data_;
  std::optional<std::string> output_, meme_, report_;
  RuntimeOptions runtime_;
};

}  // namespace

std::unique_ptr<Command> motifs_command() { return std::make_unique<Motifs>(); }

}  // namespace sixma
