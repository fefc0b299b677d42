// Restores the scroll position and the open disclosures. The browser cannot, because a page renders after its data
// loads.

interface ViewState {
  readonly top: number;
  /** The names of the open disclosures. */
  readonly open: readonly string[];
  /** Set when a filter form is submitted: the form's distance from the top of the window, to keep on the next page. */
  readonly formTop?: number;
}

const addressOf = ({ pathname, search }: Pick<URL, 'pathname' | 'search'>): string => pathname + search;

// A browser with storage disabled throws here. The page works without it.
function store(address: string, state: ViewState): void {
  try {
    sessionStorage.setItem(address, JSON.stringify(state));
  } catch {
    return;
  }
}

function stored(): ViewState | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(addressOf(location)) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/** The names of the open disclosures. Each `Disclosure` adds and removes its own. */
export const openDisclosures = new Set<string>();

/**
 * The URL to which a filter form is navigating. If that is the current URL, `pagehide` must not overwrite its stored
 * state.
 */
let destination: string | undefined;

async function drawn(): Promise<void> {
  do await new Promise((resolve) => setTimeout(resolve, 50));
  while (document.querySelector('.loading, .chart:empty'));
}

async function returnTo({ top, formTop }: ViewState): Promise<void> {
  await drawn();
  const form = document.querySelector('form.filters');
  if (formTop === undefined || !form) return scrollTo({ top });
  scrollBy({ top: form.getBoundingClientRect().top - formTop });
  if (document.activeElement === document.body) form.querySelector('button')?.focus({ preventScroll: true });
}

/** Navigates to the same page with other filters, keeping the form's position and the open disclosures. */
export function navigateKeepingView(address: string, form: HTMLFormElement): void {
  destination = addressOf(new URL(address, location.href));
  store(destination, { top: scrollY, open: [...openDisclosures], formTop: form.getBoundingClientRect().top });
  location.assign(address);
}

/** Restores the view after Back, a reload or a change of filters. Call it before rendering. */
export function restoreViewState(): void {
  const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const state = stored();
  if (state && (arrival?.type !== 'navigate' || state.formTop !== undefined)) {
    for (const name of state.open) openDisclosures.add(name);
    void returnTo(state);
  }
  addEventListener('pagehide', () => {
    if (destination !== addressOf(location)) store(addressOf(location), { top: scrollY, open: [...openDisclosures] });
    destination = undefined;
  });
  // A page restored from the back/forward cache still shows the filters that were typed before leaving it, so reset
  // them.
  addEventListener('pageshow', ({ persisted }) => {
    if (persisted)
      for (const form of document.querySelectorAll<HTMLFormElement>('.filters, [role=search]')) form.reset();
  });
}
