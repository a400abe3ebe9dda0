import { useMemo } from "preact/hooks";
import { saved, useAnswer } from "../../api";
import { number, plural } from "../../format";
import { useSettled } from "../../hooks";
import { Problem } from "../../parts/Await";
import { Chart, type Zoom } from "../../parts/Chart";
import { includes, padded, type Range } from "../../parts/chart/range";
import { Card, Empty } from "../../parts/Layout";
import { count, type Route } from "../../router";
import type { GcView } from "../../types/explorer";
import type { Point } from "../../types/gclog";
import { panelsOf } from "./plots";
import { isWhole, rangeOf, ZoomBar, zoomTo } from "./ZoomBar";

/** The points of a range. The whole run's stand in until the server has sent finer ones. */
function usePoints(gc: GcView, range: Range) {
  const hasMore = !saved && !isWhole(gc.axis, range) && gc.points.some((point) => point.count > 1);
  const [from, to] = padded(range);
  const wanted = { run: gc.run, from, to };
  const isSettled = JSON.stringify(useSettled(wanted)) === JSON.stringify(wanted);
  const { value, error, retry } = useAnswer("collections", hasMore && isSettled ? wanted : null);
  const problem = hasMore ? error : undefined;
  return { points: value?.points ?? gc.points, busy: hasMore && !value && problem === undefined, problem, retry };
}

function describeDetail(points: Point[], range: Range): string {
  const shown = points.filter(({ x }) => includes(range, x));
  const collections = shown.reduce((sum, point) => sum + point.count, 0);
  if (collections === shown.length) return `${plural(collections, "collection")} on show.`;
  const more = saved ? "For more detail, run 'whyoom open' on the evidence." : "Zoom in for more detail.";
  const kept = "Each has the highest size before, the lowest after, and the longest pause.";
  return `${number(collections)} collections are drawn as ${plural(shown.length, "point")}. ${kept} ${more}`;
}

export function Charts({ gc, linked, args }: { gc: GcView; linked: Point | undefined; args: Route["args"] }) {
  const range = rangeOf(gc.axis, args);
  const zoom: Zoom = { range, to: (wanted) => zoomTo(gc.axis, wanted) };
  const { points, busy, problem, retry } = usePoints(gc, range);
  const [from, to] = range;
  const line = count(args.line);
  const panels = useMemo(() => {
    const mark = linked && { label: `Line ${linked.count > 1 ? line : linked.line}`, colour: "accent", x: linked.x };
    return panelsOf(gc, points, [from, to], mark);
  }, [gc, points, from, to, linked, line]);
  if (panels.length === 0) return <Empty>There is nothing to draw: this run's collections have no sizes and no pauses.</Empty>;
  return (
    <Card>
      <ZoomBar gc={gc} range={range} focus={linked?.x ?? gc.failure?.x} />
      {problem !== undefined && <Problem message={problem} retry={retry} />}
      {panels.map(({ name, height, plot }) => (
        <section key={name} data-chart={name} aria-busy={busy}>
          <h2>{name}</h2>
          <Chart plot={plot} height={height} zoom={zoom} about={`${name} over time`} />
          {name === "Heap" && gc.trend && (
            <p class="trend">
              The verdict's trend: {gc.trend.text}. The line follows the lowest sizes, since the others include garbage.
            </p>
          )}
        </section>
      ))}
      <p class="note">{[...gc.notes, gc.axis.about, describeDetail(points, range)].join(" ")}</p>
    </Card>
  );
}
