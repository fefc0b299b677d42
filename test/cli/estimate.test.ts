import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { estimate } from '../../cli/backfill/estimate.js';

const TEN_YEARS = [
  { objects: 0, bytes: 120 * 950e9 },
  { days: 3653, daysAtOnce: 2, tiers: [1, 2, 3, 4, 5] },
] as const;

it('gives the figures for ten years that the deployment page has', () => {
  const { hours, dollars, storedBytes } = estimate(...TEN_YEARS);
  const figures = [
    ...Object.values(hours).map((each) => `${Math.round(each)} hours`),
    `US$${Math.round(dollars)}`,
    `${(storedBytes / 1e12).toFixed(1)} TB`,
  ];
  const row = readFileSync('docs/deployment.md', 'utf8')
    .split('\n')
    .find((line) => line.startsWith('| 114 TB'))!;
  expect(
    row
      .split('|')
      .slice(2, -1)
      .map((cell) => cell.trim()),
  ).toEqual(figures);
});

it('counts only the tiers that are asked for, and does not hurry detection with more days at once', () => {
  const [size, extent] = TEN_YEARS;
  const { hours } = estimate(size, extent);
  expect(estimate(size, { ...extent, daysAtOnce: 4, tiers: [2, 4] }).hours).toEqual({
    reading: 0,
    scoring: hours.scoring / 2,
    detection: hours.detection,
  });
});
