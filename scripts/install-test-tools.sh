#!/usr/bin/env bash
# Tries to install the two programs that some tests need: Chromium, and rclone as an S3 server.
# It never fails: test/support/tools.ts names the tests that are skipped for want of one.
cd "$(dirname "$0")/.." || exit

has() { command -v "$1" >/dev/null 2>&1; }

if ! has chromium && ! has google-chrome && [ -z "${CHROMIUM:-}" ] && has apt-get; then
  sudo=$([ "$(id -u)" = 0 ] || echo sudo -n)
  $sudo apt-get update -qq &&
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-liberation >/dev/null
fi

serves_s3() { "$1" serve s3 --help 2>/dev/null | grep -- --auth-key >/dev/null; }

if ! serves_s3 .tools/bin/rclone && ! serves_s3 rclone; then
  for installer in micromamba mamba conda; do
    has "$installer" || continue
    rm -rf .tools
    "$installer" create --yes --quiet --prefix "$PWD/.tools" --override-channels --channel conda-forge 'rclone>=1.65' && break
  done
fi
exit 0
