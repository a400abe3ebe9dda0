// The paths from a root to what a dump's verdict is about.

import { bytes, number, percent, plural, shortClass } from "../format";
import type { DumpFacts } from "../types/explorer";
import type { Holder } from "../types/holder";
import { Bar, Card } from "./Layout";
import { Arrow, Trail } from "./Trail";

function HolderPicture({ holder, live, blamed }: { holder: Holder; live: number; blamed: boolean }) {
  const { inner } = holder;
  const content = (inner ?? holder).contents?.[0];
  const about = holder.shared > 0 || holder.inferred ? "about " : "";
  const several = holder.scattered ? "held in different places" : "like it";
  return (
    <div class="holder">
      <Trail steps={[...holder.path, ...(inner?.path ?? [])]} marked={holder.path.length - 1} look={blamed ? "alarm" : "plain"}>
        {content && (
          <li>
            <Arrow kind="full of" look="dashed" />
            <span class="box pile" title={content.class}>
              <small>{plural(content.objects, "object")}</small>
              <strong>{shortClass(content.class)}</strong>
              <span>{bytes(content.retained)}</span>
            </span>
          </li>
        )}
      </Trail>
      <p class={blamed ? "weight alarm" : "weight"}>
        <Bar part={holder.retained} whole={live} />
        <span>
          <strong>{about + bytes(holder.retained)}</strong>, {percent(holder.retained, live)} of the live heap
          {holder.similar > 1 && `, in ${number(holder.similar)} ${several}`}
          {holder.links !== undefined && holder.links > 1 && `, in a chain of ${number(holder.links)}`}
        </span>
      </p>
    </div>
  );
}

export function MainHolder({ dump, blamed, failed }: { dump: DumpFacts; blamed: boolean; failed: boolean }) {
  const [first] = dump.holders;
  return (
    <>
      {dump.pin && (
        <Card title="What keeps a class loader alive" aside={dump.file}>
          <Trail steps={dump.pin} look="alarm" />
        </Card>
      )}
      {first && (
        <Card title={blamed ? "From the root to the holder" : "The largest holder in the heap"} aside={dump.file}>
          <HolderPicture holder={first} live={dump.live} blamed={blamed && failed} />
        </Card>
      )}
    </>
  );
}

export function OtherHolders({ dump }: { dump: DumpFacts }) {
  if (dump.holders.length < 2) return null;
  return (
    <Card title="Other large holders">
      {dump.holders.slice(1).map((holder, i) => (
        <HolderPicture key={i} holder={holder} live={dump.live} blamed={false} />
      ))}
    </Card>
  );
}
