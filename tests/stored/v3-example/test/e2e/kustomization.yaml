resources: [../../deploy]
