import { readFileSync } from 'node:fs';
import { assetPath } from '../../functions/platform/assets.js';

const FOLDER = '/opt/oonipipe';
const FILES = ['boot.sh', 'configure.sh', 'config.xml', 'users.xml'];

/** A script that writes the files of `server/`, runs `boot.sh` with these variables, and tells CloudFormation how it ended. */
export function userData(
  variables: Readonly<Record<string, string>>,
  signal: { stack: string; resource: string },
): string {
  return [
    '#!/usr/bin/env bash',
    ...Object.entries(variables).map(([name, value]) => `export ${name}='${value}'`),
    `mkdir -p ${FOLDER}`,
    ...FILES.map(
      (name) => `cat >${FOLDER}/${name} <<'END_OF_FILE'\n${readFileSync(assetPath('server', name), 'utf8')}END_OF_FILE`,
    ),
    'dnf install --assumeyes aws-cfn-bootstrap',
    `bash ${FOLDER}/boot.sh`,
    'status=$?',
    `/opt/aws/bin/cfn-signal --exit-code "$status" --region "$AWS_DEFAULT_REGION" --stack '${signal.stack}' --resource '${signal.resource}'`,
    '# An instance that failed is replaced, which matters when no deployment is waiting for it.',
    '[ "$status" = 0 ] || shutdown --poweroff +30',
    '',
  ].join('\n');
}
