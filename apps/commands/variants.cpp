#include <fmt/format.h>

#include "apps/options/output_name.hpp"
#include "apps/options/runtime.hpp"
#include "apps/process/row_output.hpp"
#include "data/io/fields.hpp"
#include "data/io/text.hpp"
#include "model/model_file.hpp"
#include "model/scan/variant_table.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

void report(const VariantCounts& counts, Progress& progress) {
  progress.note(fmt::format("alleles scored: {}; sites on both alleles: {}, gained: {}, lost: {}",
                            with_commas(counts.alleles), with_commas(counts.changed),
                            with_commas(counts.gained), with_commas(counts.lost)));
  const auto skipped = [&](std::uint64_t count, std::string_view noun, std::string_view cause) {
    if (count > 0)
      progress.warn(
          fmt::format("skipped {} {}{} {}", with_commas(count), noun, count == 1 ? "" : "s", cause));
  };
  skipped(counts.not_bases, "allele", "with no new bases to score (symbolic, *, N, or no ALT)");
  skipped(counts.too_long, "allele", fmt::format("with a change of over {} bases", kLongestChange));
  skipped(counts.wrong_ref, "allele", "whose REF differs from the genome: " + counts.first_wrong_ref);
  skipped(counts.without_window, "site", "too near a contig's end or a letter such as N");
}

class Variants final : public Command {
 public:
  void declare(CommandLine& line) override {
    line.add("--genome", genome_, "The reference as FASTA; may be gzipped; needs no index")
        .required()
        .shown_as("FILE");
    line.add("--vcf", vcf_, "VCF or BCF, in any order; may be gzipped; - is stdin")
        .required()
        .shown_as("FILE");
    add_model_option(line, model_);
    line.add("-o,--output", output_, "TSV, or CSV if named .csv; .gz compresses").shown_as("FILE");
    runtime_.declare(line);
  }

  void run() override {
    Runtime runtime(runtime_);
    if (genome_ == "-" && vcf_ == "-")
      throw UsageError("--genome and --vcf cannot both be stdin; give one as a file");
    check_extension("-o", output_, OutputKind::kTable);
    OutputFile output(output_, std::vector{genome_, vcf_, model_});
    const ModelPointer model = open_model(model_).model;
    const auto variants = open_variants(vcf_);
    const StoredGenome genome(genome_);
    VariantSiteReader sites(*variants, genome, model->shape());
    const std::size_t expected = sites.count_windows().value_or(kManyWindows);
    const auto predictor = model->predictor(runtime.start(expected), expected);
    scan_variants(sites, *predictor, output, separator_for(output_), begin_rows(output_, runtime.console()));
    output.commit();
    report(sites.counts(), runtime.console());
  }

 private:
  std::string genome_;
  std::string vcf_;
  std::string model_;
  std::string output_ = "-";
  RuntimeOptions runtime_;
};

}  // namespace

std::unique_ptr<Command> variants_command() { return std::make_unique<Variants>(); }

}  // namespace sixma
