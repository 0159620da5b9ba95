// What cycles and globs are made of. The fuzz tests mix these, and the readers' benchmark repeats them.
export const GLOB_PIECES = [
  "a-./*?[]{}(),|!\\ ^$é".split(""),
  ["**", "**/", "@(", "+(", "*(", "!(", "?(", "[a-c]", "{a,b}", "{1..3}", "..", "😀"],
].flat();

export const CYCLE_PIECES = [
  "aA \t\n:#*_`'\"-|>\\,.{[(!<\0\u2028\u00a0\ufffd".split(""),
  ["\n\n", "    ", "- ", "1. ", "- [ ] ", "# ", "// ", "---\n", "```", "~~~", "<!--", "-->", "&& ", "${{", "src/**"],
  ["\nRun:", "\nWhen:", "\nPaths:", "\nCheck:", "\nTimeout:", "\nApprovers:", "\nEvery:", "\nRuns:", "\nEnv:"],
].flat();
