import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';

const PAGES = ['README.md', ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? join('docs', name) : []))];
const prose = (path: string) => readFileSync(path, 'utf8').replace(/^ *```[^]*?```/gm, '');
const all = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, found]) => found!);
const anchorsOf = (path: string) =>
  all(prose(path), /^#+ (.*)/gm).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe.each(PAGES)('%s', (page) => {
  it('links only to pages and headings that exist', () => {
    const isBroken = (link: string) => {
      const [file, anchor] = link.split('#');
      const path = file ? join(dirname(page), file) : page;
      return !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
    };
    expect(all(prose(page), /\]\((?!https?:)([^)]+)\)/g).filter(isBroken)).toEqual([]);
  });

  it('names only files of the source that exist', () => {
    const paths = all(prose(page), /`((?:bench|cdk|cli|functions|rules|scripts|sql|test|web)\/[\w./-]+)`/g);
    expect(paths.filter((path) => !existsSync(path))).toEqual([]);
  });
});
