- name: Merge the head into the target # the gate knows this step by its name
  if: matrix.cycle.base
  uses: {{action}}
  with:
    mode: merge
    head: ${{ {{from}}.head }}
    base: ${{ matrix.cycle.base }}
