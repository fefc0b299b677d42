/** The classes of failure that are tracked separately, since none of them shows that another has ended. */
export type Failure = 'blocked' | 'slow' | 'refused';

export interface SymptomTraits {
  readonly failure: Failure;
  /** It reaches only the users of some resolvers. */
  readonly isDns?: true;
  /** Overload and bad links also cause it, for hours or days, for some of the observers. */
  readonly isWeather?: true;
  /** Something was put in the site's place, which does not happen by chance. */
  readonly isArtefact?: true;
}

/** Families of mechanisms. One cause gives timeouts at any layer, and one censor seldom gives two of these on a network. */
export const SYMPTOMS = {
  blockpage: { failure: 'blocked', isArtefact: true },
  forged: { failure: 'blocked' },
  reset: { failure: 'blocked' },
  timeout: { failure: 'blocked', isWeather: true },
  'dns.sinkhole': { failure: 'blocked', isDns: true, isArtefact: true },
  'dns.forged': { failure: 'blocked', isDns: true },
  'dns.denied': { failure: 'blocked', isDns: true },
  'dns.failed': { failure: 'blocked', isDns: true, isWeather: true },
  slow: { failure: 'slow', isWeather: true },
  refused: { failure: 'refused' },
} as const satisfies Record<string, SymptomTraits>;

export type Symptom = keyof typeof SYMPTOMS;

export function traitsOf(symptom: Symptom): SymptomTraits {
  return SYMPTOMS[symptom];
}

/** The first pattern that matches a blocked vote's mechanism gives its symptom. Whatever is left counts as a timeout. */
const PATTERNS: readonly (readonly [RegExp, Symptom])[] = [
  [/^dns\.injection\.(blockpage|bogon)/, 'dns.sinkhole'],
  [/^dns\.injection/, 'dns.forged'],
  [/^dns\.nxdomain/, 'dns.denied'],
  [/^dns/, 'dns.failed'],
  [/blockpage/, 'blockpage'],
  [/mitm|redirect|certificate|portal/, 'forged'],
  [/reset|refused|declined|\.ech/, 'reset'],
];

export function symptomOf(mechanism: string): Symptom {
  return PATTERNS.find(([pattern]) => pattern.test(mechanism))?.[1] ?? 'timeout';
}
