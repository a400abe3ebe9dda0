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

export function current(): Route {
  const [, view = "", query] = /^#\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { view, args: Object.fromEntries(new URLSearchParams(query)) };
}

/** The link to this view with some arguments changed. */
export function here(changes: Arguments): string {
  const { view, args } = current();
  return href(view, { ...args, ...changes });
}

export function go(link: string): void {
  location.hash = link;
}

let changed = () => {};

/** Changes arguments with no new entry in the history, as typing should. */
export function adjust(changes: Arguments): void {
  history.replaceState(history.state, "", here(changes));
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
    addEventListener("hashchange", changed);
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
