unused: true
