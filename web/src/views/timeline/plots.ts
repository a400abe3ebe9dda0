// Turns a run into its charts.

import { bytes } from "../../format";
import type { Mark, Plot, Series } from "../../parts/Chart";
import type { XAxis } from "../../parts/chart/axis";
import { includes, type Range } from "../../parts/chart/range";
import type { GcView } from "../../types/explorer";
import type { Point } from "../../types/gclog";

export interface Panel {
  name: "Heap" | "Pauses" | "Metaspace";
  height: number;
  plot: Plot;
}

export function axisOf({ axis }: GcView): XAxis {
  return { xUnit: axis.timed ? "seconds" : "Collection", epoch: axis.epoch };
}

function trendMarks({ trend }: GcView): Mark[] {
  return (trend?.pieces ?? []).map((piece) => ({
    label: piece.kind,
    colour: "warning",
    dashed: piece.unsure,
    line: [
      [piece.start_seconds, piece.from_bytes],
      [piece.end_seconds, piece.to_bytes],
    ],
  }));
}

/** A limit far above would flatten the rest. */
function limitMarks({ limit }: GcView, shown: Point[]): Mark[] {
  if (!limit || !shown.some(({ before = 0, after = 0 }) => Math.max(before, after) > limit.bytes / 2)) return [];
  return [{ label: `${limit.label} ${bytes(limit.bytes)}`, colour: "muted", y: limit.bytes, dashed: true }];
}

/** Which charts there are goes by the whole run, so that none comes or goes on zooming. */
export function panelsOf(gc: GcView, points: Point[], range: Range, marked: Mark | undefined): Panel[] {
  const series = (label: string, key: keyof Point, colour: string, look: Series["look"]): Series[] =>
    gc.points.some((point) => point[key]) ? [{ label, colour, look, values: points.map((point) => point[key] ?? null) }] : [];
  const full: Mark[] = gc.full ? [{ ...gc.full, colour: "danger" }] : [];
  const moments: Mark[] = gc.failure ? [{ ...gc.failure, colour: "danger", strong: true }] : [];
  if (marked) moments.push(marked);
  const shown = points.filter(({ x }) => includes(range, x));
  const axis = { ...axisOf(gc), xs: points.map(({ x }) => x) };

  const heap: Plot = {
    ...axis,
    yUnit: "bytes",
    series: [
      ...series("Before a collection", "before", "faint", "area"),
      ...series("After", "after", "accent", "area"),
      ...series("After collecting old objects", "live", "ink", "dots"),
    ],
    marks: [...limitMarks(gc, shown), ...trendMarks(gc), ...(gc.classes_first ? [] : full), ...moments],
  };
  const pauses: Plot = {
    ...axis,
    yUnit: "ms",
    series: [...series("Pause", "pause", "accent", "bars"), ...series("Full collection", "full_pause", "library", "bars")],
    marks: moments,
  };
  const metaspace: Plot = {
    ...axis,
    yUnit: "bytes",
    series: series("Metaspace", "metaspace", "accent", "area"),
    marks: [...(gc.classes_first ? full : []), ...moments],
  };
  const ofHeap: Panel[] = [
    { name: "Heap", height: 240, plot: heap },
    { name: "Pauses", height: 140, plot: pauses },
  ];
  const ofClasses: Panel = { name: "Metaspace", height: 170, plot: metaspace };
  const panels = gc.classes_first ? [ofClasses, ...ofHeap] : [...ofHeap, ofClasses];
  return panels.filter(({ plot }) => plot.series.length > 0);
}
