const SAMPLES = 9;

export const MEASURES = ['Fastest', 'Median', 'Slowest', 'CPU'];

/** The milliseconds of some work, in the order of `MEASURES`. */
export async function measure(work: () => Promise<unknown>): Promise<string[]> {
  const times: number[] = [];
  const before = process.cpuUsage();
  for (let sample = 0; sample < SAMPLES; sample++) {
    const started = performance.now();
    await work();
    times.push(performance.now() - started);
  }
  const { user, system } = process.cpuUsage(before);
  times.sort((a, b) => a - b);
  return [times[0], times[SAMPLES >> 1], times.at(-1), (user + system) / 1000 / SAMPLES].map((ms = 0) => ms.toFixed(0));
}
