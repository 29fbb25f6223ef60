steps:
  - task: HelmDeploy@0
    inputs:
      command: upgrade
      chartName: kyverno/kyverno
