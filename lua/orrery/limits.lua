-- Sizes past which orrery refuses, rather than run out of memory or time. docs/limits.md lists them.
return {
  -- Models
  assembly_depth = 100,

  -- Expressions and arrays

  -- Runs

  -- Point sets

  -- Records, decks and analyses

  -- Sweeps
}
