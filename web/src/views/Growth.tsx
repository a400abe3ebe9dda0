import { available, useAnswer } from "../api";
import { bytes, number } from "../format";
import { Await } from "../parts/Await";
import { Blocks, Prose } from "../parts/Blocks";
import { Bar, Card, Choices, Heading } from "../parts/Layout";
import { ClassName, LinkTo } from "../parts/Names";
import { type Column, Table } from "../parts/Table";
import { count, go, here, href, type Route } from "../router";
import type { Class } from "../types/diff";
import type { DumpList, GrownHolder } from "../types/explorer";

type Change = Omit<Class, "class">;

function signed(n: number, write: (n: number) => string): string {
  return n === 0 ? "0" : (n > 0 ? "+" : "−") + write(Math.abs(n));
}

function Changes<T extends Change>({ rows, total, first }: { rows: T[]; total: number; first: Column<T>[] }) {
  const largest = Math.max(...rows.map((row) => Math.abs(row.growth)));
  const growth = (row: T) => (
    <span class={row.growth > 0 ? "growth danger" : "growth good"}>
      {signed(row.growth, bytes)} <Bar part={Math.abs(row.growth)} whole={largest} />
    </span>
  );
  const columns: Column<T>[] = [
    ...first,
    { title: "Before", look: "number", weight: "minor", cell: (row) => bytes(row.before.bytes) },
    { title: "After", look: "number", weight: "minor", cell: (row) => bytes(row.after.bytes) },
    { title: "Growth", look: "number", cell: growth },
  ];
  return (
    <>
      <Table columns={columns} rows={rows} empty="Nothing changed." />
      {rows.length < total && (
        <p class="note">
          These are the largest {rows.length} of {number(total)} changes.
        </p>
      )}
    </>
  );
}

const holderColumn: Column<GrownHolder> = {
  title: "Holder",
  cell: ({ name, detail, address }) => (
    <span class="wraps">
      <LinkTo view="object" at={address}>
        <Prose text={name} />
      </LinkTo>
      <small class="below">{detail}</small>
    </span>
  ),
};

const classColumn: Column<Class> = {
  title: "Class",
  look: "name",
  cell: (row) => (
    <a href={href("histogram", { q: row.class })}>
      <ClassName name={row.class} />
    </a>
  ),
};

const objectsColumn: Column<Change> = { title: "Objects", look: "number", cell: (row) => signed(row.object_growth, number) };

/** The dumps to compare, by their numbers from 1. */
type Pair = Pick<DumpList, "before" | "after">;

/** The first pair has no arguments, so that it is the answer that whyoom prepares and saves. */
function argumentsFor(pair: Pair, dumps: DumpList): Partial<Pair> {
  return pair.before === dumps.before && pair.after === dumps.after ? { before: undefined, after: undefined } : pair;
}

function PairChooser({ pair, dumps }: { pair: Pair; dumps: DumpList }) {
  const swapped = { before: pair.after, after: pair.before };
  const changed = (side: keyof Pair, n: number) => (swapped[side] === n ? swapped : { ...pair, [side]: n });
  const chooser = (side: keyof Pair, label: string) => (
    <label>
      {label}
      <select
        name={side}
        value={pair[side]}
        onChange={(event) => go(here(argumentsFor(changed(side, Number(event.currentTarget.value)), dumps)))}
      >
        {dumps.names.map((name, i) => (
          <option key={i} value={i + 1} disabled={!available("diff", argumentsFor(changed(side, i + 1), dumps))}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <div class="tools pair">
      {chooser("before", "Before")}
      {chooser("after", "After")}
      <a class="button" href={here(argumentsFor(swapped, dumps))}>
        Swap
      </a>
    </div>
  );
}

function Comparison({ dumps, args }: { dumps: DumpList; args: Route["args"] }) {
  const pair = { before: count(args.before) || dumps.before, after: count(args.after) || dumps.after };
  return (
    <>
      <PairChooser pair={pair} dumps={dumps} />
      <Await asked={useAnswer("diff", argumentsFor(pair, dumps))} doing="Comparing the dumps">
        {(diff) => (
          <>
            <Card title={diff.page.title}>
              <Blocks blocks={diff.page.blocks} />
            </Card>
            <Card flush>
              {args.by === "class" ? (
                <Changes rows={diff.classes} total={diff.total_classes} first={[classColumn, objectsColumn]} />
              ) : (
                <Changes rows={diff.holders} total={diff.total_holders} first={[holderColumn]} />
              )}
            </Card>
          </>
        )}
      </Await>
    </>
  );
}

export function Growth({ args }: Route) {
  const byClass = args.by === "class";
  return (
    <>
      <Heading title="What grew" about="Addresses differ between dumps, so a holder is identified by the fields that lead to it.">
        <Choices
          label="Group by"
          choices={[
            [here({ by: "" }), "Holder", !byClass],
            [here({ by: "class" }), "Class", byClass],
          ]}
        />
      </Heading>
      <Await asked={useAnswer("dumps")}>{(dumps) => <Comparison dumps={dumps} args={args} />}</Await>
    </>
  );
}
