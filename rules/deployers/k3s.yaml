# The fields below `spec`. One that is in neither list makes its source not read.
# Upstream: pkg/apis/helm.cattle.io/v1/types.go and pkg/controllers/chart/chart.go in k3s-io/helm-controller.
HelmChart:
  followed: [chart, repo, version, targetNamespace, valuesContent, values, valuesSecrets, set, createNamespace]
  harmless: [repoCA, repoCAConfigMap, helmVersion, bootstrap, jobImage, backOffLimit, timeout,
    failurePolicy, authSecret, authPassCredentials, insecureSkipTLSVerify, plainHTTP, dockerRegistrySecret,
    podSecurityContext, securityContext, takeOwnership, forceConflicts, serverSide, driver]
  shapes:
    mapping: [set]
    list of mappings: [valuesSecrets]
HelmChartConfig:
  followed: [valuesContent, values, valuesSecrets]
  harmless: [failurePolicy, serverSide]
  shapes:
    list of mappings: [valuesSecrets]
