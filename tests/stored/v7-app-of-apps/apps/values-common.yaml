enforce: false
