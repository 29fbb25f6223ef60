# Plugins of kustomize that look for the files in their config below a folder of the kustomization's, by API group and kind.
# Upstream: ReadSourceCRFile in ztp/policygenerator/utils/filesHandler.go of openshift-kni/cnf-features-deploy.
ran.openshift.io: {PolicyGenTemplate: source-crs}
