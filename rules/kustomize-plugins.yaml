# What is known of plugins of kustomize that are not followed, by API group and kind.
# `folder`: where the plugin looks for the files in its config, below the kustomization's own folder.
# `removal`: the field and value with which the config removes a file's objects. The innermost such field counts.
ran.openshift.io:
  # Upstream: utils/filesHandler.go and policyGen/policyHelper.go in ztp/policygenerator of openshift-kni/cnf-features-deploy.
  PolicyGenTemplate:
    folder: source-crs
    removal: {field: complianceType, value: mustnothave}
