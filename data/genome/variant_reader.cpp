#include "data/genome/variant_reader.hpp"

#include <fmt/format.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <htslib/vcf.h>

#include <stdexcept>

#include "data/genome/place_table.hpp"
#include "data/io/line_reader.hpp"
#include "data/io/text.hpp"

namespace sixma {
namespace {

constexpr PlaceColumn kVcfColumns[] = {
    kContigColumn, {"pos position", true}, {"id"}, {"ref", true}, {"alt", true}};
constexpr PlaceColumns kHeaders[] = {kVcfColumns};
constexpr PlaceFormats kVcf{
    // A REF of a megabyte is cut short, and its ALT is lost.
    .format_of =
        [](const Fields& row) {
          return static_cast<int>(is_numeric(row[1]) &&
                                  (row.size() > 4 || row[3].size() > LineReader::kLongestLine / 2));
        },
    .headers = kHeaders,
    .row_name = "a VCF record",
    .remedy = "give CHROM, POS, ID, REF and ALT, between tabs",
    .columns_read = std::size(kVcfColumns)};

// Only the first five columns are parsed, so samples cost little and the header may be missing.
class TextReader final : public VariantReader {
 public:
  TextReader(const std::string& name, hFILE* file) : lines_(name, file) {
    if (lines_.head().find_first_not_of(" \t\n") == std::string_view::npos)
      throw std::runtime_error(name + " is empty; give a VCF or BCF file");
  }

  bool next(Variant& variant) override {
    if (!table_.next()) {
      table_.require_row_or_header();
      return false;
    }
    const Fields& row = table_.row();
    const std::optional<std::uint64_t> position = parse_position(row[1]);
    if (!position)
      lines_.fail(excerpt(row[1]) + " is not a position; give POS as a whole number, counted from 1");
    variant.contig = table_.contig();
    variant.position = static_cast<std::int64_t>(*position);
    variant.ref = row[3];
    alts_.split(row[4]);
    variant.alts.assign(alts_.begin(), alts_.end());
    if (variant.alts.empty()) variant.alts.emplace_back(".");
    return true;
  }

  std::string place() const override {
    return fmt::format("{}, line {},", lines_.name(), lines_.line_number());
  }

 private:
  LineReader lines_;
  PlaceTable table_{lines_, kVcf};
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
