// The ticks of a chart's axes, and how a place is written.

import { number } from "../../format";
import { lengthOf, type Range } from "./range";

export interface XAxis {
  /** What x counts. Only "seconds" are written as a time. */
  xUnit: string;
  /** The date at which x is 0, in seconds since 1970 on the clock that is to be shown. */
  epoch?: number;
}

export interface Tick {
  at: number;
  label: string;
}

const minute = 60;
const hour = 3600;
const day = 86400;

const countSteps = Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();
const byteSteps = Array.from({ length: 60 }, (_, power) => 2 ** power);
const fractionSteps = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5];
const timeSteps = [
  ...fractionSteps,
  ...[1, 2, 5, 10, 15, 30],
  ...[1, 2, 5, 10, 15, 30].map((n) => n * minute),
  ...[1, 2, 3, 6, 12].map((n) => n * hour),
  ...countSteps.map((n) => n * day),
];
const ySteps = { bytes: byteSteps, count: countSteps, ms: [...fractionSteps, ...countSteps] };

/** Has its units, so that it cannot be taken for a time of day: 1 h 5 min 30 s. */
function uptime(seconds: number): string {
  const ms = Math.round(Math.abs(seconds) * 1000);
  const whole = (unit: number) => Math.floor(ms / (unit * 1000));
  const parts = { d: whole(day), h: whole(hour) % 24, min: whole(minute) % 60, s: (ms % 60_000) / 1000 };
  const written = Object.entries(parts)
    .filter(([, amount]) => amount > 0)
    .map(([unit, amount]) => `${amount} ${unit}`);
  return written.length === 0 ? "0 s" : `${seconds < 0 ? "−" : ""}${written.join(" ")}`;
}

/** The time is as exact as the step. */
function dateAndTime(seconds: number, step: number): [date: string, time: string] {
  const written = new Date(Math.round(seconds * 1000)).toJSON() ?? "";
  const [date = "", time = ""] = written.split("T");
  if (step < 1) return [date, time.slice(0, "12:00:00.000".length)];
  return [date, time.slice(0, step < minute ? "12:00:00".length : "12:00".length)];
}

/** Writes a place, to the millisecond unless a longer step is given. */
export function writeX({ xUnit, epoch }: XAxis, x: number, step = 0): string {
  if (xUnit !== "seconds") return number(Math.round(x));
  if (epoch === undefined) return uptime(step < 1 ? x : Math.round(x));
  return dateAndTime(epoch + x, step).join(" ");
}

/** uPlot's own search for ticks never ends on some ranges, so the number of these is bounded. */
function multiples([from, to]: Range, step: number): number[] {
  const most = 50;
  const first = Math.ceil(from / step);
  const length = Math.min(most, Math.floor(to / step) - first + 1);
  return Array.from({ length }, (_, i) => (first + i) * step);
}

/** The date is under the first time of each day. */
function dateTicks([from, to]: Range, step: number, epoch: number): Tick[] {
  return multiples([from + epoch, to + epoch], step).map((seconds, i) => {
    const at = seconds - epoch;
    const [date, time] = dateAndTime(seconds, step);
    if (step >= day) return { at, label: date };
    const startsDay = i === 0 || dateAndTime(seconds - step, step)[0] !== date;
    return { at, label: startsDay ? `${time}\n${date}` : time };
  });
}

function ticksBy(axis: XAxis, range: Range, step: number): Tick[] {
  if (axis.epoch !== undefined) return dateTicks(range, step, axis.epoch);
  return multiples([Math.max(0, range[0]), range[1]], step).map((at) => ({ at, label: writeX(axis, at) }));
}

function widthOf({ label }: Tick): number {
  const letter = 7;
  return letter * Math.max(...label.split("\n").map((line) => line.length));
}

/** The closest ticks whose labels have room in that many pixels. */
export function xTicks(axis: XAxis, range: Range, width: number): Tick[] {
  const [leastSpace, gap] = [56, 14];
  for (const step of axis.xUnit === "seconds" ? timeSteps : countSteps) {
    const space = (width * step) / lengthOf(range);
    if (space < leastSpace) continue;
    const ticks = ticksBy(axis, range, step);
    if (ticks.every((tick) => widthOf(tick) + gap <= space)) return ticks;
  }
  return [];
}

export function yTicks(unit: keyof typeof ySteps, top: number, height: number): number[] {
  const leastSpace = 28;
  const step = ySteps[unit].find((one) => (height * one) / top >= leastSpace);
  return step === undefined ? [0] : multiples([0, top], step);
}
