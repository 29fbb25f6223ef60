guard: false
