import { useMemo } from "preact/hooks";
import type { Answer } from "../api";
import { liveBytes, useAnswer } from "../api";
import { matches, number, plural } from "../format";
import { Await, Loading } from "../parts/Await";
import { Card, Choices, Clear, Heading, Search, Share } from "../parts/Layout";
import { ClassName, LinkTo } from "../parts/Names";
import { type Column, Table } from "../parts/Table";
import { href, type Route } from "../router";
import type { HistogramRow } from "../types/inspect";

const groupings = { class: "Class", package: "Package", loader: "Loader" };

function nameOf(row: HistogramRow): string {
  return row.class ?? row.package ?? row.loader ?? "";
}

function Name({ row }: { row: HistogramRow }) {
  if (row.class === undefined) {
    return (
      <a href={href("histogram", { package: row.package, loader: row.address })}>
        {nameOf(row)} <span class="address">{row.address}</span>
      </a>
    );
  }
  return (
    <>
      <LinkTo view="class" at={row.address}>
        <ClassName name={row.class} />
      </LinkTo>
      {row.duplicated && <small class="below">of loader {row.defined_by}</small>}
    </>
  );
}

const columns: Column<HistogramRow>[] = [
  { title: "Name", look: "name", cell: (row) => <Name row={row} />, sortBy: nameOf },
  { title: "Objects", look: "number", weight: "minor", cell: (row) => number(row.objects), sortBy: (row) => row.objects },
  {
    title: "Shallow",
    look: "number",
    cell: (row) => <Share part={row.shallow} whole={liveBytes} />,
    sortBy: (row) => row.shallow,
  },
  {
    title: "Retained",
    look: "number",
    cell: (row) => <Share part={row.retained} whole={liveBytes} />,
    sortBy: (row) => row.retained,
  },
];

const columnsMeanwhile = columns.with(-1, { title: "Retained", look: "number", cell: () => <span class="share muted">…</span> });

function Rows({ histogram, args, whole }: { histogram: Answer<"histogram">; args: Route["args"]; whole: boolean }) {
  const { q = "", loader, package: inPackage } = args;
  const rows = useMemo(() => {
    const all = histogram.classes ?? histogram.packages ?? histogram.loaders ?? [];
    const inGroup = (row: HistogramRow) => (!loader || row.defined_by === loader) && (!inPackage || row.in_package === inPackage);
    return all.filter((row) => inGroup(row) && matches(nameOf(row), q));
  }, [histogram, q, loader, inPackage]);
  const noun: [string, string?] = histogram.classes ? ["class", "classes"] : [args.by ?? ""];
  const objects = rows.reduce((sum, row) => sum + row.objects, 0);
  return (
    <Card
      flush
      title={(rows.length < histogram.total ? `${number(rows.length)} of ` : "") + plural(histogram.total, ...noun)}
      aside={whole ? plural(objects, "object") : <Loading doing="Working out exact retained sizes" />}
    >
      <Table columns={whole ? columns : columnsMeanwhile} rows={rows} sorted="Shallow" empty="Nothing matches." />
    </Card>
  );
}

export function Histogram({ args }: Route) {
  const by = args.by ?? "class";
  const asked = useAnswer("histogram", { by });
  const census = useAnswer("census", asked.value ? null : { by }).value;
  return (
    <>
      <Heading title="Histogram" about="Retained is what would be freed without all of a row's objects, so rows overlap.">
        {args.loader && <Clear argument="loader">Loader {args.loader}</Clear>}
        {args.package && <Clear argument="package">{args.package}</Clear>}
        <Search label="Filter by name" value={args.q ?? ""} />
        <Choices
          label="Group by"
          choices={Object.entries(groupings).map(([id, name]) => [href("histogram", { by: id, q: args.q }), name, id === by])}
        />
      </Heading>
      <Await asked={{ ...asked, value: asked.value ?? census }} doing="Counting">
        {(histogram) => <Rows histogram={histogram} args={args} whole={Boolean(asked.value)} />}
      </Await>
    </>
  );
}
