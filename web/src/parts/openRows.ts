// The URL's argument "open" has the rows of a tree that were opened or closed, and the lists that were made longer.

import { adjust, current } from "../router";

/** Names a place in a tree by the way to it, in a few letters. One object can be in several places. */
export function placeBelow(above: string, step: string | number): string {
  let hash = 0x811c9dc5; // FNV-1a
  for (const letter of `${above}/${step}`) {
    hash = Math.imul(hash ^ letter.charCodeAt(0), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}

function toggledPlaces(): Set<string> {
  return new Set(current().args.open?.split("_"));
}

export function isToggled(place: string): boolean {
  return toggledPlaces().has(place);
}

export function toggle(place: string): void {
  const places = toggledPlaces();
  if (!places.delete(place)) places.add(place);
  adjust({ open: [...places].join("_") });
}
