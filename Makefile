# Short commands over the CMake presets. Each installs the Debian and Python packages that it lacks.

SHELL := bash
.SHELLFLAGS := -eo pipefail -c
.NOTPARALLEL: # The targets share one build tree, and Ninja uses every core.
.PHONY: library packages configure demo demo-mpi test test-opencl bundle install bench bench-clients bench-mpi bench-opencl stage lint format

PREFIX ?= /usr/local
PYTHON ?= python3
BACKEND ?= cpu
RANKS ?= 2

PRESET_cpu := release
PRESET_cuda := cuda
PRESET_hip := hip
PRESET := $(or $(PRESET_$(BACKEND)),$(error BACKEND is cpu, cuda or hip, not "$(BACKEND)"))
BUILD := build/$(PRESET)
VENV := build/venv
BENCH_VENV := build/bench-venv
TUTORIALS := $(sort $(basename $(notdir $(wildcard apps/tutorials/*.c))))
PYTEST := JFIRE_LIBRARY="$(CURDIR)/$(BUILD)/libjfire.so" $(VENV)/bin/pytest
STAGE := $(CURDIR)/$(BUILD)/stage
JCONSOLE ?= $(VENV)/bin/jconsole
FILES := git ls-files -z --cached --others --exclude-standard
C_AND_CXX := '*.h' '*.c' '*.hpp' '*.cpp'

# clang-tidy needs a file's compile command, and cannot read one for nvcc.
TIDIED_cpu := $(FILES) '*.c' '*.cpp' ':!*/cuda/*' ':!*/gpu/*' ':!*/cuda.cpp'
TIDIED_cuda := $(FILES) '*/cuda/*.cpp' '*/cuda.cpp'

# A GPU's build also has the tests, since it is often made on another machine than the one that runs it.
library: configure
	cmake --build --preset $(PRESET) $(if $(filter cpu,$(BACKEND)),--target jfire af afcpu afopencl jfire_j jfire_mpi)

packages:
	@scripts/need g++:g++ cmake:cmake ninja-build:ninja xz-utils:xz libhwy-dev libgtest-dev libgmock-dev libopenblas-openmp-dev
	@scripts/need libsuitesparse-dev zlib1g-dev ocl-icd-opencl-dev libclblast-dev
	@scripts/need libopenmpi-dev:mpicc openmpi-bin:mpiexec gfortran:gfortran
	@scripts/need libhdf5-openmpi-dev:h5pcc libscalapack-openmpi-dev

configure: packages
	$(if $(filter hip,$(BACKEND)),@scripts/need hipcc:hipcc librocprim-dev)
	cmake --preset $(PRESET) $(if $(GPU_ARCH),-DJFIRE_$(if $(filter hip,$(BACKEND)),HIP,CUDA)_ARCH=$(GPU_ARCH))

demo: configure
	cmake --build --preset $(PRESET) --target $(TUTORIALS)
	@for name in $(TUTORIALS); do echo; $(BUILD)/apps/tutorials/$$name; done

demo-mpi: configure
	cmake --build --preset $(PRESET) --target diffusion
	@scripts/on-ranks "$(RANKS)" $(BUILD)/apps/tutorials/mpi/diffusion

test: configure $(VENV)/installed
	@scripts/need pkgconf:pkg-config catch2 python3-torch pocl-opencl-icd
	cmake --build --preset $(PRESET)
	ctest --preset $(PRESET)
	$(PYTEST)
	JFIRE_LIBRARY="$(CURDIR)/$(BUILD)/libjfire.so" /usr/bin/python3 tests/torch/test_torch.py
	$(MAKE) stage
	AF_PATH="$(STAGE)" $(PYTEST) tests/clients
	$(PYTEST) tests/mpi
ifeq ($(BACKEND),cpu)
	ctest --preset portable
	ctest --preset avx2
	ctest --preset baseline
	JFIRE_KERNELS=portable $(PYTEST)
	ctest --preset serial
	JFIRE_BACKEND=serial $(PYTEST)
	$(MAKE) test-opencl
endif

# PoCL compiles thousands of kernels on one thread, so the two suites run side by side.
test-opencl: export OMP_WAIT_POLICY := passive
test-opencl: configure $(VENV)/installed
	@scripts/need pocl-opencl-icd
	cmake --build --preset $(PRESET)
	ctest --preset opencl & JFIRE_BACKEND=opencl AF_JIT_KERNEL_CACHE_DIRECTORY= $(PYTEST); wait $$!

bundle: configure
	cmake --build --preset $(PRESET)
	scripts/bundle $(BUILD) build/bundle-$(BACKEND).tar.gz

install: library
	cmake --install $(BUILD) --prefix "$(call expand_home,$(PREFIX))"

# An install for the J and Python clients.
stage: library
	rm -rf "$(STAGE)"
	cmake --install $(BUILD) --prefix "$(STAGE)" >/dev/null

# FILTER is a regular expression, so it goes through the environment, where neither make nor the shell reads it.
bench bench-clients: override export FILTER := $(value FILTER)
bench: configure $(BENCH_VENV)/installed
	@scripts/need python3-dev # torch.compile builds extension modules.
	$(if $(filter cuda,$(BACKEND)),$(BENCH_VENV)/bin/pip install --quiet --requirement perf/requirements-cuda.txt)
	cmake --build --preset $(PRESET) --target jfire jfire_perf
	$(BENCH_VENV)/bin/python -m perf.bench --device $(BACKEND) --build $(BUILD) $${FILTER:+"--filter=$$FILTER"} \
	  $(if $(ARRAYFIRE),--arrayfire "$(call expand_home,$(ARRAYFIRE))") $(BENCH_FLAGS)

bench-clients: stage $(VENV)/installed
	$(JCONSOLE) -js "load '$(STAGE)/share/jfire/j/jfire.ijs'" "load 'perf/clients/j_addon.ijs'" "exit 0" </dev/null
	AF_PATH="$(STAGE)" $(VENV)/bin/python -m perf.clients.python_package

bench-opencl: configure
	@scripts/need pocl-opencl-icd
	cmake --build --preset $(PRESET) --target opencl_bench
	$(BUILD)/perf/opencl_bench

bench-mpi: configure $(BENCH_VENV)/installed
	cmake --build --preset $(PRESET) --target jfire_mpi_stencil
	$(BENCH_VENV)/bin/python -m perf.mpi_stencil $(BUILD)/perf/jfire_mpi_stencil

lint: configure $(VENV)/installed
	@scripts/need git:git clang-format:clang-format clang-tidy:clang-tidy libomp-dev catch2 shellcheck:shellcheck
	$(FILES) $(C_AND_CXX) | xargs -0 clang-format --dry-run --Werror
	$(FILES) $(C_AND_CXX) | xargs -0 $(VENV)/bin/python scripts/check_layers.py
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(FILES) '*.py' ':!tests' | xargs -0 $(VENV)/bin/mypy
	$(FILES) .ci/run scripts tests/install/check tests/install/subproject/check ':!*.py' | xargs -0 shellcheck --exclude=SC1091
	$(TIDIED_$(BACKEND)) | xargs -0 -n 1 -P "$$(nproc)" clang-tidy -p $(BUILD) --quiet

format: $(VENV)/installed
	@scripts/need git:git clang-format:clang-format
	$(FILES) $(C_AND_CXX) | xargs -0 clang-format -i
	$(VENV)/bin/ruff check --select I --fix
	$(VENV)/bin/ruff format

$(VENV)/installed: requirements-dev.txt
$(BENCH_VENV)/installed: perf/requirements.txt
$(VENV)/installed $(BENCH_VENV)/installed:
	@scripts/need python3-venv
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $^
	@touch $@

# Some shells leave the tilde in PREFIX=~/dir as it is.
expand_home = $(if $(filter ~/%,$(firstword $1)),$(HOME)$(patsubst ~%,%,$1),$1)
