guard: true
environment: prod
