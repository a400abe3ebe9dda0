// The ways in which a Tree can go on from an object.

import type { ComponentChildren } from "preact";
import type { Answer, Question } from "../api";
import { liveBytes, valuesHidden } from "../api";
import { number, shortClass } from "../format";
import type { Address } from "../types/heap";
import type { Field, Member, Sized } from "../types/inspect";
import { ObjectName } from "./Names";

export interface Row {
  label?: ComponentChildren;
  /** A row is an object, or a plain value. */
  object?: Sized;
  value?: ComponentChildren;
  /** These replace the object's, where the row stands for more. */
  sizes?: Pick<Sized, "shallow" | "retained">;
  /** A row opens to the answer to a question, or to rows that are known already. */
  below?: Branch;
  parts?: Row[];
  startsOpen?: boolean;
}

/** A question, and how its answer becomes rows. */
export interface Branch {
  question: Question;
  at?: Address;
  rows: (answer: unknown, from: number) => { rows: Row[]; total: number };
}

function branch<Q extends Question>(
  question: Q,
  at: Address | undefined,
  rows: (answer: Answer<Q>, from: number) => [Row[], number],
): Branch {
  return {
    question,
    at,
    rows: (answer, from) => {
      const [list, total] = rows(answer as Answer<Q>, from);
      return { rows: list, total };
    },
  };
}

/** Keeps the last word of "field com.example.Cart.items". */
export function shortReference(reference: string | undefined): string | undefined {
  if (reference?.startsWith("local")) return "local";
  return reference?.includes("field ") ? reference.slice(reference.lastIndexOf(".") + 1) : reference;
}

export function dominated(at?: Address): Branch {
  return branch(at ? "children" : "top", at, ({ objects, total }) => [
    objects.map((object) => ({
      label: object.reference && <code title={object.reference}>{shortReference(object.reference)}</code>,
      object,
      below: object.children > 0 ? dominated(object.address) : undefined,
      // The way to where the memory is, as far as that is one way.
      startsOpen: object.retained > liveBytes / 3 && object.children < 100,
    })),
    total,
  ]);
}

export function outgoing(object: Sized): Branch {
  if (object.has_members) return members(object.address);
  return object.length === undefined ? fields(object.address) : elements(object.address);
}

const hidden = (
  <span class="muted" title="Save the report with --show-values to see it">
    hidden
  </span>
);
const nothing = <span class="keyword">null</span>;

function fieldRow({ name, owner, type, literal, target }: Field): Row {
  const label = <code title={owner && `Declared by ${owner}`}>{name}</code>;
  if (target) return { label, object: target, below: outgoing(target) };
  const value = (
    <span class="object">
      {literal === undefined ? hidden : <span class={literal === "null" ? "keyword" : "literal"}>{literal}</span>}
      <span class="muted">{type === "object" ? literal !== "null" && "not in the dump" : shortClass(type)}</span>
    </span>
  );
  return { label, value };
}

export function fields(at: Address): Branch {
  return branch("object", at, (object) => [object.fields.map(fieldRow), object.fields.length]);
}

export function elements(at: Address): Branch {
  return branch("elements", at, ({ elements, total }) =>
    valuesHidden && elements.length === 0 && total > 0 ? [[{ value: hidden }], 1] : [elements.map(fieldRow), total],
  );
}

function memberRow(label: ComponentChildren, object: Sized | null | undefined): Row {
  return object ? { label, object, below: outgoing(object) } : { label, value: nothing };
}

function entryRow({ key, value, shallow, retained }: Member): Row {
  const label = <span class="key">{key ? <ObjectName of={key} /> : nothing} →</span>;
  const parts = [memberRow(<code>key</code>, key), { ...memberRow(<code>value</code>, value), startsOpen: true }];
  return { label, object: value ?? undefined, value: nothing, sizes: { shallow, retained }, parts };
}

export function members(at: Address): Branch {
  return branch("members", at, ({ members, total, is_map }, from) => [
    members.map((member, i) => (is_map ? entryRow(member) : memberRow(<code>[{number(from + i)}]</code>, member.value))),
    total,
  ]);
}

export function incoming(at: Address): Branch {
  return branch("referrers", at, ({ referrers, total }) => [
    referrers.map((object) => ({
      label: <code title={object.reference}>{shortReference(object.reference)}</code>,
      object,
      below: incoming(object.address),
    })),
    total,
  ]);
}
