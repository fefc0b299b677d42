#!/usr/bin/env bash
# Installs the package as a user would, from its tarball and from a git URL, and uses each installation.
# Usage: check-install.sh [TARBALL]. Given a tarball, it checks only that, since the git URL builds the package again.
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT
unset CLICKHOUSE_URL CONFIG_FILE

check_command() {
  npx oonipipe demo >demo.txt
  grep -q news.example demo.txt
  npx oonipipe run oonipipe-demo/demo/archive --cc XB --to 2026-03-04 >run.txt
  grep -Eq '[1-9][0-9,]* ingested' run.txt

  # This loads the AWS SDK, which then refuses the empty region before it calls anything.
  AWS_REGION= npx oonipipe backfill --from 2026-03-01 --to 2026-03-02 2>backfill.txt || true
  grep -q Region backfill.txt

  node_modules/.bin/oonipipe serve --data oonipipe-demo --port 0 >serve.txt 2>&1 &
  server=$!
  for _ in $(seq 120); do grep -q 'http://' serve.txt && break || sleep 0.5; done
  node --input-type=module - "$(grep -om1 'http://[^ /]*' serve.txt)" <<'JS'
import assert from 'node:assert';
const get = async (path) => {
  const response = await fetch(new URL(path, process.argv[2]));
  assert.equal(response.status, 200, path);
  return response.text();
};
assert.match(await get('/api/v1/events'), /news\.example/);
for (const [, asset] of (await get('/')).matchAll(/"(\/assets\/[^"]+)"/g)) await get(asset);
JS
  kill "$server"
  wait "$server" || true
  server=
}

check_construct() {
  cat >app.mts <<'TS'
import { App, Stack } from 'aws-cdk-lib/core';
import { loadConfig, OoniPipe } from 'oonipipe';

const app = new App({ outdir: 'cdk.out' });
const config = loadConfig({}, { aws: { stack_name: 'mine' } });
const url: string = new OoniPipe(new Stack(app, 'Mine'), 'Pipeline', { config }).dashboardUrl;
// @ts-expect-error The types must be real, and not `any`.
void (() => loadConfig({}, { aws: { stack_name: 1 } }));
app.synth();
export { url };
TS
  "$source/node_modules/.bin/tsc" app.mts --strict --skipLibCheck --module nodenext --target es2022 \
    --typeRoots "$source/node_modules/@types" --types node
  CDK_VALIDATION=false node app.mjs
  grep -q mine-backfill cdk.out/Mine.template.json
}

install() {
  mkdir "$work/$1"
  cd "$work/$1"
  npm init --yes >/dev/null
  npm install --prefer-offline --no-audit --no-fund --loglevel=error "${@:2}"
}

cd "$source"
install from-tarball "${1:-$work/$(npm pack --silent --pack-destination "$work" | tail -n 1)}" --engine-strict
# Newer releases of the AWS SDK may need a newer Node, so the bundles hold their own.
test ! -d node_modules/@aws-sdk
check_command
check_construct
echo "The tarball works."
[ $# -eq 0 ] || exit 0

install from-git "git+file://$source"
test ! -d node_modules/@aws-sdk
# It is the same package, so it is enough that npm built every part of it and that the command runs.
for part in cdk/index.d.ts web/app.js lambda/api/index.mjs; do test -f "node_modules/oonipipe/dist/$part"; done
npx oonipipe run "$work/from-tarball/oonipipe-demo/demo/archive" --cc XB --to 2026-03-04 >run.txt
grep -Eq '[1-9][0-9,]* ingested' run.txt
echo "The git URL works."
