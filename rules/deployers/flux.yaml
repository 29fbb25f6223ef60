# The fields below `spec`. One that is in neither list makes its source not read.
Kustomization:
  followed: [path, sourceRef, patches, patchesStrategicMerge, patchesJson6902, images, namePrefix, nameSuffix, components,
    ignoreMissingComponents, targetNamespace, commonMetadata, postBuild.substitute, postBuild.substituteFrom, kubeConfig]
  harmless: [interval, retryInterval, timeout, prune, deletionPolicy, suspend, force, wait, dependsOn, healthChecks,
    healthCheckExprs, serviceAccountName, decryption, validation]
HelmRelease:
  followed: [chart.spec.chart, chart.spec.version, chart.spec.sourceRef, chart.spec.valuesFile, chart.spec.valuesFiles,
    chart.spec.ignoreMissingValuesFiles, chartRef, releaseName, targetNamespace, values, valuesFrom, kubeConfig,
    postRenderers.kustomize, commonMetadata, install]
  harmless: [chart.metadata, chart.spec.interval, chart.spec.reconcileStrategy, chart.spec.verify, interval, timeout,
    suspend, dependsOn, maxHistory, serviceAccountName, storageNamespace, persistentClient, driftDetection, upgrade, test,
    rollback, uninstall, waitStrategy, healthCheckExprs]
