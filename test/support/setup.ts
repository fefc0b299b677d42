// Vitest runs this before each test file. What a file leaves behind would reach the next one in its worker.
import { afterAll, beforeEach, vi } from 'vitest';
import { endFile, startTest } from './cleanup.js';

beforeEach(({ onTestFinished }) => onTestFinished(startTest()));

afterAll(async () => {
  await endFile();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});
