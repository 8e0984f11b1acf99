# Builds the driver into OUT. `make test` and `make bench` run on it, or with DRIVER= on the system's libraries.
PROFILE ?= release
ROOT := ../..
CARGO_TARGET_DIR ?= $(ROOT)/target
CARGO_FLAGS ?= --package esslc-gles
BUILT := $(abspath $(CARGO_TARGET_DIR))/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
OUT ?= $(BUILT)/gles
DRIVER ?= $(abspath $(OUT))
CFLAGS += -std=gnu11 -O1 -Wall -Wextra -Werror

.PHONY: all test bench

# One library under four names: the loader maps it once, so EGL and GL share their state.
all:
	cargo build --manifest-path $(ROOT)/Cargo.toml --profile $(PROFILE) --lib $(CARGO_FLAGS)
	mkdir -p "$(OUT)"
	install -m 755 "$(BUILT)/libgles.so" "$(OUT)/libEGL.so.1"
	for name in libEGL.so libGLESv2.so libGLESv2.so.2; do ln -sf libEGL.so.1 "$(OUT)/$$name"; done

$(BUILT)/gles-test: $(wildcard tests/*)
	mkdir -p $(BUILT)
	$(CC) $(CFLAGS) $(filter %.c,$^) -lEGL -lGLESv2 -lpthread -o $@

$(BUILT)/gles-bench: bench.c
	mkdir -p $(BUILT)
	$(CC) $(CFLAGS) $< -lEGL -lGLESv2 -lm -o $@

test bench: %: $(if $(DRIVER),all) $(BUILT)/gles-%
	LD_LIBRARY_PATH="$(DRIVER)" $(RUNNER) $(BUILT)/gles-$@
