#!/usr/bin/env bash
# Installs the two programs that the tests need, if they are missing: Chromium, and rclone as an S3 server.
set -euo pipefail
cd "$(dirname "$0")/.."

has() { command -v "$1" >/dev/null 2>&1; }

if ! has chromium && ! has google-chrome && [ -z "${CHROMIUM:-}" ]; then
  if ! has apt-get; then
    echo "Install Chromium or Chrome, and put it on PATH or name it in CHROMIUM." >&2
    exit 1
  fi
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-liberation >/dev/null
fi

# `rclone serve s3` came with 1.65, which is newer than Debian's package.
serves_s3() { "$1" serve s3 --help 2>/dev/null | grep -- --auth-key >/dev/null; }

if ! serves_s3 .tools/bin/rclone && ! serves_s3 rclone; then
  for installer in micromamba mamba conda none; do has "$installer" && break; done
  if [ "$installer" = none ]; then
    echo "Install rclone 1.65 or later (https://rclone.org/install/), or micromamba, with which this script fetches it." >&2
    exit 1
  fi
  rm -rf .tools
  "$installer" create --yes --quiet --prefix "$PWD/.tools" --override-channels --channel conda-forge 'rclone>=1.65'
fi
