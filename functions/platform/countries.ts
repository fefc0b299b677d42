const REGIONS = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];

/** Like `Uganda`. A user-assigned code stays as it is, but for XK, which everyone uses for Kosovo. */
export function countryName(probe_cc: string): string {
  return (/^([A-WYZ][A-Z]|XK)$/.test(probe_cc) && REGIONS.of(probe_cc)) || probe_cc;
}

/** Every code that has a name and has not been replaced by another. */
export function countryCodes(): string[] {
  return LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).filter(
    (code) => countryName(code) !== code && new Intl.Locale(`und-${code}`).region === code,
  );
}
