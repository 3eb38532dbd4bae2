name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian 12 has the versions of Coq and its libraries that the proofs need.
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install --yes python3-venv
      - run: bash .ci/run
