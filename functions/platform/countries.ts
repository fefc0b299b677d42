const REGIONS = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];

/** Where the standard name, such as `Congo - Kinshasa`, is made for a menu and not for a sentence. */
const NAMES: Readonly<Record<string, string>> = {
  CD: 'Democratic Republic of the Congo',
  CG: 'Republic of the Congo',
  HK: 'Hong Kong',
  MM: 'Myanmar',
  MO: 'Macao',
};

/** Like `Uganda`. A user-assigned code stays as it is, but for XK, which everyone uses for Kosovo. */
export function countryName(probe_cc: string): string {
  return (/^([A-WYZ][A-Z]|XK)$/.test(probe_cc) && (NAMES[probe_cc] ?? REGIONS.of(probe_cc))) || probe_cc;
}

/** Every code that has a name and has not been replaced by another. */
export function countryCodes(): string[] {
  return LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).filter(
    (code) => countryName(code) !== code && new Intl.Locale(`und-${code}`).region === code,
  );
}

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
