# What the system must supply. Plain `make` names what is missing; targets that need `ready` install it first.
DEPS ?= yes
PACKAGES = CC='$(CC)' FLAGS='$(SOURCE_FLAGS)' LUA='$(LUA)' LUAC='$(LUAC)' sh make/packages.sh

.PHONY: ready

$(BUILD)/obj/packages-found:
	@$(PACKAGES)
	@mkdir -p $(@D) && touch $@

# A second make, because the flags of a package that was just installed have to be looked up again.
ready:
	@$(PACKAGES) $(if $(filter no,$(DEPS)),,--install) $(if $(filter-out demo bench,$(MAKECMDGOALS)),--test)
	@$(MAKE) --no-print-directory -s all
