// The results of Go's packages report, gclog and explorer.

import type { Holder, Step } from "./heap";

export interface Fact {
  label: string;
  lines: string[] | null;
  command?: boolean;
}

export interface Block {
  heading?: string;
  paragraph?: string;
  facts?: Fact[];
  table?: { columns: string[]; rows: string[][]; names: number };
  listing?: string[];
}

export interface Page {
  title: string;
  blocks: Block[];
}

export interface Dump {
  file: string;
  version?: string;
  jdk: number;
  other_process: boolean;
  objects: number;
  live: number;
  limit?: number;
  holders: Holder[];
  /** What keeps a class loader alive, where class metadata ran out. */
  pin?: Step[];
  damage?: string[];
}

export interface Incident {
  area: string;
  kind: string;
  confidence: string;
  summary: string;
  culprit: string;
  page: Page;
  files: string[];
  blames_holder: boolean;
  dump?: Dump;
}

export interface Area {
  id: string;
  name: string;
  within?: string;
  jdks: { from?: number; to?: number };
  summary: string;
  page: Page;
}

export interface Spot {
  x: number;
  bytes: number;
}

export interface Point {
  x: number;
  before?: number;
  after?: number;
  live?: number;
  capacity?: number;
  metaspace?: number;
  pause?: number;
  full_pause?: number;
}

export interface GC {
  file: string;
  failed: boolean;
  other_process: boolean;
  summary: {
    collector?: string;
    jvm_version?: string;
    runs: number;
    pauses: number;
    full_gcs: number;
    p99_pause_ms: number;
    max_pause_ms: number;
    throughput_percent?: number;
    allocation_bytes_per_second?: number;
    exhausted?: string;
    distress?: string;
    trend?: {
      shape: "rising" | "flat" | "jump" | "unproven";
      from_bytes: number;
      to_bytes: number;
      seconds: number;
      bytes_per_hour?: number;
      seconds_left?: number;
    };
  };
  timeline: {
    timed: boolean;
    points: Point[];
    limit: number;
    trend?: Spot[];
    forecast?: Spot[];
    distress?: number;
    failure?: number;
    fullest?: number;
  };
}
