jobs:
  up:
    strategy:
      matrix:
        env: [dev]
    steps:
      - run: kubectl apply -f bootstrap/${{ matrix.env }}
