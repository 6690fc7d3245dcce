-- Sizes past which orrery refuses, rather than run out of memory or time. docs/limits.md lists them.
return {
  -- Models
  assembly_depth = 100,

  -- Expressions and arrays
  expression_depth = 200,
  expression_terms = 20000,
  signal_chain = 5000,
  array_size = 10000000,

  -- Runs

  -- Point sets

  -- Records, decks and analyses

  -- Sweeps
  sweep_runs = 1000000,
}
