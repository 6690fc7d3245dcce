# Targets that run the build.
BUSTED_ARGUMENTS = "$$(command -v busted)" --ignore-lua $(SPECS)
RUNNER := $(BUILD)/runner
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

# Tells the specs which build they test.
export ORRERY_BUILD := $(abspath $(BUILD))

.PHONY: demo test test-slow test-hardening test-sanitized coverage bench reference

demo: ready
	$(PROGRAM) run models/shaken_building.lua -o $(BUILD)/demo.csv -o $(BUILD)/demo.html --plot storey1.s

test: ready
	$(LUA) $(BUSTED_ARGUMENTS)

# What needs other programs or much time: a browser, a terminal, MPI, installing, signals and limits.
test-slow: ready
	$(LUA) $(BUSTED_ARGUMENTS) --run=slow

$(RUNNER): $(call objects,spec/hardening/runner.c)
	@$(LINK) $^ $(LUA_LIBS) -o $@

# The specs again, with failed allocations, misuse, properties and fuzzing.
test-hardening: all $(RUNNER)
	$(RUNNER) $(BUSTED_ARGUMENTS) --run=hardening

test-sanitized: ready
	$(MAKE) --no-print-directory -s BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' test-hardening

# The counters are atomic because the C host's check runs two threads, and a lost count turns others negative.
coverage: ready
	$(MAKE) --no-print-directory -s BUILD=$(BUILD)/coverage CFLAGS='-O1 --coverage -fprofile-update=atomic' all
	find $(BUILD)/coverage -name '*.gcda' -delete
	ORRERY_BUILD=$(abspath $(BUILD))/coverage $(LUA) $(BUSTED_ARGUMENTS) --run=coverage --exclude-tags=threads
	gcovr --filter runtime/ --fail-under-line 90 --print-summary $(BUILD)/coverage/obj

bench: ready
	$(PROGRAM) run spec/bench/run.lua -q

# Rewrites docs/components.md and types/orrery.lua from the components' definitions.
reference: all
	$(PROGRAM) run tools/reference.lua -q
