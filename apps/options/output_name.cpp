#include "apps/options/output_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "data/io/output_file.hpp"
#include "model/model_path.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

// Any other ending, such as .txt, promises nothing.
constexpr std::string_view kKnownExtensions =
    ".tsv .csv .xlsx .xls .ods .parquet .json .html .htm .pdf .svg .png .docx .fa .fasta .fna .meme .bed "
    ".bedgraph .bedmethyl .vcf .bcf .gff .gff3 .gtf .wig .bw .bigwig .bb .bigbed .bam .libsvm .svm .npy .npz "
    ".safetensors .h5 .hdf5 .keras .pt .onnx .pkl .zip .bz2 .xz .zst";

struct Endings {
  std::string_view accepted;
  std::string_view advice;
};

// In the order of OutputKind.
constexpr std::array kEndings{
    Endings{".tsv .csv", ".tsv or .csv, with or without .gz"},
    Endings{".bed .bedgraph .tsv", ".bed or .bedgraph, with or without .gz"},
    Endings{".tsv .csv .json .html .htm", ".txt, .tsv, .csv, .json or .html"},
    Endings{".tsv .csv .libsvm .svm .npy", ".tsv, .csv, .libsvm or .npy, with or without .gz"},
    Endings{".json", ".json"},
    Endings{".html .htm", ".html"},
    Endings{".meme", ".meme or .txt"},
    Endings{".safetensors", ".safetensors"},
};

bool lists(std::string_view extensions, const std::string& extension) {
  return !extension.empty() && fmt::format("{} ", extensions).find(extension + ' ') != std::string::npos;
}

}  // namespace

void check_extension(std::string_view option, const std::optional<std::string>& path, OutputKind kind) {
  if (!path) return;
  const std::string extension = format_extension(*path);
  const Endings& endings = kEndings.at(static_cast<std::size_t>(kind));
  if (lists(kKnownExtensions, extension) && !lists(endings.accepted, extension))
    throw UsageError(fmt::format("{0} {1}: this command's {0} does not write {2} files; end the name in {3}",
                                 option, *path, extension, endings.advice));
}

void require_distinct(std::initializer_list<std::optional<std::string>> paths) {
  std::set<std::filesystem::path> places;
  for (const std::optional<std::string>& path : paths) {
    if (!path || path->empty() || *path == "/dev/null") continue;
    std::error_code unresolved;
    const auto place = std::filesystem::weakly_canonical(std::filesystem::absolute(*path), unresolved);
    if (!places.insert(unresolved ? std::filesystem::path(*path) : place).second)
      throw UsageError(
          fmt::format("two results would go to {}; give each its own file", *path == "-" ? "stdout" : *path));
  }
}

std::string model_path(const std::string& path) {
  check_model_path(path);
  check_extension("-o", path, OutputKind::kModel);
  return path;
}

}  // namespace sixma
