import { SECRET_PREFIX } from './config-schema.js';

/** A setting's value: itself, or the secret that it names. Secrets are cached for five minutes. */
export async function reveal(setting: string): Promise<string> {
  if (!setting.startsWith(SECRET_PREFIX)) return setting;
  const name = setting.slice(SECRET_PREFIX.length);
  const { getSecret } = await import('@aws-lambda-powertools/parameters/secrets');
  const value = await getSecret(name, { maxAge: 300 });
  if (typeof value !== 'string') throw new Error(`The secret ${name} must hold plain text`);
  return value.trim();
}
