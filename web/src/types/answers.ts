import type * as heap from "./heap";
import type { Area, GC, Incident, Page } from "./incident";
import type { Model, Moment, Plan, Recording, Settings, Simulation } from "./model";
import type { Diff, Rows, Waste } from "./savings";

/** What each question is answered with. */
export interface Answers {
  incident: Incident;
  areas: { areas: Area[] };
  evidence: { pages: Page[] };
  gc: GC;
  treemap: { tiles: heap.Tile[] };
  top: heap.Level;
  children: heap.Level;
  histogram: { classes?: heap.HistogramRow[]; packages?: heap.HistogramRow[]; loaders?: heap.HistogramRow[]; total: number };
  /** The histogram without its retained sizes, which comes sooner. */
  census: Answers["histogram"];
  class: heap.ClassFacts;
  object: heap.Inspection;
  elements: { elements: heap.Field[]; total: number };
  members: { members: { key?: heap.Sized; value: heap.Sized | null }[]; total: number; is_map: boolean };
  referrers: { referrers: (heap.Sized & { reference: string; weak: boolean })[]; total: number };
  paths: heap.Paths;
  threads: { threads: heap.BriefThread[]; total: number };
  thread: heap.Thread;
  loaders: { loaders: heap.Loader[]; total: number; duplicate_classes: { class: string; copies: number }[] };
  waste: Waste;
  diff: Diff;
  tables: { tables: { name: string; about: string; columns: string[] }[]; functions: string };
  query: Rows;
  model: Model;
  plan: Plan;
  workload: { text: string; lab?: Partial<Settings> };
  simulation: Simulation;
  recording: Recording;
  step: Moment;
}

export type Question = keyof Answers;

/** A saved report may have had to cut an answer's lists and texts. */
export type Answer<Q extends Question> = Answers[Q] & { shortened?: boolean };
