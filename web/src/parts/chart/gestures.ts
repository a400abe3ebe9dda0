// Zooming by pointer: a drag with a mouse or a finger chooses a range, and two fingers pinch.

import { useRef, useState } from "preact/hooks";
import { along, lengthOf, type Range } from "./range";

/** Where a pointer went down and where it is now, as shares of the plot's width. */
interface Stroke {
  start: number;
  now: number;
}

function chosenBy([first, second]: Stroke[], width: number): Range | undefined {
  const shortestDrag = 8 / width;
  if (!first) return undefined;
  if (!second) {
    const ends: Range = [Math.max(0, Math.min(first.start, first.now)), Math.min(1, Math.max(first.start, first.now))];
    return lengthOf(ends) < shortestDrag ? undefined : ends;
  }
  // What was under each finger stays under it.
  const length = (second.start - first.start) / (second.now - first.now);
  if (!Number.isFinite(length) || length <= 0) return undefined;
  const from = first.start - first.now * length;
  return [from, from + length];
}

function plotUnder({ target }: Event): Element | null {
  return target instanceof Element ? target.closest(".u-over") : null;
}

/** The handlers go on an element around the plot. `chosen` is what a release would zoom to, in shares of the width. */
export function useZoomGestures(shown: Range, zoom: (range: Range | undefined) => void) {
  const strokes = useRef(new Map<number, Stroke>());
  const plot = useRef(new DOMRect());
  const [chosen, setChosen] = useState<Range>();
  const shareAt = (event: PointerEvent) => (event.clientX - plot.current.left) / plot.current.width;
  const choice = () => chosenBy([...strokes.current.values()], plot.current.width);

  const onPointerDown = (event: PointerEvent) => {
    const over = plotUnder(event);
    if (event.button !== 0 || !over) return;
    plot.current = over.getBoundingClientRect();
    over.setPointerCapture(event.pointerId);
    if (event.isPrimary) strokes.current.clear();
    strokes.current.set(event.pointerId, { start: shareAt(event), now: shareAt(event) });
  };
  const onPointerMove = (event: PointerEvent) => {
    const stroke = strokes.current.get(event.pointerId);
    if (!stroke) return;
    // The release may have gone unheard, if the chart was drawn anew during the drag.
    if (event.buttons === 0) return onPointerCancel();
    stroke.now = shareAt(event);
    setChosen(choice());
  };
  const onPointerCancel = () => {
    strokes.current.clear();
    setChosen(undefined);
  };
  const onPointerUp = () => {
    const shares = choice();
    onPointerCancel();
    if (shares) zoom([along(shown, shares[0]), along(shown, shares[1])]);
  };
  const onDblClick = (event: MouseEvent) => {
    if (plotUnder(event)) zoom(undefined);
  };
  return { chosen, handlers: { onPointerDown, onPointerMove, onPointerUp, onPointerCancel, onDblClick } };
}
