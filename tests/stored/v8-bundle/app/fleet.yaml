targetCustomizations:
  - clusterName: prod
    helm:
      values:
        unused: false
