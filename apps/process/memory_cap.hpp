// Running under `ulimit -v`, which counts the memory that is reserved, be it used or not.
#pragma once

#include <exception>
#include <string>

namespace sixma {

// Call it before any thread starts.
void fit_memory_cap();

// The error's own text, or for a lack of memory or threads, the cause and the remedy.
std::string message_of(const std::exception& error);

}  // namespace sixma
