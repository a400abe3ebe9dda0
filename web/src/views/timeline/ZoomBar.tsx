// The range that is on show, which the URL has as "from" and "to", and the buttons and keys that change it.

import { useKeys } from "../../hooks";
import { writeX } from "../../parts/chart/axis";
import { along, confined, includes, lengthOf, type Range, scaled, shifted } from "../../parts/chart/range";
import { adjust, current, go, here, type Route } from "../../router";
import type { GcAxis, GcView } from "../../types/explorer";
import { axisOf } from "./plots";

function shortestOn(axis: GcAxis): number {
  return axis.timed ? 0.02 : 2;
}

function within(axis: GcAxis, range: Range): Range {
  return confined(range, [axis.from, axis.to], shortestOn(axis));
}

export function rangeOf(axis: GcAxis, { from, to }: Route["args"]): Range {
  const asked: Range = [Number(from ?? axis.from), Number(to ?? axis.to)];
  return asked.every(Number.isFinite) ? within(axis, asked) : [axis.from, axis.to];
}

export function isWhole(axis: GcAxis, range: Range): boolean {
  return lengthOf(range) >= axis.to - axis.from;
}

function argumentsFor(axis: GcAxis, wanted: Range | undefined) {
  const range = wanted && within(axis, wanted);
  if (!range || isWhole(axis, range)) return { from: "", to: "" };
  const [from, to] = range.map((x) => String(Number(x.toFixed(3))));
  return { from, to };
}

/** Back undoes this. */
export function zoomTo(axis: GcAxis, range: Range | undefined): void {
  go(here(argumentsFor(axis, range)));
}

interface Props {
  gc: GcView;
  range: Range;
  /** What zooming in closes in on, while it is on show. */
  focus: number | undefined;
}

export function ZoomBar({ gc, range, focus }: Props) {
  const { axis } = gc;
  const whole = isWhole(axis, range);
  const pivot = (shown: Range) => (focus !== undefined && includes(shown, focus) ? focus : along(shown, 0.5));
  const zoom = (factor: number) => (shown: Range) => scaled(shown, factor, pivot(shown));
  const pan = (share: number) => (shown: Range) => shifted(shown, share);
  const moves = [
    { key: "+", text: "+", name: "Zoom in (+)", move: zoom(0.5), possible: lengthOf(range) > 1.1 * shortestOn(axis) },
    { key: "-", text: "−", name: "Zoom out (-)", move: zoom(2), possible: !whole },
    { key: "ArrowLeft", text: "←", name: "Earlier (←)", move: pan(-0.25), possible: range[0] > axis.from },
    { key: "ArrowRight", text: "→", name: "Later (→)", move: pan(0.25), possible: range[1] < axis.to - 0.001 },
    { key: "0", text: "All", name: "Show the whole run (0)", move: () => undefined, possible: !whole },
  ];
  // A key may repeat faster than the page is drawn, and should not fill the history.
  const onKey = (move: (shown: Range) => Range | undefined) => () =>
    adjust(argumentsFor(axis, move(rangeOf(axis, current().args))));
  useKeys({ "=": onKey(zoom(0.5)), ...Object.fromEntries(moves.map(({ key, move }) => [key, onKey(move)])) });

  const step = lengthOf(range) < 60 ? 0 : 1;
  const ends = new Set(range.map((x) => writeX(axisOf(gc), x, step)));
  return (
    <div class="zoom-bar">
      <output>
        {!axis.timed && "Collection "}
        {[...ends].join(" to ")}
      </output>
      <div class="tools">
        {moves.map(({ key, text, name, move, possible }) => (
          <button
            key={key}
            type="button"
            title={name}
            aria-label={name}
            disabled={!possible}
            onClick={() => zoomTo(axis, move(range))}
          >
            {text}
          </button>
        ))}
      </div>
    </div>
  );
}
