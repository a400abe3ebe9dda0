// The collection that a link names by "file" and "line". A saved report has no server to find it, and looks itself.

import { peek, saved } from "../../api";
import { bytes, duration, number } from "../../format";
import { writeX } from "../../parts/chart/axis";
import { type Arguments, count, here, type Route } from "../../router";
import type { GcStretch, GcView } from "../../types/explorer";
import type { Point } from "../../types/gclog";
import { axisOf } from "./plots";

type Args = Route["args"];

function distance(lines: Point | GcStretch, line: number): number {
  return Math.max(0, lines.line - line, line - (lines.last_line ?? lines.line));
}

function nearest<T extends Point | GcStretch>(all: T[], line: number): T | undefined {
  return all.toSorted((a, b) => distance(a, line) - distance(b, line))[0];
}

function savedStretch(args: Args): GcStretch | undefined {
  const { stretches = [], runs = [], all_runs: all } = peek("gc") ?? {};
  const line = count(args.line);
  const inFile = stretches.filter(({ name }) => name === args.file);
  const found = nearest(inFile, line);
  const mayBeInUnsavedRun = found && line > 0 && runs.length !== all && distance(found, line) > 0;
  return mayBeInUnsavedRun ? undefined : found;
}

/** The arguments of the question for the run that the URL names. */
export function runAskedBy(args: Args): Arguments {
  if (!saved) return { run: count(args.run), file: args.file, line: count(args.line) };
  const run = savedStretch(args)?.run ?? count(args.run);
  return { run: run === peek("gc")?.run ? 0 : run };
}

export function linkedPoint(gc: GcView, args: Args): Point | undefined {
  if (!saved) return gc.marked;
  const stretch = savedStretch(args);
  const inFile = gc.points.filter(({ file = 0 }) => file === stretch?.file);
  return count(args.line) > 0 ? nearest(inFile, count(args.line)) : undefined;
}

function subjectOf(point: Point, line: number): string {
  if (point.count > 1) return `one of ${number(point.count)} collections that this report has as one point, from`;
  const kind = point.full_pause ? "full collection" : "collection";
  return point.line === line ? `a ${kind}, at` : `the nearest ${kind} is on line ${point.line}, at`;
}

function figuresOf({ count, before, after, metaspace, pause = 0, full_pause = 0 }: Point): string[] {
  const longest = Math.max(pause, full_pause);
  const [most, least] = count > 1 ? ["up to ", "down to "] : ["", ""];
  return [
    before && `Heap before: ${most}${bytes(before)}.`,
    after && `After: ${least}${bytes(after)}.`,
    metaspace && `Metaspace: ${most}${bytes(metaspace)}.`,
    longest && `Pause: ${most}${duration(longest / 1000)}.`,
  ].filter((figure) => typeof figure === "string");
}

export function Linked({ gc, point, args }: { gc: GcView; point: Point | undefined; args: Args }) {
  const line = count(args.line);
  if (!args.file || line === 0) return null;
  const source = `${args.file}:${line}`;
  if (!point) {
    return (
      <p class="callout warning" data-part="linked">
        <strong>{source}</strong> is in none of the runs {saved ? "of this report" : "of the GC logs"}.
      </p>
    );
  }
  const place = `${gc.axis.timed ? "" : "number "}${writeX(axisOf(gc), point.x)}`;
  return (
    <p class="callout" data-part="linked">
      <strong>{source}</strong>: {subjectOf(point, line)} {place}. {figuresOf(point).join(" ")}{" "}
      <a href={here({ run: gc.run, file: "", line: "" })}>Remove the mark</a>
    </p>
  );
}
