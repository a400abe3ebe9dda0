import type { Answer } from "../api";
import { liveBytes, useAnswer } from "../api";
import { bytes, matches, number, plural } from "../format";
import { Await } from "../parts/Await";
import { Card, Choices, Heading, Search, Share } from "../parts/Layout";
import { ClassName, LinkTo, ObjectName, shortName } from "../parts/Names";
import { type Column, Table } from "../parts/Table";
import { href, type Route } from "../router";
import type { DescribedLoader as Loader } from "../types/explorer";

type Duplicate = Answer<"loaders">["duplicate_classes"][number];

function Described({ loader }: { loader: Loader }) {
  return (
    <>
      {loader.state === "stopped" && <span class="badge">stopped</span>} <ObjectName of={loader} />
      {loader.lines.map((line) => (
        <small key={line} class="trait">
          {line}
        </small>
      ))}
    </>
  );
}

function isFound(loader: Loader, search: string): boolean {
  return [loader.class, loader.name, loader.address, ...loader.lines].some((text) => matches(text, search));
}

function loaderColumns(loaders: Loader[]): Column<Loader>[] {
  const byAddress = new Map(loaders.map((loader) => [loader.address, loader]));
  const parentOf = ({ parent }: Loader) => {
    const known = byAddress.get(parent ?? "");
    return (
      <LinkTo view="object" at={parent ?? undefined}>
        {known ? (known.name ?? shortName(known)) : parent}
      </LinkTo>
    );
  };
  return [
    { title: "Loader", look: "name", cell: (loader) => <Described loader={loader} />, sortBy: (loader) => loader.class },
    { title: "Parent", weight: "lesser", cell: parentOf },
    {
      title: "Classes",
      look: "number",
      cell: (loader) => <a href={href("histogram", { loader: loader.address })}>{number(loader.classes)}</a>,
      sortBy: (loader) => loader.classes,
    },
    {
      title: "Instances",
      look: "number",
      weight: "minor",
      cell: (loader) => number(loader.instances),
      sortBy: (loader) => loader.instances,
    },
    {
      title: "Their bytes",
      weight: "lesser",
      look: "number",
      cell: (loader) => bytes(loader.instance_bytes),
      sortBy: (loader) => loader.instance_bytes,
    },
    {
      title: "Retained",
      look: "number",
      cell: (loader) => <Share part={loader.retained} whole={liveBytes} />,
      sortBy: (loader) => loader.retained,
    },
  ];
}

const duplicateColumns: Column<Duplicate>[] = [
  {
    title: "Class",
    look: "name",
    cell: (duplicate) => (
      <a href={href("histogram", { q: duplicate.class })}>
        <ClassName name={duplicate.class} />
      </a>
    ),
    sortBy: (duplicate) => duplicate.class,
  },
  { title: "Copies", look: "number", cell: (duplicate) => number(duplicate.copies), sortBy: (duplicate) => duplicate.copies },
];

function Lists({ answer: { loaders, total, duplicate_classes }, args }: { answer: Answer<"loaders">; args: Route["args"] }) {
  const [search, duplicates] = [args.q ?? "", args.tab === "duplicates"];
  return (
    <Card flush>
      <Choices
        look="tabs"
        label="Lists"
        choices={[
          [href("loaders"), plural(total, "loader"), !duplicates],
          [
            href("loaders", { tab: "duplicates" }),
            `${plural(duplicate_classes.length, "class", "classes")} loaded more than once`,
            duplicates,
          ],
        ]}
      />
      {duplicates ? (
        <Table columns={duplicateColumns} rows={duplicate_classes.filter((one) => matches(one.class, search))} sorted="Copies" />
      ) : (
        <Table columns={loaderColumns(loaders)} rows={loaders.filter((loader) => isFound(loader, search))} sorted="Classes" />
      )}
    </Card>
  );
}

export function Loaders({ args }: Route) {
  return (
    <>
      <Heading
        title="Class loaders"
        about="A loader keeps all its classes in memory. Many copies of one class mean that old loaders are still alive."
      >
        <Search label="Name, class or holder" value={args.q ?? ""} />
      </Heading>
      <Await asked={useAnswer("loaders")}>{(answer) => <Lists answer={answer} args={args} />}</Await>
    </>
  );
}
