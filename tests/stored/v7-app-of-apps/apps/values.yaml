enforce: false
owner: ""
