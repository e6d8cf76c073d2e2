#include <fmt/format.h>
#include <fmt/ranges.h>

#include "apps/options/data_arguments.hpp"
#include "apps/options/output_name.hpp"
#include "apps/options/runtime.hpp"
#include "apps/report/components_page.hpp"
#include "data/io/text.hpp"
#include "model/classical/crop.hpp"
#include "model/classical/feature_file.hpp"
#include "model/classical/transitions.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

FeatureFormat format_of(const std::string& path) {
  check_extension("-o", path, OutputKind::kFeatures);
  const std::string extension = format_extension(path);
  if (extension == ".npy") return FeatureFormat::kNumpy;
  if (extension == ".libsvm" || extension == ".svm") return FeatureFormat::kLibsvm;
  return extension == ".csv" ? FeatureFormat::kCsv : FeatureFormat::kTsv;
}

class Features final : public Command {
 public:
  void declare(CommandLine& line) override {
    line.add("windows", files_, "Windows without labels; or give the data options below").shown_as("FILE");
    // A single word, so that the files may follow it.
    line.add("-d,--descriptor,--descriptors", typed_names_,
             fmt::format("One or more, with commas, of {}", fmt::join(descriptor_names(), ", ")))
        .required()
        .shown_as("LIST");
    line.add("--crop", crop_, "Bases dropped from each end");
    line.add("-o,--output", output_,
             "TSV, or as named: .csv, .libsvm, .npy; default stdout, unless --report is given")
        .shown_as("FILE");
    line.choice<FeatureFormat>("--format", format_,
                               {{"tsv", FeatureFormat::kTsv},
                                {"csv", FeatureFormat::kCsv},
                                {"libsvm", FeatureFormat::kLibsvm},
                                {"npy", FeatureFormat::kNumpy}},
                               "Overrides the name of the output");
    line.add("--report", report_, "Plot the first two principal components, by class").shown_as("FILE.html");
    line.add("--seed", seed_, "Picks the windows to plot from a large set");
    data_.declare(line);
    runtime_.declare_cpu(line);
  }

  void run() override {
    Runtime runtime(runtime_);
    Console& console = runtime.console();
    const std::vector<std::string> names = parse_descriptors(split_text(typed_names_ + ',', ','));
    if (files_.empty() == data_.paths().empty())
      throw UsageError(
          "give either FILE..., or labelled data as --positive FILE --negative FILE or --labelled FILE");
    if (output_.empty() && report_.empty()) output_ = "-";
    require_distinct({output_, report_});
    check_extension("--report", report_, OutputKind::kPage);
    const FeatureFormat format = format_ ? *format_ : format_of(output_);
    const std::vector<std::string> inputs = files_.empty() ? data_.paths() : files_;
    std::optional<OutputFile> output;
    std::optional<OutputFile> report;
    if (!output_.empty()) output.emplace(output_, inputs);
    if (!report_.empty()) report.emplace(report_, inputs);

    const FeatureRecords records = read_records();
    if (records.skipped.total() > 0)
      console.warn(records.skipped.describe({}) + (format == FeatureFormat::kLibsvm
                                                       ? "; they have no rows"
                                                       : "; their rows hold no values"));
    const std::vector<double> transitions = transition_probabilities(records.windows.span());
    const Descriptor descriptor = make_descriptor(names, records.windows.length(), transitions);
    console.note(fmt::format("{} windows, {} columns", with_commas(records.windows.size()),
                             descriptor.columns.size()));

    if (output) write_features(*output, format, descriptor, records);
    if (report)
      report->write(components_page(records, {names, transitions, crop_, seed_}, report_command(names)));
    if (output) output->commit();
    if (report) report->commit();
  }

 private:
  FeatureRecords read_records() const {
    FeatureRecords records;
    records.read(files_, Labels::kIgnored);
    records.read(data_.files.positive, Labels::kAllPositive);
    records.read(data_.files.negative, Labels::kAllNegative);
    records.read(data_.files.labelled, Labels::kInFile);
    records.windows = cropped(records.windows.span(), checked_crop(crop_, records.windows.length()));
    return records;
  }

  // What draws the report again, without folders.
  std::string report_command(const std::vector<std::string>& names) const {
    std::string data = data_.words();
    for (const std::string& path : files_) data += (data.empty() ? "" : " ") + file_word(path);
    return fmt::format("sixma features --descriptor {} {} --crop {} --seed {} --report {}",
                       fmt::join(names, ","), data, crop_, seed_, file_word(report_));
  }

  std::vector<std::string> files_;
  std::string typed_names_;
  int crop_ = 0;
  std::string output_;
  std::optional<FeatureFormat> format_;
  std::string report_;
  std::uint64_t seed_ = 1;
  DataArguments data_;
  RuntimeOptions runtime_;
};

}  // namespace

std::unique_ptr<Command> features_command() { return std::make_unique<Features>(); }

}  // namespace sixma
