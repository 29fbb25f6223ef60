# The places where a pipeline or a playbook gives values to variables, other than in a line `NAME: value`.
# `keys` lead there from any mapping. With `is_local`, the values hold only inside that mapping.
# With `variable`, the place is the list of a loop. Otherwise it has names, each with a value, a list or a declaration.
# With `context`, a command spells a name as `${{ CONTEXT.NAME }}`.
# With `only_declared`, a plain value does not count, since it is one that the file passes to another.
# `passed_by` has the keys with which it does so. The file may be named by its folder, if its name is in `in_folder`.
- {name: The matrix of a job in GitHub Actions, keys: [strategy, matrix], context: matrix, is_local: true}
- {name: "The matrix of a job in GitLab CI, whose script may stand in another", keys: [parallel, matrix]}
- name: Inputs in GitHub Actions and GitLab CI
  keys: [inputs]
  context: inputs
  only_declared: true
  passed_by: [{file: uses, values: with, in_folder: [action.yml, action.yaml]}, {file: local, values: inputs}]
- name: Parameters in Azure Pipelines
  keys: [parameters]
  context: parameters
  only_declared: true
  passed_by: [{file: template, values: parameters}]
- {name: Variables in Azure Pipelines and GitLab CI, keys: [variables]}
- {name: Variables in Ansible and Task, keys: [vars]}
- {name: The environment of a step, keys: [env]}
- {name: A loop in Ansible, keys: [loop], variable: item, is_local: true}
- {name: The older form of that loop, keys: [with_items], variable: item, is_local: true}
- {name: A loop over files in Ansible, keys: [with_fileglob], variable: item, is_local: true}
- {name: A loop in Task, keys: [for], variable: ITEM, is_local: true}
