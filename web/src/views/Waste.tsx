import type { ComponentChildren } from "preact";
import { useAnswer } from "../api";
import { bytes, number, percent, plural } from "../format";
import { Await } from "../parts/Await";
import { Prose } from "../parts/Blocks";
import { HiddenValues } from "../parts/HiddenValues";
import { Bar, Card, Heading } from "../parts/Layout";
import { ClassName, LinkTo } from "../parts/Names";
import { type Column, Table } from "../parts/Table";
import { href, type Route } from "../router";
import type { PlacedDuplicate, PlacedFinding, PlacedReferrer, WasteView } from "../types/explorer";
import type { Garbage } from "../types/waste";

function What({ of, text }: { of: PlacedFinding | PlacedDuplicate | PlacedReferrer; text?: string }) {
  return (
    <>
      <LinkTo view="object" at={"example" in of.row ? of.row.example : undefined} title="Inspect an example">
        <ClassName name={of.row.class} />
      </LinkTo>{" "}
      {text !== undefined && <span class="text">{JSON.stringify(text)}</span>}
      <small class="below">{of.where}</small>
    </>
  );
}

const findingColumns: Column<PlacedFinding>[] = [
  { title: "What, and the field responsible", look: "name", cell: (finding) => <What of={finding} /> },
  { title: "Objects", look: "number", cell: ({ row }) => number(row.objects) },
  { title: "Gain", look: "number", cell: ({ row }) => bytes(row.gain) },
];

const duplicateColumns: Column<PlacedDuplicate>[] = [
  { title: "Value", look: "name", cell: (duplicate) => <What of={duplicate} text={duplicate.row.text} /> },
  { title: "Length", look: "number", weight: "minor", cell: ({ row }) => number(row.length) },
  { title: "Copies", look: "number", cell: ({ row }) => number(row.copies) },
  { title: "Gain", look: "number", cell: ({ row }) => bytes(row.gain) },
];

const referenceColumns: Column<PlacedReferrer>[] = [
  { title: "Referents", look: "name", cell: (referrer) => <What of={referrer} /> },
  { title: "References", look: "number", weight: "lesser", cell: ({ row }) => number(row.references) },
  { title: "Not strongly held", look: "number", cell: ({ row }) => number(row.referents) },
  { title: "Retained", look: "number", cell: ({ row }) => bytes(row.bytes) },
];

const garbageColumns: Column<Garbage>[] = [
  { title: "Class", look: "name", cell: (row) => <ClassName name={row.class} /> },
  { title: "Objects", look: "number", cell: (row) => number(row.objects) },
  { title: "Shallow", look: "number", cell: (row) => bytes(row.bytes) },
];

interface Section {
  id: string;
  about: string;
  count: string;
  size?: number;
  table: ComponentChildren;
}

function sectionsOf({ categories, duplicates, references, unreachable, phd }: WasteView): [Section[], Section[]] {
  const savings = categories.map(({ kind, fix, objects, gain, findings }) => ({
    id: kind,
    about: fix,
    count: plural(objects, "object"),
    size: gain,
    table: <Table columns={findingColumns} rows={findings} />,
  }));
  const others = [
    {
      id: "most-copied-values",
      about: "The strings and arrays whose copies take most.",
      count: plural(duplicates.length, "value"),
      table: <Table columns={duplicateColumns} rows={duplicates} />,
    },
    ...references.map(({ strength, references, bytes, findings }) => ({
      id: `${strength}-references`,
      about: "Objects that only these references keep alive.",
      count: plural(references, "reference"),
      size: bytes,
      table: <Table columns={referenceColumns} rows={findings} empty="They keep nothing alive by themselves." />,
    })),
    {
      id: "unreachable-objects",
      about: "Garbage in the dump. The other views do not count it.",
      count: plural(unreachable.objects, "object"),
      size: unreachable.bytes,
      table: <Table columns={garbageColumns} rows={unreachable.classes} />,
    },
  ];
  // A PHD can show neither copies nor garbage.
  return [savings, phd ? others.filter(({ id }) => id.endsWith("-references")) : others];
}

function titleOf({ id }: Section): string {
  return id.charAt(0).toUpperCase() + id.slice(1).replaceAll("-", " ");
}

function Sections({ waste, kind }: { waste: WasteView; kind: string | undefined }) {
  const [savings, others] = sectionsOf(waste);
  const chosen = [...savings, ...others].find(({ id }) => id === kind) ?? savings[0];
  const list = (sections: Section[], whole: number) => (
    <ul class="roster">
      {sections.map((section) => (
        <li key={section.id}>
          <a href={href("waste", { kind: section.id })} aria-current={section === chosen}>
            <strong>{titleOf(section)}</strong>
            <span class="number">{section.size !== undefined && bytes(section.size)}</span>
            <span class="muted">{section.count}</span>
            {whole > 0 && <Bar part={section.size ?? 0} whole={whole} />}
          </a>
        </li>
      ))}
    </ul>
  );
  return (
    <>
      {waste.redacted && <p class="callout warning">The dump is redacted, so duplicates and constant arrays cannot be found.</p>}
      {waste.phd && <p class="callout warning">A PHD has no values, so duplicate strings and arrays cannot be found.</p>}
      <div class="with-list">
        <div class="stack">
          <Card flush title={`${bytes(waste.gain)} could be saved`} aside={`${percent(waste.gain, waste.bytes)} of the heap`}>
            {list(savings, waste.gain)}
          </Card>
          <Card flush>{list(others, 0)}</Card>
        </div>
        {chosen && (
          <Card flush title={titleOf(chosen)} aside={<Prose text={chosen.about} />}>
            {chosen.table}
          </Card>
        )}
      </div>
    </>
  );
}

export function Waste({ args }: Route) {
  return (
    <>
      <Heading title="Waste" about="Memory that the program could save. No byte is counted twice." />
      <Await asked={useAnswer("waste")} doing="Looking at every object">
        {(waste) => <Sections waste={waste} kind={args.kind} />}
      </Await>
      <HiddenValues />
    </>
  );
}
