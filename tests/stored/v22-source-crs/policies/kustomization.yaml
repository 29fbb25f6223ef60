generators: [common.yaml]
