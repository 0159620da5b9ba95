name: Verify Cycles
description: A pull request gate. Checks are markdown, a model selects them, and exit codes and people decide.
branding: { icon: check-circle, color: green }

inputs:
  mode:
    description: "`plan` selects and starts, `merge` merges the head into the target, `run` runs one cycle, `report` reads the results, and `sweep` finds what is out of date. In your own workflow, `select` says which jobs may be left out."
    required: true
  token:
    description: The GitHub token. For `plan`, `report` and `sweep`, an App token of your own makes the check unforgeable.
    default: ${{ github.token }}
  openai-api-key:
    description: For `plan`, and for `select` without the gate. The key of any OpenAI-compatible endpoint. Without one, whatever is undecided runs.
  openai-base-url:
    description: For `plan`. That endpoint's address, if it is not OpenAI's.
  model:
    description: For `plan`. The model's name.
  model-timeout:
    description: For `plan`. Seconds for the whole selection.
  cycle:
    description: For `run`. The id of the cycle.
  rules:
    description: For `run`. The trusted commit that holds the cycle, from the output of `plan`.
  head:
    description: For `merge`. The commit that is checked out, from the output of `plan`.
  base:
    description: For `merge` and `run`. The target's commit, from the cycle's entry in the matrix.
  plan-result:
    description: For `report`. The result of the `plan` job.

outputs:
  verdict:
    description: APPROVED, NEEDS_CHECK, PENDING or BLOCK:<id>:<reason>.
  column:
    description: todo, doing, check or done.
  selected:
    description: The ids of the selected cycles, as a JSON array.
  skipped:
    description: From `select`. The ids of the cycles whose jobs may be left out, as a JSON array.
  feedback:
    description: The standing rejection and the failures, written for an agent. Empty if there are none.
  cycles:
    description: From `plan`. The matrix of cycles to run, as a JSON array of key, id, minutes and, for a pull request, base.
  head:
    description: From `plan`. The commit to run them on.
  rules:
    description: From `plan`. The trusted commit that holds them.
  show:
    description: From `run`. The path of the page that holds the files of `Show:`, for a later step to upload.
  before:
    description: From `run`. How the commands ended without the change, for `Fails-before:`. It is failed, passed, unknown or empty.

runs:
  using: node24
  main: dist/action/main.js
