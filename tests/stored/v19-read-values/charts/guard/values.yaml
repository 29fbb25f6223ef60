guard: true
