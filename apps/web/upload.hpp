// A request's body as the text of a file of sequences.
#pragma once

#include <string>
#include <string_view>

#include "apps/web/limits.hpp"
#include "data/io/input.hpp"

namespace sixma {

// Takes what `sixma predict` reads, plain or compressed.
std::string text_of_file(std::string_view body, Admission& admission);
// Takes {"sequences": ["ACGT...", ...]}, and numbers them from 1.
std::string text_of_json(std::string_view body, Admission& admission);

// `text` must outlive it.
inline Input as_input(std::string_view text) { return {"the input", text}; }

}  // namespace sixma
