# The fields of a chart in the cluster config, or below a Chart's `spec`. One in neither list makes it not read.
# Upstream: pkg/apis/helm/v1beta1/chart_types.go in k0sproject/k0s.
chart:
  followed: [name, releaseName, chartname, chartName, version, namespace, values, repository]
  harmless: [timeout, order, forceUpgrade]
