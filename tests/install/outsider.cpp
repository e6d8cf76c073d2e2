#include <sixma/sixma.hpp>

#include <cstdio>

// Prints the GPU's name, or why there is none.
int main() try {
  std::puts(sixma::open_cuda_backend(0)->name().c_str());
} catch (const std::runtime_error& error) {
  std::puts(error.what());
}
