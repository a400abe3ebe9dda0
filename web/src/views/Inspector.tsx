import { liveBytes, saved, useAnswer } from "../api";
import { bytes, number, percent } from "../format";
import { Await } from "../parts/Await";
import { dominated, elements, fields, incoming, members } from "../parts/branches";
import { HiddenValues } from "../parts/HiddenValues";
import { Card, Choices, Copy, Heading, Stats } from "../parts/Layout";
import { ClassName, Crumbs, LinkTo, shortName } from "../parts/Names";
import { PathList } from "../parts/PathList";
import { TextView } from "../parts/TextView";
import { Tree } from "../parts/Tree";
import { here, type Route } from "../router";
import type { Inspection } from "../types/inspect";

function RootPaths({ at }: { at: string }) {
  return (
    <Await asked={useAnswer("paths", { at })}>
      {(paths) => <PathList paths={paths} empty="No root reaches it: it is garbage." />}
    </Await>
  );
}

function tabsOf(object: Inspection) {
  const { address: at, length, has_members = false, class_object_of } = object;
  const own = class_object_of ? "Static fields" : "Fields";
  const tabs = [
    has_members && { id: "entries", name: "Entries", body: <Tree branch={members(at)} title="Entry" empty="It is empty." /> },
    length === undefined
      ? { id: "fields", name: own, body: <Tree branch={fields(at)} title="Field" empty="It has none." /> }
      : { id: "elements", name: "Elements", body: <Tree branch={elements(at)} title="Element" empty="It has only nulls." /> },
    {
      id: "incoming",
      name: "Incoming references",
      body: <Tree branch={incoming(at)} title="Referrer" empty="No object refers to it." />,
    },
    { id: "paths", name: "Paths to roots", body: <RootPaths at={at} /> },
    object.reachable && {
      id: "retained",
      name: "What it retains",
      body: <Tree branch={dominated(at)} title="Object" empty="It keeps nothing else alive by itself." />,
    },
  ];
  return tabs.filter((tab) => tab !== false);
}

function Inspected({ object, tab }: { object: Inspection; tab: string | undefined }) {
  const { address: at, class_object_of: mirrored } = object;
  const tabs = tabsOf(object);
  const chosen = tabs.find(({ id }) => id === tab) ?? tabs[0];
  const title = (
    <>
      {mirrored && <span class="keyword">class </span>}
      <ClassName name={mirrored ?? object.class} /> {object.name && <span class="text">"{object.name}"</span>}
    </>
  );
  return (
    <>
      <Heading title={title}>
        <code class="muted">{at}</code>
        <Copy text={at} what="the address" />
        <LinkTo view="class" at={mirrored ? at : object.class_address} look="button">
          All instances
        </LinkTo>
      </Heading>
      <Card>
        <Stats
          of={[
            ["Retained", object.reachable ? bytes(object.retained) : "garbage"],
            ["Of the heap", object.reachable && percent(object.retained, liveBytes)],
            ["Shallow", bytes(object.shallow)],
            ["Length", object.length !== undefined && number(object.length)],
            ["Entries", object.entries !== undefined && number(object.entries)],
            ["Value", object.value],
            ["GC root", object.root],
          ]}
        />
        {object.content && <TextView key={at} at={at} start={object.content} />}
      </Card>
      {object.dominators.length > 0 && (
        <Crumbs label="Kept alive by">
          <span class="lead">Kept alive by</span>
          {object.more_dominators && <span>…</span>}
          {object.dominators.map((above) => (
            <LinkTo key={above.address} view="object" at={above.address} title={`Retains ${bytes(above.retained)}`}>
              {shortName(above)}
            </LinkTo>
          ))}
        </Crumbs>
      )}
      {saved && <HiddenValues />}
      <Card flush>
        <Choices
          look="tabs"
          label="Details"
          choices={tabs.map((one) => [here({ tab: one.id, from: 0 }), one.name, one === chosen])}
        />
        <div key={`${at} ${chosen?.id}`}>{chosen?.body}</div>
      </Card>
      {!saved && chosen?.id === "retained" && <HiddenValues />}
    </>
  );
}

export function Inspector({ args: { at, tab } }: Route) {
  return <Await asked={useAnswer("object", { at })}>{(object) => <Inspected object={object} tab={tab} />}</Await>;
}
