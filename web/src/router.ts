// All that says what is on show is in the URL's fragment, so every view can be bookmarked and gone back to.

import { useLayoutEffect, useState } from "preact/hooks";

/** Empty, zero and undefined arguments are left out. */
export type Arguments = Record<string, string | number | undefined>;

export interface Route {
  view: string;
  args: Record<string, string | undefined>;
}

export function withArguments(name: string, args: Arguments): string {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(args)) {
    if (value) query.set(key, String(value));
  }
  query.sort();
  return query.size > 0 ? `${name}?${query}` : name;
}

export function href(view: string, args: Arguments = {}): string {
  return `#/${withArguments(view, args)}`;
}

// Browsers refuse many changes of the URL in a row, as a slider makes them. So this may be a little ahead of it.
let fragment = location.hash;
let waiting: number | undefined;

function record(): void {
  if (location.hash !== fragment) history.replaceState(history.state, "", fragment);
}

export function current(): Route {
  const [, view = "", query] = /^#\/?([^?]*)\??(.*)$/s.exec(fragment) ?? [];
  return { view, args: Object.fromEntries(new URLSearchParams(query)) };
}

/** The link to this view with some arguments changed. */
export function here(changes: Arguments): string {
  const { view, args } = current();
  return href(view, { ...args, ...changes });
}

export function go(link: string): void {
  record();
  location.hash = link;
}

let changed = () => {};

/** Changes arguments with no new entry in the history, as typing should. */
export function adjust(changes: Arguments): void {
  fragment = here(changes);
  if (waiting === undefined) {
    record();
    waiting = setTimeout(() => {
      waiting = undefined;
      record();
    }, 700);
  }
  changed();
}

export function count(argument: string | undefined): number {
  return Math.max(0, Math.floor(Number(argument)) || 0);
}

const scrolled = new Map<string, number>();

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useLayoutEffect(() => {
    history.scrollRestoration = "manual";
    changed = () => setRoute(current());
    addEventListener("click", record, { capture: true });
    // Unlike hashchange this comes at once, before anything can record the old fragment over the new.
    addEventListener("popstate", () => {
      fragment = location.hash;
      changed();
    });
    addEventListener("scroll", () => scrolled.set(history.state, scrollY));
  }, []);
  // An entry of the history gets a name when it is first shown, and so one with a name is being returned to.
  const place = `${route.view} ${route.args.at}`;
  useLayoutEffect(() => {
    if (place) scrollTo(0, 0);
  }, [place]);
  useLayoutEffect(() => {
    if (history.state === null) history.replaceState(`${route.view} ${Math.random()}`, "");
    else if (scrolled.has(history.state)) scrollTo(0, scrolled.get(history.state) ?? 0);
  }, [route]);
  return route;
}
