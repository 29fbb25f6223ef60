# The fields of the `spec` of an Application or an ApplicationSet, and of a source. One in neither list is not read.
# Upstream: pkg/apis/application/v1alpha1/types.go and util/helm/cmd.go in argoproj/argo-cd.
Application:
  followed: [source, sources, sourceHydrator, destination, syncPolicy]
  harmless: [project, ignoreDifferences, info, revisionHistoryLimit]
  shapes:
    mapping: [source, sourceHydrator.drySource, destination, syncPolicy.managedNamespaceMetadata.labels]
    list: [syncPolicy.syncOptions]
    list of mappings: [sources]
ApplicationSet:
  followed: [generators, template, templatePatch, goTemplate]
  harmless: [goTemplateOptions, syncPolicy, strategy, preservedFields, ignoreApplicationDifferences,
    applyNestedSelectors]
source:
  followed: [repoURL, path, chart, targetRevision, ref, plugin, directory.recurse, directory.include, directory.exclude,
    directory.jsonnet, directory.disableExtensionFilter,
    helm.valueFiles, helm.ignoreMissingValueFiles, helm.values, helm.valuesObject, helm.parameters,
    helm.fileParameters, helm.releaseName, helm.namespace, helm.kubeVersion, helm.apiVersions, helm.skipCrds,
    kustomize.patches, kustomize.namePrefix, kustomize.nameSuffix, kustomize.namespace, kustomize.replicas,
    kustomize.images, kustomize.commonLabels, kustomize.labelWithoutSelector, kustomize.labelIncludeTemplates,
    kustomize.components, kustomize.ignoreMissingComponents]
  harmless: [name, helm.version, helm.passCredentials, helm.skipTests, helm.skipSchemaValidation, kustomize.version,
    kustomize.commonAnnotations, kustomize.commonAnnotationsEnvsubst, kustomize.forceCommonLabels,
    kustomize.forceCommonAnnotations]
  shapes:
    mapping: [directory.jsonnet]
    list: [helm.valueFiles, helm.apiVersions, kustomize.components]
    list of mappings: [helm.parameters, helm.fileParameters]
