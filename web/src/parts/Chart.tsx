import { useLayoutEffect } from "preact/hooks";
import uPlot from "uplot";
import { bytes, duration, number } from "../format";
import { useSize } from "../hooks";
import { colour, useTheme } from "../theme";

export interface Series {
  label: string;
  /** The name of a colour of the theme. */
  colour: string;
  values: (number | null)[];
  look: "line" | "area" | "dots" | "bars" | "dashes";
}

/** A line across the chart at some x or y, or between two points. */
export interface Mark {
  label: string;
  colour: string;
  x?: number;
  y?: number;
  line?: [x: number, y: number][];
  dashed?: boolean;
}

export interface Plot {
  xs: number[];
  /** What x counts. Only seconds are written as a time. */
  xUnit: string;
  yUnit: "bytes" | "ms" | "count";
  series: Series[];
  marks: Mark[];
}

const timeSteps = [0.001, 0.005, 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30]
  .concat([1, 2, 5, 10, 15, 30].map((minutes) => minutes * 60))
  .concat([1, 2, 3, 6, 12, 24, 48, 120, 240, 720, 2400].map((hours) => hours * 3600));
const byteSteps = Array.from({ length: 50 }, (_, power) => 2 ** power);
const font = '12px "Inter", system-ui, sans-serif';

function clock(seconds: number): string {
  if (seconds < 120) return `${Number(seconds.toFixed(3))} s`;
  const two = (n: number) => String(Math.floor(n)).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
}

function drawMarks(chart: uPlot, marks: Mark[]): void {
  const { ctx, bbox } = chart;
  const scale = devicePixelRatio;
  const at = (x: number, y: number) => [chart.valToPos(x, "x", true), chart.valToPos(y, "y", true)] as const;
  const [left, right, top] = [chart.scales.x?.min ?? 0, chart.scales.x?.max ?? 0, chart.scales.y?.max ?? 0];
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, 0, bbox.width + 2 * scale, bbox.top + bbox.height);
  ctx.clip();
  ctx.font = `600 ${font.replace("12", String(12 * scale))}`;
  ctx.textBaseline = "bottom";
  let uprights = 0;
  for (const { label, x, y = 0, line, dashed, colour: name } of marks) {
    const ends = line?.map((end) => at(...end)) ?? (x === undefined ? [at(left, y), at(right, y)] : [at(x, top), at(x, 0)]);
    const [start = [0, 0], end = start] = ends;
    // Labels of upright lines near one another go one above the other.
    const rise = x === undefined ? 0 : 15 * scale * uprights++;
    ctx.strokeStyle = ctx.fillStyle = colour(name);
    ctx.lineWidth = (line ? 2 : 1.5) * scale;
    ctx.setLineDash(dashed ? [6 * scale, 4 * scale] : []);
    ctx.beginPath();
    ctx.moveTo(start[0], start[1] - (x === undefined ? 0 : rise + 16 * scale));
    ctx.lineTo(...end);
    ctx.stroke();
    const middle = (start[1] + end[1]) / 2;
    const below = middle + 26 * scale < bbox.top + bbox.height;
    const [textX, textY] = line ? [(start[0] + end[0]) / 2, middle + (below ? 26 : -12) * scale] : start;
    ctx.textAlign = line || textX < bbox.left + bbox.width / 2 ? "left" : "right";
    ctx.fillText(label, textX + (ctx.textAlign === "left" ? 6 : -6) * scale, textY - rise - 3 * scale);
  }
  ctx.restore();
}

function seriesOptions({ label, colour: name, look }: Series, write: (value: number) => string): uPlot.Series {
  const stroke = colour(name);
  const paths = { dots: () => null, bars: uPlot.paths.bars?.({ size: [0.7, 5, 1.5] }) }[look as string];
  return {
    label,
    stroke,
    paths,
    spanGaps: true,
    width: { area: 1, bars: 0 }[look as string] ?? 1.5,
    fill: { area: `${stroke}22`, bars: stroke }[look as string],
    dash: look === "dashes" ? [4, 4] : undefined,
    points: { show: look === "dots", size: 5, fill: stroke },
    value: (_, value: number | null) => (value === null ? "" : write(value)),
  };
}

function options({ xs, xUnit, yUnit, series, marks }: Plot): Omit<uPlot.Options, "width" | "height"> {
  const writeX = xUnit === "seconds" ? clock : number;
  const writeY = { bytes, count: number, ms: (ms: number) => duration(ms / 1000) }[yUnit];
  const ends = marks.flatMap((mark) => mark.line ?? [[mark.x ?? 0, mark.y ?? 0] as const]);
  const [first, last] = [xs[0] ?? 0, xs.at(-1) ?? 0];
  const [farthest, highest] = [Math.max(last, ...ends.map(([x]) => x)), Math.max(0, ...ends.map(([, y]) => y))];
  const axis = { font, stroke: colour("muted"), grid: { stroke: colour("line"), width: 1 }, ticks: { show: false } };
  return {
    padding: [4 + 16 * Math.max(1, marks.filter((mark) => mark.x !== undefined).length), 32, 0, 0],
    legend: { markers: { width: 0, fill: (_, i) => colour(series[i - 1]?.colour ?? "surface") } },
    cursor: { y: false, drag: { x: true, y: false }, sync: { key: "charts" } },
    scales: {
      // Unless the user has zoomed in, the marks must fit too.
      x: { time: false, range: (_, min, max) => (min <= first && max >= last ? [first, farthest || 1] : [min, max]) },
      y: { range: (_, __, max) => [0, 1.04 * Math.max(max ?? 0, highest) || 1] },
    },
    axes: [
      {
        ...axis,
        size: 32,
        space: 90,
        incrs: xUnit === "seconds" ? timeSteps : undefined,
        values: (_, ticks) => ticks.map(writeX),
      },
      { ...axis, size: 72, incrs: yUnit === "bytes" ? byteSteps : undefined, values: (_, ticks) => ticks.map(writeY) },
    ],
    series: [
      { label: xUnit === "seconds" ? "Time" : xUnit, value: (_, x: number | null) => (x === null ? "" : writeX(x)) },
      ...series.map((one) => seriesOptions(one, writeY)),
    ],
    hooks: { draw: [(chart) => drawMarks(chart, marks)] },
  };
}

export function Chart({ plot, height, about }: { plot: Plot; height: number; about: string }) {
  const [box, width] = useSize<HTMLDivElement>();
  const theme = useTheme();
  useLayoutEffect(() => {
    if (!box.current || width === 0 || !theme) return;
    const chart = new uPlot({ ...options(plot), width, height }, [plot.xs, ...plot.series.map((one) => one.values)], box.current);
    return () => chart.destroy();
  }, [box, plot, width, height, theme]);
  return <div class="chart" ref={box} role="img" aria-label={about} style={{ minHeight: `${height + 32}px` }} />;
}
