# Builds the C libraries, and shade.c against each. `make run` runs both.
PROFILE ?= release
ROOT := ../..
CARGO_TARGET_DIR ?= $(ROOT)/target
OUT := $(abspath $(CARGO_TARGET_DIR))/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
CFLAGS += -std=c99 -Wall -Wextra -Werror -pedantic -g -I$(ROOT)/include

.PHONY: all libraries run
all: $(OUT)/shade-static $(OUT)/shade-shared

libraries:
	cargo rustc --manifest-path $(ROOT)/Cargo.toml --lib --profile $(PROFILE) \
	    --no-default-features --features capi --crate-type staticlib,cdylib

$(OUT)/shade-static: shade.c libraries
	$(CC) $(CFLAGS) $< $(OUT)/libesslc.a -lm -lpthread -ldl -o $@

$(OUT)/shade-shared: shade.c libraries
	$(CC) $(CFLAGS) $< -L$(OUT) -lesslc -Wl,-rpath,$(OUT) -o $@

# For example: make run RUNNER="valgrind --error-exitcode=1"
run: all
	$(RUNNER) $(OUT)/shade-static
	$(RUNNER) $(OUT)/shade-shared
