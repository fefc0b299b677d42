import { countryCodes, countryName } from '../functions/platform/countries.js';

/** Codes in common use that ISO does not give. */
const ALIASES: Readonly<Record<string, string>> = { UK: 'GB', EL: 'GR', USA: 'US', UAE: 'AE', TURKEY: 'TR' };

const plain = (name: string): string =>
  name
    .normalize('NFD')
    .replace(/[^a-z]/gi, '')
    .toUpperCase();

/** The code of a country that is given by its code, its name or an alias. What is none of them stays as it is. */
export function countryCodeOf(text: string): string {
  const name = plain(text);
  if (Object.hasOwn(ALIASES, name)) return ALIASES[name] ?? text;
  if (text.length === 2) return text.toUpperCase();
  return countryCodes().find((code) => plain(countryName(code)) === name) ?? text;
}
