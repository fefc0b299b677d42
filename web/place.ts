// A page is drawn after it has loaded, which is too late for the browser to put the reader back where they were.

interface Place {
  readonly top: number;
  /** The names of the folds that are open. */
  readonly open: readonly string[];
  /** Set by Show for the page that it leads to: how far down the window its form stood. */
  readonly formTop?: number;
}

const addressOf = ({ pathname, search }: Pick<URL, 'pathname' | 'search'>): string => pathname + search;

// A browser that is set to keep nothing refuses the storage. The page works without.
function store(address: string, place: Place): void {
  try {
    sessionStorage.setItem(address, JSON.stringify(place));
  } catch {
    return;
  }
}

function stored(): Place | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(addressOf(location)) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/** The names of the open folds. Each fold keeps its own entry up to date. */
export const openFolds = new Set<string>();

/** Where Show is about to lead. That may be this same address, whose place must then not be written over. */
let destination: string | undefined;

async function drawn(): Promise<void> {
  do await new Promise((resolve) => setTimeout(resolve, 50));
  while (document.querySelector('.loading, .chart:empty'));
}

async function returnTo({ top, formTop }: Place): Promise<void> {
  await drawn();
  const form = document.querySelector('form.filters');
  if (formTop === undefined || !form) return scrollTo({ top });
  scrollBy({ top: form.getBoundingClientRect().top - formTop });
  if (document.activeElement === document.body) form.querySelector('button')?.focus({ preventScroll: true });
}

/** Goes to the same page with other filters, where the form will stand as it does now and the same folds be open. */
export function showInPlace(address: string, form: HTMLFormElement): void {
  destination = addressOf(new URL(address, location.href));
  store(destination, { top: scrollY, open: [...openFolds], formTop: form.getBoundingClientRect().top });
  location.assign(address);
}

/** After Back, a reload or Show, opens what was open and scrolls to where the reader was. Call it before drawing. */
export function keepPlace(): void {
  const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const place = stored();
  if (place && (arrival?.type !== 'navigate' || place.formTop !== undefined)) {
    for (const name of place.open) openFolds.add(name);
    void returnTo(place);
  }
  addEventListener('pagehide', () => {
    if (destination !== addressOf(location)) store(addressOf(location), { top: scrollY, open: [...openFolds] });
    destination = undefined;
  });
  // A page from the back/forward cache still holds what was typed for the next one, above its own results.
  addEventListener('pageshow', ({ persisted }) => {
    if (persisted)
      for (const form of document.querySelectorAll<HTMLFormElement>('.filters, [role=search]')) form.reset();
  });
}
