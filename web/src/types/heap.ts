// The results of Go's packages trail, holder and survey.

export type Address = string;

export interface Subject {
  address: Address;
  class: string;
  class_object_of?: string;
  name?: string;
  entries?: number;
  length?: number;
}

export interface Sized extends Subject {
  shallow: number;
  retained: number;
  text?: string;
  value?: string;
  has_members?: boolean;
}

export interface Step extends Subject {
  via: "root" | "static" | "field" | "element" | "entry" | "local" | "class" | "superclass" | "loader";
  owner?: string;
  field?: string;
  index?: number;
  frame?: string;
  caller?: string;
  root?: string;
  weak?: boolean;
  skipped?: number;
}

export interface Content {
  class: string;
  objects: number;
  retained: number;
}

export interface Holder {
  path: Step[];
  retained: number;
  shared: number;
  similar: number;
  scattered?: boolean;
  inferred?: boolean;
  links?: number;
  contents: Content[] | null;
  inner?: { path: Step[]; similar: number; retained: number; contents: Content[] | null };
}

export interface Paths {
  objects?: number;
  weak: boolean;
  paths: { objects?: number; steps: Step[] }[];
}

export interface Dominated extends Sized {
  reference?: string;
}

export interface Level {
  parent: Sized | null;
  objects: (Dominated & { children: number })[];
  total: number;
}

export interface Field {
  name: string;
  owner?: string;
  type: string;
  /** The value as Java writes it. It is left out where values are hidden. */
  literal?: string;
  target?: Sized;
}

export interface Inspection extends Sized {
  reachable: boolean;
  root?: string;
  fields: Field[];
  class_address: Address;
  dominators: Sized[];
  more_dominators: boolean;
}

export interface ClassFacts extends Sized {
  loader: Sized;
  superclasses: Sized[];
  objects: number;
  instance_bytes: number;
  largest: Sized[];
  paths: Paths;
}

export interface HistogramRow {
  class?: string;
  package?: string;
  loader?: string;
  address?: Address;
  defined_by?: Address;
  in_package?: string;
  objects: number;
  shallow: number;
  retained: number;
}

export interface Tile {
  parent: number;
  objects: number;
  shallow: number;
  retained: number;
  sort?: "application" | "library" | "collection" | "array" | "platform";
  largest?: Dominated;
}

/** A thread's object may be in the lost part of a dump. */
export type BriefThread = Partial<Sized> & { failed?: boolean; at?: string };

export type Thread = Partial<Sized> & {
  failed: boolean;
  frames: { frame: string; retained: number; locals: Sized[]; skipped?: number; more_locals?: number }[];
  other_locals?: Sized[];
  more_other_locals?: number;
};

export interface Loader extends Sized {
  parent: Address | null;
  classes: number;
  instances: number;
  instance_bytes: number;
}
