# The environment of the pre-commit hook vaplint-conda.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - helmfile
  - kubernetes-helm
  - kustomize
  - pip: ["."]
