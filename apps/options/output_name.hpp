#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sixma {

// kResults is the -o of evaluate, cv and compare.
enum class OutputKind { kTable, kBed, kResults, kFeatures, kJson, kPage, kMeme, kModel };

// Throws UsageError for a name, such as sites.gff or scores.xlsx, that promises another format.
void check_extension(std::string_view option, const std::optional<std::string>& path, OutputKind kind);

}  // namespace sixma
