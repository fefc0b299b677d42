import fc from 'fast-check';
import { RE2JS } from 're2js';
import { describe, expect, it } from 'vitest';
import { compileHttpMatcher } from '../../../rules/fingerprints/http-matcher.js';

const fingerprint = (pattern_type: string, pattern: string, location_found = 'body', name = pattern) => ({
  name,
  location_found,
  pattern_type,
  pattern,
});
const textOf = (letters: string, maxLength: number, minLength = 0) =>
  fc.string({ unit: fc.constantFrom(...letters), minLength, maxLength, size: 'max' });

describe('the HTTP fingerprint matcher', () => {
  it.each([
    ['contains', 'Доступ ограничен', '<p>Доступ ограничен</p>', '<p>доступ ограничен</p>'],
    ['prefix', 'http://block.example', 'http://block.example/?u=1', ' http://block.example'],
    ['full', 'Filter', 'Filter', 'Filter/2'],
    ['regexp', 'URL .* Sp.*er Gate', 'x\nURL a Spider Gate', 'URL a\nSpider Gate'],
    ['regexp', '(?i)denied|refused', 'DENIED', 'allowed'],
  ])('matches the type %s, as %s, in bodies and in the named header', (type, pattern, good, bad) => {
    const { match } = compileHttpMatcher([
      fingerprint(type, pattern, 'body', 'b'),
      fingerprint(type, pattern, 'header.via', 'h'),
    ]);
    expect(match({ body: good, headers: [['Server', good]] })).toEqual(['b']);
    expect(
      match({
        body: bad,
        headers: [
          ['VIA', bad],
          ['Via', good],
        ],
      }),
    ).toEqual(['h']);
    expect(match({ body: '', headers: [['Via', bad]] })).toEqual([]);
  });

  it('finds exactly the literals that a plain search finds, at any length and alignment', () => {
    const property = fc.property(
      fc.uniqueArray(textOf('abé', 24, 1), { maxLength: 20 }),
      textOf('abé', 12),
      textOf('abé', 12),
      (patterns, before, after) => {
        const body = before + patterns.slice(0, 2).join('') + after;
        const found = compileHttpMatcher(patterns.map((pattern) => fingerprint('contains', pattern))).match({
          body,
          headers: [],
        });
        expect(found).toEqual(patterns.filter((pattern) => body.includes(pattern)).sort());
      },
    );
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('finds them anywhere in a long page, while other matchers are in use', () => {
    const matcherOf = (patterns: string[]) => compileHttpMatcher(patterns.map((each) => fingerprint('contains', each)));
    // Pages are sifted 16 KiB at a time.
    const lead = fc.oneof(fc.integer({ min: 250, max: 270 }), fc.integer({ min: 16_340, max: 16_400 }));
    const patterns = fc.uniqueArray(textOf('abé', 24, 5), { minLength: 2, maxLength: 8 });
    const property = fc.property(patterns, lead, fc.nat(9), (all, before, after) => {
      const sets = [all.slice(0, 1), all.slice(1)];
      const body = `${' '.repeat(before)}${all[0]}${all[1]}${' '.repeat(after)}`;
      expect(sets.map(matcherOf).map(({ match }) => match({ body, headers: [] }))).toEqual(
        sets.map((set) => set.filter((pattern) => body.includes(pattern)).sort()),
      );
    });
    fc.assert(property, { seed: 2, numRuns: 300 });
  });

  it('agrees with RE2 whether or not a pattern takes the short cut', () => {
    const atoms = fc.constantFrom(
      'a',
      'b',
      'ab',
      '\\.',
      '.',
      '.*',
      '.*?',
      'a?',
      'b*',
      'a+',
      'a{2}',
      'b{0,1}',
      '[ab]',
      '(a|b)',
      '|',
      '^',
      '$',
      '\\d',
      '\\x61',
      '{',
      '\\.?',
    );
    const property = fc.property(
      fc.array(atoms, { minLength: 1, maxLength: 5 }),
      textOf('aabb.1{\n', 10, 1),
      (parts, body) => {
        const pattern = parts.join('');
        const { match } = compileHttpMatcher([fingerprint('regexp', pattern)]);
        expect(match({ body, headers: [] }).length > 0).toBe(RE2JS.compile(pattern).matcher(body).find());
      },
    );
    fc.assert(property, { seed: 2, numRuns: 1500 });
  });

  it('finishes on a pattern that would make a backtracking engine run for ever', () => {
    expect(
      compileHttpMatcher([fingerprint('regexp', '(a+)+$')]).match({ body: `${'a'.repeat(5000)}!`, headers: [] }),
    ).toEqual([]);
  });

  it.each([
    fingerprint('regexp', '(', 'body', 'x.1'),
    fingerprint('glob', 'a', 'body', 'x.1'),
    fingerprint('full', '', 'body', 'x.1'),
    fingerprint('full', 'a', 'dns', 'x.1'),
  ])('names a fingerprint that it cannot use: %j', (bad) =>
    expect(() => compileHttpMatcher([bad])).toThrow('The fingerprint x.1 does not compile'),
  );
});
