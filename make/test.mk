# Targets that run the build.
BUSTED ?= $(LUA) "$$(command -v busted)" --ignore-lua

# Tells the specs which build they test.
export ORRERY_BUILD := $(abspath $(BUILD))

.PHONY: demo test test-slow bench reference

demo: ready
	$(PROGRAM) run models/shaken_building.lua -o $(BUILD)/demo.csv -o $(BUILD)/demo.html --plot storey1.s

test: ready
	$(BUSTED)

test-slow: ready
	$(BUSTED) --run=slow

bench: ready
	$(PROGRAM) run spec/bench/run.lua -q

# Rewrites docs/components.md and types/orrery.lua from the components' definitions.
reference: all
	$(PROGRAM) run tools/reference.lua -q
