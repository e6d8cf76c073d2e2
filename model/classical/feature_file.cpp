#include "model/classical/feature_file.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <bit>

#include "data/io/fields.hpp"
#include "data/io/text.hpp"
#include "engine/parallel.hpp"

namespace sixma {
namespace {

static_assert(std::endian::native == std::endian::little, "NumPy arrays are declared little-endian");

constexpr std::size_t kPieceRows = 256;
constexpr std::size_t kPiecesAtOnce = 32;

// Version 1.0 of NumPy's format, whose data starts at a multiple of 64 bytes.
std::string numpy_header(std::string_view type, const std::string& shape) {
  using namespace std::string_literals;
  return "\x93NUMPY\x01\x00\x76\x00"s +
         fmt::format("{:<117}\n",
                     fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}}}", type, shape));
}

void append_value(std::string& text, float value) {
  if (value == 0 || value == 1) {
    text += value == 0 ? '0' : '1';
    return;
  }
  char digits[32];
  text.append(digits, fmt::format_to(digits, FMT_COMPILE("{}"), value));
}

class Writer {
 public:
  Writer(FeatureFormat format, const Descriptor& descriptor, const FeatureRecords& records)
      : format_(format),
        separator_(format == FeatureFormat::kCsv ? ',' : '\t'),
        descriptor_(descriptor),
        records_(records) {}

  std::string header() const {
    if (format_ == FeatureFormat::kLibsvm) return "";
    if (format_ == FeatureFormat::kNumpy)
      return numpy_header("<f4", fmt::format("({}, {})", records_.ids.size(), descriptor_.columns.size()));
    std::string text = labelled() ? fmt::format("id{}label", separator_) : "id";
    for (const std::string& column : descriptor_.columns)
      append_text_field(text += separator_, column, separator_);
    return text + '\n';
  }

  std::string rows(std::size_t first, std::size_t end) const {
    std::string text;
    std::vector<float> values(descriptor_.columns.size());
    for (std::size_t record = first; record < end; ++record) {
      const bool usable = records_.window_of[record] != FeatureRecords::kUnusable;
      std::ranges::fill(values, usable ? 0 : std::numeric_limits<float>::quiet_NaN());
      if (usable) descriptor_.write(records_.windows[records_.window_of[record]], values.data());
      if (format_ == FeatureFormat::kNumpy) {
        text.append(reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes());
      } else if (format_ != FeatureFormat::kLibsvm) {
        append_table_row(text, record, values);
      } else if (usable) {
        append_libsvm_row(text, record, values);
      }
    }
    return text;
  }

  // NumPy reads arrays one after another from an open file, so the labels can follow the matrix.
  std::string footer() const {
    if (format_ != FeatureFormat::kNumpy || !labelled()) return "";
    return numpy_header("|u1", fmt::format("({},)", records_.labels.size()))
        .append(records_.labels.begin(), records_.labels.end());
  }

 private:
  bool labelled() const { return !records_.labels.empty(); }

  void append_table_row(std::string& text, std::size_t record, std::span<const float> values) const {
    append_text_field(text, records_.ids[record], separator_);
    if (labelled()) append_value(text += separator_, records_.labels[record]);
    for (const float value : values) {
      text += separator_;
      if (std::isnan(value)) {
        text += "NA";
      } else {
        append_value(text, value);
      }
    }
    text += '\n';
  }

  void append_libsvm_row(std::string& text, std::size_t record, std::span<const float> values) const {
    text += !labelled() ? "0" : records_.labels[record] != 0 ? "+1" : "-1";
    for (std::size_t column = 0; column < values.size(); ++column) {
      if (values[column] == 0) continue;
      append_integer(text += ' ', column + 1);
      append_value(text += ':', values[column]);
    }
    text += '\n';
  }

  FeatureFormat format_;
  char separator_;
  const Descriptor& descriptor_;
  const FeatureRecords& records_;
};

}  // namespace

void FeatureRecords::read(const std::vector<std::string>& paths, Labels source) {
  if (paths.empty()) return;
  WindowReader reader({paths.begin(), paths.end()}, {windows.length(), kAnyCentre}, source);
  while (const std::optional<WindowBatch> batch = reader.next()) {
    if (ids.empty()) windows = Windows(batch->windows.length());
    for (std::size_t i = 0, usable = 0; i < batch->size(); ++i) {
      ids.emplace_back(batch->id(i));
      window_of.push_back(batch->usable[i] != 0 ? windows.size() : kUnusable);
      if (batch->usable[i] != 0) windows.append(batch->windows[usable++]);
    }
    labels.insert(labels.end(), batch->labels.begin(), batch->labels.end());
  }
  skipped.ambiguous += reader.skipped().ambiguous;
}

void write_features(OutputFile& file, FeatureFormat format, const Descriptor& descriptor,
                    const FeatureRecords& records) {
  const Writer writer(format, descriptor, records);
  file.write(writer.header());
  const std::size_t count = records.ids.size();
  std::vector<std::string> pieces(kPiecesAtOnce);
  for (std::size_t done = 0; done < count; done += kPiecesAtOnce * kPieceRows) {
    parallel_for(pieces.size(), [&](std::size_t piece, int /*worker*/) {
      const std::size_t first = done + piece * kPieceRows;
      pieces[piece] = writer.rows(first, std::min(count, first + kPieceRows));
    });
    for (const std::string& piece : pieces) file.write(piece);
  }
  file.write(writer.footer());
}

}  // namespace sixma
