// Where the reader was in each view. It lasts as long as the tab, through reloads.

import { readStored, store } from "./storage";

interface Places {
  /** The fragment with which each view was last on show. */
  lastOf: Record<string, string>;
  /** How far the page was scrolled, by fragment, the latest last. */
  scrolled: [fragment: string, top: number][];
}

// The path differs with each run of whyoom, and so with the evidence.
const storageKey = `whyoom-places ${location.pathname}`;
const mostPositions = 200;
const places: Places = JSON.parse(readStored(() => sessionStorage, storageKey) ?? '{"lastOf": {}, "scrolled": []}');

/** Notes the place that is on show, before another takes over. */
export function leave(view: string, fragment: string): void {
  places.lastOf[view] = fragment;
  places.scrolled = places.scrolled.filter(([other]) => other !== fragment).slice(-mostPositions);
  places.scrolled.push([fragment, scrollY]);
  store(() => sessionStorage, storageKey, JSON.stringify(places));
}

export function lastFragmentOf(view: string): string | undefined {
  return places.lastOf[view];
}

let stopScrolling = () => {};

/** Scrolls to where a fragment was left, or else to the top. It keeps trying while the view is still loading. */
export function scrollBack(fragment: string): void {
  stopScrolling();
  const top = places.scrolled.find(([other]) => other === fragment)?.[1] ?? 0;
  scrollTo(0, top);
  if (scrollY >= top - 1) return;

  const stop = new AbortController();
  const growth = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top - 1) stopScrolling();
  });
  stopScrolling = () => {
    growth.disconnect();
    stop.abort();
  };
  growth.observe(document.body);
  for (const action of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(action, stopScrolling, { signal: stop.signal });
  }
}
