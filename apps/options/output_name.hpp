// Checks of the paths that a command is given, made before it does any work.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace sixma {

// kResults is the -o of evaluate, cv and compare.
enum class OutputKind { kTable, kBed, kResults, kFeatures, kJson, kPage, kMeme, kModel };

// Throws UsageError for a name, such as sites.gff or scores.xlsx, that promises another format.
void check_extension(std::string_view option, const std::optional<std::string>& path, OutputKind kind);

// Refuses two results at one path, where the second would replace the first.
void require_distinct(std::initializer_list<std::optional<std::string>> paths);

// `path`, unless a model written there could not be opened again by that name.
std::string model_path(const std::string& path);

}  // namespace sixma
