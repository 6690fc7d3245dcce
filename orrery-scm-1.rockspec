rockspec_format = "3.0"
package = "orrery"
version = "scm-1"
source = {
  -- `luarocks make` builds the folder that this file is in. For `luarocks build`, put your repository's URL here.
  url = "git+file:///path/to/orrery",
}
description = {
  summary = "A multibody simulator that is scripted in Lua and computes in C",
  detailed = "Its libraries and Lua modules come from the system, which LuaRocks cannot see; the build names any that are missing.",
}
supported_platforms = { "linux" }
dependencies = { "lua >= 5.4, < 5.5" }
build = {
  type = "make",
  build_pass = false,
  install_target = "install-rock",
  install_variables = { BINDIR = "$(BINDIR)", LUADIR = "$(LUADIR)", MODULEDIR = "$(LIBDIR)" },
  copy_directories = { "docs", "models", "types" },
}
