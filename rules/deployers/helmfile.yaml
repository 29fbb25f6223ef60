# The fields of a release. One that is in neither list makes the release not read.
# Upstream: ReleaseSpec in pkg/state/state.go in helmfile/helmfile.
release:
  followed: [name, namespace, chart, directory, version, installed, installedTemplate, condition, values,
    valuesTemplate, valuesPathPrefix, secrets, set, setString, setTemplate, inherit, labels, missingFileHandler,
    apiVersions, kubeVersion, jsonPatches, strategicMergePatches]
  harmless: [verify, verifyTemplate, keyring, enableDNS, devel, wait, waitTemplate, waitRetries, waitForJobs, timeout,
    recreatePods, force, updateStrategy, atomic, cleanupOnFail, forceConflicts, historyMax, createNamespace,
    disableOpenAPIValidation, disableValidation, disableValidationOnInstall, missingFileHandlerConfig, needs,
    unitTests, description, kubeContext, insecureSkipTLSVerify, plainHttp, adopt, skipDeps, skipRefresh,
    skipSchemaValidation, cascade, suppressOutputLineRegex, suppressDiff, deleteWait, deleteTimeout,
    syncReleaseLabels, takeOwnership, trackMode, trackTimeout, trackLogs]
# Patterns for the names of chart values that a template leaves unknown.
unknownValues:
  # Lists of rules. Unknown further items only add requests to those that the known items match.
  followed: ["*WebhookCustomRules"]
  # These do not change which requests a gate denies, so the chart's default stands in for them.
  harmless: ["*TimeoutSeconds", affinity, nodeSelector, topologySpreadConstraints]
