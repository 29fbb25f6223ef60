steps:
  - task: HelmDeploy@0
    inputs:
      command: upgrade
      overrideValues: validatingWebhookFailurePolicy=Fail
