// What every fuzzer shares. docs/hardening.md says how to run them.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace sixma {

// Each fuzzer defines it. An exception that leaves it is a finding.
void fuzz(std::string_view bytes);

// Ends the run with a finding unless `promise` holds.
void require(bool holds, std::string_view promise);
void require_shares(std::span<const float> values);

// False if `read` refuses its input with an error that sixma worded. Any other exception is a finding.
bool accepts(const std::function<void()>& read);

// A path that reads as `bytes`, until the next call.
std::string as_file(std::string_view bytes);

// In some inputs, repeats the byte before "<long>" until what follows straddles the end of LineReader's
// buffer.
std::string lengthened(std::string_view bytes);

}  // namespace sixma
