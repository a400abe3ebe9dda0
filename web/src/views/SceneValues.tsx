// The variables and objects of a recorded program.

import type { ComponentChildren } from "preact";
import { plural } from "../format";
import { adjust, current } from "../router";
import type { Box, NamedValue } from "../types/step";

/** What marks values and objects: what changed since the stop before, and the object that the pointer is on. */
export interface Marks {
  since: number;
  pointed: string | undefined;
  point: (reference: string | undefined) => void;
}

function marked(reference: string, changed: number, marks: Marks) {
  return {
    "data-changed": changed > marks.since,
    "data-pointed": reference.startsWith("#") && reference === marks.pointed,
    onPointerEnter: () => marks.point(reference),
    onPointerLeave: () => marks.point(undefined),
  };
}

interface CutProps<T> {
  /** The list's name in the URL's argument "all". */
  name: string;
  items: T[];
  most: number;
  noun: string;
  children: (item: T, index: number) => ComponentChildren;
}

/** The start of a long list, and a button for the rest. */
export function Cut<T>({ name, items, most, noun, children }: CutProps<T>) {
  const whole = current().args.all?.split(",") ?? [];
  const shown = whole.includes(name) ? items : items.slice(0, most);
  return (
    <>
      {shown.map(children)}
      {shown.length < items.length && (
        <li>
          <button type="button" class="link" onClick={() => adjust({ all: [...whole, name].join(",") })}>
            Show {plural(items.length - most, `more ${noun}`)}
          </button>
        </li>
      )}
    </>
  );
}

/** A reference always has its object's number, also where that is a string. */
function Value({ of: { name, value, text, changed }, marks }: { of: NamedValue; marks: Marks }) {
  const reference = value.startsWith("#") ? value : "";
  const preview = text.startsWith(reference) ? text.slice(reference.length).trimStart() : text;
  return (
    <li {...marked(value, changed, marks)}>
      <b>{name}</b> {reference && <span class="reference">{reference} </span>}
      {preview}
    </li>
  );
}

export function Values({ values, marks }: { values: NamedValue[]; marks: Marks }) {
  return (
    <ul class="values">
      {values.map((value, i) => (
        <Value key={i} of={value} marks={marks} />
      ))}
    </ul>
  );
}

export function HeapObject({ box, marks }: { box: Box; marks: Marks }) {
  return (
    <li class="heap-object">
      <p {...marked(`#${box.id}`, box.changed, marks)}>
        <b class="reference">#{box.id}</b> <strong>{box.title}</strong> <span class="text">{box.literal}</span>
      </p>
      <Values values={box.fields} marks={marks} />
      <ul class="values items">
        <Cut name={String(box.id)} items={box.items} most={12} noun="element">
          {(item, i) => <Value key={i} of={item} marks={marks} />}
        </Cut>
        {box.lacks && <li class="muted">and {box.lacks}</li>}
      </ul>
    </li>
  );
}
