import { useLayoutEffect, useState } from "preact/hooks";
import uPlot from "uplot";
import { bytes, duration, number } from "../format";
import { useSize } from "../hooks";
import { colour, useTheme } from "../theme";
import { writeX, type XAxis, xTicks, yTicks } from "./chart/axis";
import { useZoomGestures } from "./chart/gestures";
import { type Frame, flagRow, flagsIn, type Mark, Marks, piecesIn } from "./chart/Marks";
import { confined, includes, lengthOf, padded, type Range } from "./chart/range";

export type { Mark };

export interface Series {
  label: string;
  /** The name of a colour of the theme. */
  colour: string;
  values: (number | null)[];
  look: "line" | "area" | "dots" | "bars" | "dashes";
}

export interface Plot extends XAxis {
  xs: number[];
  yUnit: "bytes" | "ms" | "count";
  series: Series[];
  marks: Mark[];
}

/** Lets charts share the range that is on show. Without a range, `to` shows the whole. */
export interface Zoom {
  range: Range;
  to: (range: Range | undefined) => void;
}

const font = '12px "Inter", system-ui, sans-serif';
const writeY = { bytes, count: number, ms: (ms: number) => duration(ms / 1000) };

function valuesIn(range: Range, xs: number[], { values }: Series): number[] {
  return values.filter((value, i): value is number => value !== null && includes(range, xs[i] ?? 0));
}

function seriesOptions(one: Series, { xs, yUnit }: Plot, range: Range): uPlot.Series {
  const { label, look } = one;
  const stroke = colour(one.colour);
  const paths = { dots: () => null, bars: uPlot.paths.bars?.({ size: [0.7, 5, 1.5] }) }[look as string];
  // One value makes no line, and a line through a few hides where they are.
  const isSparse = look !== "bars" && valuesIn(range, xs, one).length <= 40;
  return {
    label,
    stroke,
    paths,
    spanGaps: true,
    width: { area: 1, bars: 0 }[look as string] ?? 1.5,
    fill: { area: `${stroke}22`, bars: stroke }[look as string],
    dash: look === "dashes" ? [4, 4] : undefined,
    points: { show: look === "dots" || isSparse, size: isSparse ? 6 : 3.5, width: 0, fill: stroke },
    value: (_, value: number | null) => (value === null ? "" : writeY[yUnit](value)),
  };
}

/** The top of the y axis, which fits what is in the range. */
function highestIn(range: Range, { xs, series, marks }: Plot, chart: uPlot): number {
  const shown = series.filter((_, i) => chart.series[i + 1]?.show);
  const inside = shown.flatMap((one) => valuesIn(range, xs, one));
  // Between two values there is still the line from one to the other.
  const values = inside.length > 0 ? inside : shown.flatMap((one) => one.values.map((value) => value ?? 0));
  const lines = marks.flatMap(({ line = [] }) => piecesIn(range, line).flat());
  const all = [...values, ...lines.map(([, y]) => y), ...marks.map(({ y = 0 }) => y)];
  return 1.06 * all.reduce((a, b) => Math.max(a, b), 0) || 1;
}

function axisOptions(plot: Plot, range: Range): uPlot.Axis[] {
  const axis = { font, stroke: colour("muted"), grid: { stroke: colour("line"), width: 1 }, ticks: { show: false } };
  const ticks = (chart: uPlot) => xTicks(plot, range, chart.bbox.width / uPlot.pxRatio);
  const x: uPlot.Axis = {
    ...axis,
    size: plot.epoch === undefined ? 26 : 42,
    splits: (chart) => ticks(chart).map(({ at }) => at),
    values: (chart) => ticks(chart).map(({ label }) => label),
  };
  const y: uPlot.Axis = {
    ...axis,
    size: 68,
    splits: (chart, _, __, top) => yTicks(plot.yUnit, top, chart.bbox.height / uPlot.pxRatio),
    values: (_, splits) => splits.map(writeY[plot.yUnit]),
  };
  return [x, y];
}

function frameOf(chart: uPlot, range: Range): Frame {
  const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = chart.over;
  return { left, top, width, height, range, highest: chart.scales.y?.max ?? 1 };
}

function options(plot: Plot, range: Range): Omit<uPlot.Options, "width" | "height"> {
  const place: uPlot.Series = {
    label: plot.xUnit === "seconds" ? "Time" : plot.xUnit,
    value: (_, x: number | null) => (x === null ? "" : writeX(plot, x)),
  };
  return {
    legend: { markers: { width: 0, fill: (_, i) => colour(plot.series[i - 1]?.colour ?? "surface") } },
    cursor: { y: false, drag: { x: false, y: false, setScale: false }, sync: { key: "charts" } },
    scales: {
      x: { time: false, range: () => range },
      y: { range: (chart) => [0, highestIn(range, plot, chart)] },
    },
    axes: axisOptions(plot, range),
    series: [place, ...plot.series.map((one) => seriesOptions(one, plot, range))],
  };
}

/** For a chart that stands alone. */
function useOwnZoom({ xs, marks }: Plot): Zoom {
  const [chosen, to] = useState<Range>();
  const ends = marks.flatMap(({ x, line = [] }) => (x === undefined ? line.map(([end]) => end) : [x]));
  const whole: Range = [xs[0] ?? 0, Math.max(xs.at(-1) ?? 0, ...ends)];
  return { range: confined(chosen ?? whole, whole, lengthOf(whole) / 100), to };
}

export function Chart({ plot, height, about, zoom }: { plot: Plot; height: number; about: string; zoom?: Zoom }) {
  const [box, width] = useSize<HTMLDivElement>();
  const theme = useTheme();
  const [frame, setFrame] = useState<Frame>();
  const ownZoom = useOwnZoom(plot);
  const [from, to] = padded((zoom ?? ownZoom).range);
  const { chosen, handlers } = useZoomGestures([from, to], (zoom ?? ownZoom).to);
  const above = 8 + flagRow * flagsIn([from, to], plot.marks).length;
  useLayoutEffect(() => {
    if (!box.current || width === 0 || !theme) return;
    const range: Range = [from, to];
    const layout: Omit<uPlot.Options, "series"> = {
      width,
      height: height + above,
      padding: [above, 28, 0, 0],
      hooks: { draw: [(chart) => setFrame(frameOf(chart, range))] },
    };
    const chart = new uPlot(
      { ...options(plot, range), ...layout },
      [plot.xs, ...plot.series.map((one) => one.values)],
      box.current,
    );
    return () => chart.destroy();
  }, [box, plot, width, height, above, theme, from, to]);
  return (
    <div class="chart" role="img" aria-label={about} {...handlers}>
      <div ref={box} style={{ minHeight: `${height + above + 24}px` }} />
      {frame && <Marks marks={plot.marks} frame={frame} bars={plot.series.some(({ look }) => look === "bars")} chosen={chosen} />}
    </div>
  );
}
