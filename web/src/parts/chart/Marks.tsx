// What is drawn over a chart's series.

import { includes, type Range, shareOf } from "./range";

type Spot = [x: number, y: number];

/** A line across the chart at some x or y, or through some points. */
export interface Mark {
  label: string;
  /** The name of a colour of the theme. */
  colour: string;
  x?: number;
  y?: number;
  line?: Spot[];
  dashed?: boolean;
  /** Fills the flag of a mark at an x. */
  strong?: boolean;
}

/** The plot's place within the chart, in pixels, and what it shows. */
export interface Frame {
  left: number;
  top: number;
  width: number;
  height: number;
  range: Range;
  highest: number;
}

/** Each mark at an x has a row above the plot for its flag. */
export const flagRow = 22;

/** The parts of a line that are within a range. */
export function piecesIn([from, to]: Range, line: Spot[]): [Spot, Spot][] {
  return line.slice(1).flatMap(([x2, y2], i): [Spot, Spot][] => {
    const [x1, y1] = line[i] ?? [x2, y2];
    if (x2 < from || x1 > to) return [];
    const at = (x: number): Spot => [x, y1 + ((y2 - y1) * (x - x1)) / (x2 - x1)];
    return [[x1 < from ? at(from) : [x1, y1], x2 > to ? at(to) : [x2, y2]]];
  });
}

function toneOf({ colour }: Mark) {
  return { "--tone": `var(--${colour})` };
}

function Line({ mark, frame, bars }: { mark: Mark; frame: Frame; bars: boolean }) {
  const { range, width, height, highest } = frame;
  const pixels = ([x, y]: Spot) => `${(shareOf(range, x) * width).toFixed(1)} ${((1 - y / highest) * height).toFixed(1)}`;
  const draw = (look: string, pieces: Spot[][]) => (
    <path
      class={mark.dashed ? `${look} dashed` : look}
      style={toneOf(mark)}
      d={pieces.map((ends) => `M${ends.map(pixels).join("L")}`).join("")}
    />
  );
  const { x, y = 0, line } = mark;
  if (line) return draw("line", piecesIn(range, line));
  if (x === undefined) return draw("level", [range.map((end): Spot => [end, y])]);
  // Among bars, an upright line would pass for the longest of them.
  return bars ? null : draw("upright", [[0, highest].map((end): Spot => [x, end])]);
}

function Label({ mark, frame, row }: { mark: Mark; frame: Frame; row: number }) {
  if (mark.x === undefined) {
    const bottom = `${(100 * (mark.y ?? 0)) / frame.highest}%`;
    return (
      <span class="level-label" style={{ ...toneOf(mark), bottom }}>
        {mark.label}
      </span>
    );
  }
  const share = shareOf(frame.range, mark.x);
  const place = { left: `${100 * share}%`, height: `${flagRow * (row + 1)}px` };
  return (
    <span class="signpost" data-side={share > 0.5 ? "left" : "right"} style={{ ...toneOf(mark), ...place }}>
      <span class={mark.strong ? "strong" : undefined}>{mark.label}</span>
    </span>
  );
}

export function flagsIn(range: Range, marks: Mark[]): Mark[] {
  return marks.filter(({ x }) => x !== undefined && includes(range, x));
}

export function Marks({ marks, frame, bars, chosen }: { marks: Mark[]; frame: Frame; bars: boolean; chosen?: Range }) {
  const { left, top, width, height, range } = frame;
  // A flag leans towards the middle, so the outermost goes highest, and no pole crosses a label.
  const fromMiddle = ({ x = 0 }: Mark) => Math.abs(shareOf(range, x) - 0.5);
  const flags = flagsIn(range, marks).toSorted((a, b) => fromMiddle(a) - fromMiddle(b));
  const others = marks.filter(({ x }) => x === undefined);
  const levels = others.filter(({ line }) => !line);
  const place = { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` };
  return (
    <div class="marks" style={place} data-highest={frame.highest}>
      <svg aria-hidden="true">
        {[...others, ...flags].map((mark, i) => (
          <Line key={i} mark={mark} frame={frame} bars={bars} />
        ))}
      </svg>
      {[...flags, ...levels].map((mark, i) => (
        <Label key={i} mark={mark} frame={frame} row={i} />
      ))}
      {chosen && chosen[0] >= 0 && chosen[1] <= 1 && (
        <span class="chosen" style={{ left: `${100 * chosen[0]}%`, right: `${100 * (1 - chosen[1])}%` }} />
      )}
    </div>
  );
}
