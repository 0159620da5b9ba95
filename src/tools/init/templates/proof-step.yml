- name: The tests fail without the change # for `Fails-before:`; the gate knows this step by its name
  if: steps.cycle.outputs.before == 'failed'
  run: exit 0
