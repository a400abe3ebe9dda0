// Arithmetic on the part of an axis that is on show.

export type Range = [from: number, to: number];

export function lengthOf([from, to]: Range): number {
  return to - from;
}

export function includes([from, to]: Range, x: number): boolean {
  return x >= from && x <= to;
}

/** The place at a share of the way. */
export function along(range: Range, share: number): number {
  return range[0] + share * lengthOf(range);
}

export function shareOf(range: Range, x: number): number {
  return (x - range[0]) / lengthOf(range);
}

/** Changes the length by a factor, while the pivot stays where it is. */
export function scaled([from, to]: Range, factor: number, pivot: number): Range {
  return [pivot + (from - pivot) * factor, pivot + (to - pivot) * factor];
}

export function shifted(range: Range, share: number): Range {
  return [along(range, share), along(range, 1 + share)];
}

/** Moves a range into the whole, and makes it no shorter than the shortest. */
export function confined(range: Range, whole: Range, shortest: number): Range {
  const length = Math.max(lengthOf(range), shortest);
  if (!(length < lengthOf(whole))) return whole;
  const from = Math.min(Math.max(along(range, 0.5) - length / 2, whole[0]), whole[1] - length);
  return [from, from + length];
}

/** Leaves room for what is drawn at the ends. The result always has a length. */
export function padded(range: Range): Range {
  const room = lengthOf(range) > 1e-6 ? lengthOf(range) / 100 : 1;
  return [range[0] - room, range[1] + room];
}
