name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  embedded:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade tests build the last release.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: bash .ci/run

  server:
    name: The same tests on a ClickHouse 24.8 server
    runs-on: ubuntu-latest
    timeout-minutes: 30
    services:
      clickhouse:
        image: clickhouse/clickhouse-server:24.8
        env:
          CLICKHOUSE_PASSWORD: testing
        ports:
          - 8123:8123
        options: >-
          --health-cmd "wget --quiet --spider http://127.0.0.1:8123/ping"
          --health-interval 2s --health-retries 30
    env:
      OONIPIPE_SKIP_NOTHING: 1
      CLICKHOUSE_URL: http://default:testing@127.0.0.1:8123
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade tests build the last release.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci && npm test && npm run test:slow && npm run test:install
