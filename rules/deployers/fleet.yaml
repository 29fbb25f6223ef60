# The fields of a fleet.yaml, and those below a GitRepo's `spec`. One that is in neither list makes its source not read.
# Upstream: pkg/apis/fleet.cattle.io/v1alpha1 and internal/cmd/controller/options/calculate.go in rancher/fleet.
options:  # at the top of a fleet.yaml, and in each of its customizations
  followed: [defaultNamespace, namespace, kustomize.dir, yaml.overlays, helm.chart, helm.repo, helm.version,
    helm.releaseName, helm.values, helm.valuesFiles, helm.valuesFrom, helm.templateValues, helm.disablePreProcess,
    targetCustomizations, targetCustomizationMode, targets, overrideTargets, name, clusterName, clusterSelector,
    clusterGroup, clusterGroupSelector, doNotDeploy, namespaceLabels, createNamespace]
  harmless: [labels, annotations, metadata, paused, rolloutStrategy, dependsOn, imageScans, serviceAccount,
    forceSyncGeneration, diff, keepResources, deleteNamespace, ignore, correctDrift,
    namespaceAnnotations, deleteCRDResources, downstreamResources, helm.timeoutSeconds, helm.force,
    helm.takeOwnership, helm.maxHistory, helm.waitForJobs, helm.atomic, helm.disableDNS, helm.skipSchemaValidation,
    helm.disableDependencyUpdate]
  shapes:
    mapping: [namespaceLabels, helm.templateValues]
    list: [yaml.overlays, helm.valuesFiles]
    list of mappings: [targets, targetCustomizations, overrideTargets, helm.valuesFrom]
GitRepo:
  followed: [repo, paths, bundles, targets, targetNamespace]
  harmless: [branch, revision, clientSecretName, helmSecretName, helmSecretNameForPaths, helmRepoURLRegex, caBundle,
    insecureSkipTLSVerify, paused, serviceAccount, pollingInterval, forceSyncGeneration, imageScanInterval,
    imageScanCommit, keepResources, deleteNamespace, correctDrift, disablePolling, ociRegistrySecret, webhookSecret]
  shapes:
    list: [paths]
    list of mappings: [bundles, targets]
