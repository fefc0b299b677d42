import { environmentName } from '../functions/platform/config.js';
import { type Config, SECRET_PREFIX, type Section } from '../functions/platform/config-schema.js';
import { UsageError } from '../functions/platform/errors.js';

/** Lambda allows a function 4 kB of variables; the rest is for those that the stack adds. */
const MAX_ENVIRONMENT_BYTES = 3600;

/** The environment variables from which a function's `loadConfig` rebuilds these sections. */
export function environmentOf(config: Config, sections: readonly Section[]): Record<string, string> {
  const variables = sections
    .flatMap((section) =>
      Object.entries(config[section]).map(([key, value]) => [environmentName(section, key), value] as const),
    )
    .filter(([name, value]) => value !== undefined && name !== 'CLICKHOUSE_DATA')
    .map(([name, value]) => [name, Array.isArray(value) ? JSON.stringify(value) : String(value)] as const);
  if (Buffer.byteLength(variables.flat().join('')) > MAX_ENVIRONMENT_BYTES) {
    throw new UsageError(
      `The sections ${sections.join(', ')} are too long for the 4 kB of a Lambda function's environment`,
    );
  }
  return Object.fromEntries(variables);
}

function webhooksOf({ alerts }: Config): string[] {
  return [alerts, ...alerts.subscriptions].flatMap((each) =>
    [each.slack_webhook_url, each.webhook_secret, each.webhook_url].flatMap((value) => value ?? []),
  );
}

/** The names or ARNs of the secrets that a function must read. */
export function secretsOf(
  config: Config,
  { sendsAlerts = false, checksReader = false }: { readonly sendsAlerts?: boolean; readonly checksReader?: boolean },
): string[] {
  const reader = checksReader ? (config.api.clickhouse_url ?? []) : [];
  return [config.clickhouse.url ?? '', reader, sendsAlerts ? webhooksOf(config) : []]
    .flat()
    .filter((value) => value.startsWith(SECRET_PREFIX))
    .map((value) => value.slice(SECRET_PREFIX.length));
}

/** A template and a function's environment are readable by many, so they hold the names of secrets and no values. */
export function refusePlainSecrets(config: Config): void {
  const advice = `Put it in Secrets Manager and set it to "${SECRET_PREFIX}NAME"`;
  const urls = { 'clickhouse.url': config.clickhouse.url, 'api.clickhouse_url': config.api.clickhouse_url };
  for (const [name, url = SECRET_PREFIX] of Object.entries(urls)) {
    if (!url.startsWith(SECRET_PREFIX) && new URL(url).password)
      throw new UsageError(`${name} holds a password. ${advice}`);
  }
  if (webhooksOf(config).some((webhook) => !webhook.startsWith(SECRET_PREFIX))) {
    throw new UsageError(
      `A slack_webhook_url is a credential, and so are a webhook_url and its webhook_secret. ${advice}`,
    );
  }
}
