# Installing and packing. The program and the library find the rest relative to themselves, so a tree can be moved.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LUADIR ?= $(PREFIX)/share/lua/5.4
MODULEDIR ?= $(PREFIX)/lib/lua/5.4

ARCHIVE := orrery-$(VERSION)
PACKED := .busted .ci .clang-format .clang-tidy .gitignore .luacheckrc .luarc.json Makefile README.md \
	orrery-scm-1.rockspec docs examples lua make models runtime spec tools types

.PHONY: install install-rock uninstall dist

# The program and the Lua module, which is all that a rock holds.
install-rock: $(LUA_FILES) $(BYTECODE) $(MODULE) $(EDITOR_MODULE) $(PROGRAM)
	install -d '$(DESTDIR)$(BINDIR)' '$(DESTDIR)$(LUADIR)' '$(DESTDIR)$(MODULEDIR)/orrery'
	install $(PROGRAM) '$(DESTDIR)$(BINDIR)'
	install $(MODULE) $(EDITOR_MODULE) '$(DESTDIR)$(MODULEDIR)/orrery'
	rm -rf '$(DESTDIR)$(LUADIR)/orrery'
	cp -R $(BUILD)/share/lua/5.4/orrery '$(DESTDIR)$(LUADIR)'
	chmod -R a+rX '$(DESTDIR)$(LUADIR)/orrery'

install: install-rock $(LIBRARY)
	cd '$(DESTDIR)$(PREFIX)' && install -d include lib/pkgconfig share/man/man1 share/orrery
	install -m 644 runtime/include/orrery.h '$(DESTDIR)$(PREFIX)/include'
	install $(LIBRARY) '$(DESTDIR)$(PREFIX)/lib'
	ln -sf $(SONAME) '$(DESTDIR)$(PREFIX)/lib/liborrery.so'
	sed 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(VERSION)|' make/orrery.pc.in >'$(DESTDIR)$(PREFIX)/lib/pkgconfig/orrery.pc'
	sed 's|@VERSION@|$(VERSION)|' docs/orrery.1 >'$(DESTDIR)$(PREFIX)/share/man/man1/orrery.1'
	cp -R examples models types '$(DESTDIR)$(PREFIX)/share/orrery'
	chmod -R a+rX '$(DESTDIR)$(PREFIX)/share/orrery'

uninstall:
	rm -rf '$(DESTDIR)$(BINDIR)/orrery' '$(DESTDIR)$(LUADIR)/orrery' '$(DESTDIR)$(MODULEDIR)/orrery' \
		$(foreach path,include/orrery.h lib/liborrery.so lib/$(SONAME) lib/pkgconfig/orrery.pc share/man/man1/orrery.1 \
		share/orrery,'$(DESTDIR)$(PREFIX)/$(path)')

dist:
	tar --create --gzip --file $(ARCHIVE).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		--transform 's|^|$(ARCHIVE)/|' $(PACKED)
