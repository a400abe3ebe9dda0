// The results of Go's packages waste, diff and query.

import type { Address } from "./heap";
import type { Page } from "./incident";

export interface Placed<T> {
  row: T & { class: string };
  where: string;
}

export interface Keeping {
  references: number;
  referents: number;
  bytes: number;
}

export type Finding = Placed<{ objects: number; gain: number; example: Address }>;
export type Duplicate = Placed<{ length: number; copies: number; gain: number; example: Address; text?: string }>;

export interface Garbage {
  class: string;
  objects: number;
  bytes: number;
}

export interface Waste {
  bytes: number;
  gain: number;
  categories: { kind: string; fix: string; objects: number; gain: number; findings: Finding[]; total: number }[];
  duplicates: Duplicate[];
  references: (Keeping & { strength: string; findings: Placed<Keeping>[] })[];
  unreachable: { objects: number; bytes: number; classes: Garbage[]; total: number };
  redacted: boolean;
}

export interface Change {
  before: { objects: number; bytes: number };
  after: { objects: number; bytes: number };
  growth: number;
  object_growth: number;
}

export interface Diff {
  page: Page;
  holders: (Change & { name: string; detail: string; address?: Address })[];
  total_holders: number;
  classes: (Change & { class: string })[];
  total_classes: number;
}

export type Cell = string | number | null;

export interface Rows {
  columns: string[];
  rows: Cell[][];
  more: boolean;
}
