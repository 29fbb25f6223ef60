# The fields below `spec`. One that is in neither list makes its source not read.
HelmChart:
  followed: [chart, repo, version, targetNamespace, valuesContent, values, valuesSecrets, set]
  harmless: [createNamespace, repoCA, repoCAConfigMap, helmVersion, bootstrap, jobImage, backOffLimit, timeout,
    failurePolicy, authSecret, authPassCredentials, insecureSkipTLSVerify, plainHTTP, dockerRegistrySecret,
    podSecurityContext, securityContext, takeOwnership]
