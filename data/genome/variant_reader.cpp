#include "data/genome/variant_reader.hpp"

#include <fmt/format.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <htslib/vcf.h>

#include <algorithm>
#include <stdexcept>

#include "data/io/fields.hpp"
#include "data/io/line_reader.hpp"
#include "data/io/text.hpp"

namespace sixma {
namespace {

// Only the first five columns are parsed, so samples cost little and the header may be missing.
class TextReader final : public VariantReader {
 public:
  TextReader(const std::string& name, hFILE* file) : lines_(name, file) {
    if (lines_.head().find_first_not_of(" \t\n") == std::string_view::npos)
      throw std::runtime_error(name + " is empty; give a VCF or BCF file");
  }

  bool next(Variant& variant) override {
    while (const auto line = next_line_start()) {
      split_first_columns(*line);
      if (fields_.empty() || fields_[0].starts_with('#') || lower_case(fields_[1]) == "pos") continue;
      const auto position = parse_number<std::int64_t>(fields_[1]);
      const bool cut_short = !lines_.line_ended() && fields_.size() <= kColumns;
      if (!position || *position < 0 || *position > kLargestPosition ||
          (fields_.size() < kColumns && !cut_short))
        lines_.fail(excerpt(*line) + " is not a VCF record; give CHROM, POS, ID, REF and ALT, between tabs");
      variant.contig = fields_[0];
      variant.position = *position;
      variant.ref = fields_[3];
      alts_.split(fields_[4]);
      variant.alts.assign(alts_.begin(), alts_.end());
      if (variant.alts.empty()) variant.alts.emplace_back(".");
      return true;
    }
    return false;
  }

  std::string place() const override {
    return fmt::format("{}, line {},", lines_.name(), lines_.line_number());
  }

 private:
  static constexpr std::size_t kColumns = 5;
  static constexpr std::int64_t kLargestPosition = std::int64_t{1} << 60;

  std::optional<std::string_view> next_line_start() {
    while (!lines_.line_ended() && lines_.next_piece()) {
    }
    return lines_.next_piece();
  }

  void split_first_columns(std::string_view line) {
    std::size_t end = 0;
    for (std::size_t column = 0; column <= kColumns && end < line.size(); ++column)
      end = line.find('\t', end + 1);
    fields_.set_separator(line.find('\t') == std::string_view::npos ? kBlanks : '\t');
    fields_.split(line.substr(0, end));
  }

  LineReader lines_;
  Fields fields_{'\t'};
  Fields alts_{','};
};

class BinaryReader final : public VariantReader {
 public:
  // htslib looks for an index beside the name that it is given, so it is not given the user's.
  BinaryReader(std::string name, hFILE* file)
      : name_(std::move(name)), file_(hts_hopen(file, "/dev/null", "r")) {
    if (!file_) hclose_abruptly(file);
    if (file_) header_.reset(bcf_hdr_read(file_.get()));
    if (!header_ || !record_) fail();
  }

  bool next(Variant& variant) override {
    const int status = bcf_read(file_.get(), header_.get(), record_.get());
    const BGZF& stream = *file_->fp.bgzf;
    if (status == -1 && stream.errcode == 0 &&
        (!stream.is_compressed || stream.is_gzip || stream.last_block_eof))
      return false;
    if (status != 0 || bcf_unpack(record_.get(), BCF_UN_STR) != 0 || record_->n_allele == 0) fail();
    ++count_;
    variant.contig = bcf_seqname_safe(header_.get(), record_.get());
    variant.position = record_->pos + 1;
    variant.ref = record_->d.allele[0];
    variant.alts.assign(record_->d.allele + 1, record_->d.allele + record_->n_allele);
    if (variant.alts.empty()) variant.alts.emplace_back(".");
    return true;
  }

  std::string place() const override { return fmt::format("{}, record {},", name_, count_); }

 private:
  struct Free {
    void operator()(htsFile* file) const { hts_close(file); }
    void operator()(bcf_hdr_t* header) const { bcf_hdr_destroy(header); }
    void operator()(bcf1_t* record) const { bcf_destroy(record); }
  };

  [[noreturn]] void fail() const { fail_as_damaged(name_); }

  std::string name_;
  std::unique_ptr<htsFile, Free> file_;
  std::unique_ptr<bcf_hdr_t, Free> header_;
  std::unique_ptr<bcf1_t, Free> record_{bcf_init()};
  std::uint64_t count_ = 0;
};

}  // namespace

std::unique_ptr<VariantReader> open_variants(const Input& input) {
  hFILE* file = input.open();
  htsFormat format{};
  if (hts_detect_format(file, &format) == 0 && format.format == bcf)
    return std::make_unique<BinaryReader>(input.name(), file);
  return std::make_unique<TextReader>(input.name(), file);
}

}  // namespace sixma
