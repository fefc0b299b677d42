import { environmentName, loadConfig } from '../functions/platform/config.js';
import { type Section, sections } from '../functions/platform/config-schema.js';

const INTRODUCTION = `# Configuration

<!-- Written by \`npm run generate\` from functions/platform/config-schema.ts. -->

Settings come from the TOML file named by \`CONFIG_FILE\`, overlaid by the environment, overlaid by flags. A laptop
needs none. An unknown or malformed setting is refused by name. [oonipipe.example.toml](../oonipipe.example.toml) is a
start for a deployment, and the stack fills its functions' environment from the same file.

- In the environment a list is comma-separated or JSON.
- \`clickhouse.url\` and any \`slack_webhook_url\` may be \`secretsmanager:NAME\`, naming a plain-text secret. The stack
  insists on this for webhooks and for a URL with a password.
- \`AWS_ENDPOINT_URL_S3\` points the archive and backups at another S3 server. The AWS SDK's other variables apply too.
- [Alerts](alerts.md#set-up) has the keys of \`[[alerts.subscriptions]]\`.
- Pausing alerts is no setting. It lives in the database: see [Alerts](alerts.md).
`;

function sectionTable(section: Section): string {
  const defaults: Record<string, unknown> = loadConfig({})[section];
  const rows = Object.entries(sections[section].shape).map(([key, { description }]) => {
    const shown = defaults[key] === undefined ? '' : `\`${JSON.stringify(defaults[key])}\``;
    return `| \`${key}\` | \`${environmentName(section, key)}\` | ${shown} | ${description} |`;
  });
  return [`## \`[${section}]\``, '', '| Key | Variable | Default | Meaning |', '|-|-|-|-|', ...rows, ''].join('\n');
}

export function settingsPage(): string {
  return [INTRODUCTION, ...(Object.keys(sections) as Section[]).map(sectionTable)].join('\n');
}
