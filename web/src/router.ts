// All that says what is on show is in the URL's fragment, so every view can be bookmarked and gone back to.

import { useLayoutEffect, useState } from "preact/hooks";
import { lastFragmentOf, leave, scrollBack } from "./places";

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

/** The link to a view as the reader left it. */
export function backTo(view: string): string {
  return view === current().view ? fragment : (lastFragmentOf(view) ?? href(view));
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

let isReturn = false;
let shownPlace = "";

/** Takes the name of the view that an empty fragment stands for. */
export function useRoute(firstView: string): Route {
  const [route, setRoute] = useState(() => {
    if (!current().view) fragment = href(firstView);
    return current();
  });
  useLayoutEffect(() => {
    history.scrollRestoration = "manual";
    changed = () => setRoute(current());
    addEventListener("click", record, { capture: true });
    // Unlike hashchange this comes at once, before anything can record the old fragment over the new.
    addEventListener("popstate", () => {
      leave(current().view, fragment);
      fragment = location.hash.length > 2 ? location.hash : href(firstView);
      isReturn = history.state !== null;
      changed();
    });
    addEventListener("pagehide", () => leave(current().view, fragment));
    // A reload takes its URL before the page is hidden.
    addEventListener("beforeunload", record);
  }, [firstView]);
  useLayoutEffect(() => {
    // A link within one view and object leaves the page where it is.
    const place = `${route.view} ${route.args.at}`;
    if (isReturn || place !== shownPlace) scrollBack(fragment);
    isReturn = false;
    shownPlace = place;
    // An entry of the history is marked when it is first shown, and so one with a mark is being returned to.
    if (history.state === null) history.replaceState("shown", "", fragment);
  }, [route]);
  return route;
}
