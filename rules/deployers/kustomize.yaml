# The fields of a chart that kustomize inflates. One that is in neither list makes the chart not read.
# Upstream: api/types/helmchartargs.go in kubernetes-sigs/kustomize.
helmCharts:
  followed: [name, version, repo, releaseName, nameTemplate, namespace, valuesFile, valuesInline, valuesMerge,
    additionalValuesFiles, includeCRDs, kubeVersion, apiVersions, chartHome]
  harmless: [apiVersion, kind, metadata, skipTests, debug, devel, configHome]
  shapes:
    list: [additionalValuesFiles, apiVersions]
