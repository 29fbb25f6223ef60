# The fields of a helmfile and of its parts. One that is in neither list is reported as not read.
# Upstream: pkg/state/state.go and pkg/state/environment.go in helmfile/helmfile.
state:
  followed: [values, environments, bases, helmDefaults, helmfiles, namespace, chart, repositories, commonLabels,
    releases, apiVersions, kubeVersion, hooks, templates, defaultInherit, missingFileHandler]
  harmless: [helmBinary, kustomizeBinary, kubeContext, context, llm, missingFileHandlerConfig, lockFilePath]
  shapes:
    mapping: [environments, templates, commonLabels]
    list: [values, bases, helmfiles, apiVersions, helmDefaults.args, helmDefaults.syncArgs]
    list of mappings: [releases, repositories]
environment:
  followed: [values, secrets, missingFileHandler, mergeStrategy]
  harmless: [kubeContext, missingFileHandlerConfig]
  shapes:
    list: [values]
nested:  # an entry of `helmfiles`
  followed: [path, selectors, values]
  harmless: [selectorsInherited]
  shapes:
    list: [values]
release:
  followed: [name, namespace, chart, directory, version, installed, installedTemplate, condition, conditionTemplate,
    values, valuesTemplate, valuesPathPrefix, secrets, set, setString, setTemplate, inherit, labels, missingFileHandler,
    apiVersions, kubeVersion, jsonPatches, strategicMergePatches, createNamespace]
  harmless: [verify, verifyTemplate, keyring, enableDNS, devel, wait, waitTemplate, waitRetries, waitForJobs, timeout,
    recreatePods, force, updateStrategy, atomic, cleanupOnFail, forceConflicts, historyMax,
    disableOpenAPIValidation, disableValidation, disableValidationOnInstall, missingFileHandlerConfig, needs,
    unitTests, description, kubeContext, insecureSkipTLSVerify, plainHttp, adopt, skipDeps, skipRefresh,
    skipSchemaValidation, cascade, suppressOutputLineRegex, suppressDiff, deleteWait, deleteTimeout,
    syncReleaseLabels, takeOwnership, trackMode, trackTimeout, trackLogs, trackFailedLogs, trackFailOnError, trackKinds,
    trackResources, skipKinds, kubedogQPS, kubedogBurst, helmStuckGrace, rollbackOnFailure, serverSide,
    disableAutoDetectedKubeVersionForDiff]
  shapes:  # values and settings of another shape count as unknown values
    list: [apiVersions, jsonPatches, strategicMergePatches]
# Patterns for chart values that a template leaves unknown. Each key of a value's path has a dot before it.
unknownValues:
  # Lists of rules. Unknown further items only add requests to those that the known items match.
  followed: ["*WebhookCustomRules"]
  # The chart's default stands in for these, and they are listed as not read. They size, place and name the pods.
  # An image's tag is taken to be of the version that the chart is for.
  harmless: ["*TimeoutSeconds", "*.affinity", "*.nodeSelector", "*.topologySpreadConstraints", "*.tolerations",
    .controllerManager.resources, .audit.resources, .audit.writeToRAMDisk, .auditChunkSize, .auditFromCache,
    .auditInterval, .constraintViolationsLimit, "*.image.repository", "*.image.tag", .image.release]
