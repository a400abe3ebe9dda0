import { liveBytes, offers, useAnswer } from "../api";
import { bytes, number, plural } from "../format";
import { Await } from "../parts/Await";
import { HiddenValues } from "../parts/HiddenValues";
import { Card, Heading, Share, Stats } from "../parts/Layout";
import { ClassName, Crumbs, LinkTo, ObjectName, shortName } from "../parts/Names";
import { PathList } from "../parts/PathList";
import { type Column, Table } from "../parts/Table";
import { href, type Route } from "../router";
import type { Class, Sized } from "../types/inspect";

const columns: Column<Sized>[] = [
  { title: "Object", look: "name", cell: (object) => <ObjectName of={object} /> },
  { title: "Shallow", look: "number", weight: "minor", cell: (object) => bytes(object.shallow) },
  { title: "Retained", look: "number", cell: (object) => <Share part={object.retained} whole={liveBytes} /> },
];

/** The loader is named only where others have a class of that name. */
function queryFor({ class_object_of: name = "", loader, duplicated }: Class): string {
  const lines = ["SELECT address, shallow, retained", "FROM objects", `WHERE class = '${name.replaceAll("'", "''")}'`];
  if (duplicated) lines.push(`AND loader(address) = '${loader.address}'`);
  return href("query", { sql: lines.join("\n") });
}

function Facts({ facts }: { facts: Class }) {
  const { class_object_of: name = "", loader, objects, largest, paths } = facts;
  const sampled = paths.objects !== undefined && paths.objects < objects;
  return (
    <>
      <Heading title={<ClassName name={name} />}>
        <LinkTo view="object" at={facts.address} look="button">
          Static fields
        </LinkTo>
        {offers("query") && (
          <a class="button" href={queryFor(facts)}>
            Query the instances
          </a>
        )}
      </Heading>
      <Card>
        <Stats
          of={[
            ["Live instances", number(objects)],
            ["Their own bytes", bytes(facts.instance_bytes)],
            [
              "Loader",
              <LinkTo key="loader" view="object" at={loader.address}>
                {shortName(loader)} {facts.duplicated && <span class="address">{loader.address}</span>}
              </LinkTo>,
            ],
          ]}
        />
      </Card>
      {facts.duplicated && (
        <p class="note">
          <a href={href("histogram", { q: name })}>Other loaders</a> have a class of this name too. This page is about one of
          them.
        </p>
      )}
      {facts.superclasses.length > 0 && (
        <Crumbs label="Superclasses">
          <span class="lead">Extends</span>
          {facts.superclasses.map((above) => (
            <LinkTo key={above.address} view="class" at={above.address}>
              {above.class_object_of}
            </LinkTo>
          ))}
        </Crumbs>
      )}
      <Card flush title="What keeps them alive" aside={sampled && `estimated from ${number(paths.objects ?? 0)} taken at random`}>
        <PathList paths={paths} empty="It has no live instance." />
      </Card>
      {largest.length > 0 && (
        <Card flush title={largest.length < objects ? `The ${largest.length} largest` : plural(objects, "instance")}>
          <Table columns={columns} rows={largest} />
        </Card>
      )}
      {largest.length > 0 && <HiddenValues />}
    </>
  );
}

export function Instances({ args: { at } }: Route) {
  return <Await asked={useAnswer("class", { at })}>{(facts) => <Facts facts={facts} />}</Await>;
}
