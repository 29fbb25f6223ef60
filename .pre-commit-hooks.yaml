- id: vaplint
  name: vaplint
  description: Finds Kubernetes admission deadlocks before a restart does
  entry: vaplint check
  language: python
  # The verdict is about the whole repository: a deleted CRD can change it as much as a staged binding.
  pass_filenames: false
  always_run: true
  # pre-commit would hide the output of a run that passes, and with it all that was not read.
  verbose: true
- id: vaplint-conda
  name: vaplint
  description: The same, with its own kustomize, helm and helmfile from conda-forge
  entry: vaplint check
  language: conda
  pass_filenames: false
  always_run: true
  verbose: true
