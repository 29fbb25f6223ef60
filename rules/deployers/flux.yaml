# The fields below `spec`. One that is in neither list makes its source not read.
# Upstream: api/v1/kustomization_types.go in fluxcd/kustomize-controller, and api/v2/helmrelease_types.go in
# fluxcd/helm-controller.
Kustomization:
  followed: [path, sourceRef, patches, patchesStrategicMerge, patchesJson6902, images, namePrefix, nameSuffix, components,
    ignoreMissingComponents, targetNamespace, commonMetadata, kubeConfig, postBuild.substitute, postBuild.substituteFrom,
    postBuild.substituteStrategy]
  harmless: [interval, retryInterval, timeout, prune, deletionPolicy, suspend, force, wait, dependsOn, healthChecks,
    healthCheckExprs, serviceAccountName, decryption, validation, driftIgnoreRules, ignore, buildMetadata]
  shapes:
    mapping: [sourceRef, commonMetadata.labels, postBuild.substitute]
    list: [components]
    list of mappings: [postBuild.substituteFrom]
HelmRelease:
  followed: [chart.spec.chart, chart.spec.version, chart.spec.sourceRef, chart.spec.valuesFile, chart.spec.valuesFiles,
    chart.spec.ignoreMissingValuesFiles, chartRef, releaseName, targetNamespace, values, kubeConfig,
    valuesFrom.kind, valuesFrom.name, valuesFrom.valuesKey, valuesFrom.targetPath, valuesFrom.optional, valuesFrom.literal,
    postRenderers.kustomize, postRenderStrategy, commonMetadata, install.crds, install.skipCRDs, install.createNamespace]
  harmless: [chart.metadata, chart.spec.interval, chart.spec.reconcileStrategy, chart.spec.verify, interval, timeout,
    suspend, dependsOn, maxHistory, serviceAccountName, storageNamespace, persistentClient, driftDetection, upgrade, test,
    rollback, uninstall, waitStrategy, healthCheckExprs, install.timeout, install.strategy, install.remediation,
    install.replace, install.disableWait, install.disableWaitForJobs, install.serverSideApply,
    install.disableOpenAPIValidation, install.disableSchemaValidation, install.disableTakeOwnership]
  shapes:
    mapping: [chartRef, chart.spec.sourceRef, commonMetadata.labels, postRenderers.kustomize]
    list: [chart.spec.valuesFiles]
    list of mappings: [valuesFrom, postRenderers]
