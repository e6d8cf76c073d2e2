# `make`, `make demo` and `make test` each install what is missing and build build/sixma.
# CMAKE_FLAGS reaches the first configuration, as in: make CMAKE_FLAGS=-DCMAKE_PREFIX_PATH=$HOME/.local
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
BUILD = cmake --build build --parallel $(JOBS)

.PHONY: sixma demo test test-gpu bench install package configure

sixma: configure
	$(BUILD) --target sixma

demo: sixma
	build/sixma predict data/assets/example-windows.fa
	build/sixma scan data/assets/example-genome.fa -o build/example-sites.bed
	head -n 5 build/example-sites.bed

test: configure
	$(BUILD)
	ctest --test-dir build --verbose --no-tests=error

test-gpu: configure
	$(BUILD)
	.ci/gpu

bench: configure
	$(BUILD) --target sixma sixma_bench
	build/sixma_bench --benchmark_out=build/bench.json

install: sixma
	cmake --install build --prefix "$(PREFIX)"

package: sixma
	cpack --config build/CPackConfig.cmake -B build

# Debian's packages are the second resort, so that libraries from a cluster's modules or a prefix are enough.
configure:
	@if report=$$(cmake -S . -B build $(CMAKE_FLAGS) 2>&1); then echo "$$report"; else \
	  cmake/install-packages cmake/packages.txt && cmake -S . -B build --fresh $(CMAKE_FLAGS); fi
