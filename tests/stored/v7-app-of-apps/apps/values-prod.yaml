enforce: true
