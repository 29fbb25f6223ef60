resources: [guard.yaml]
