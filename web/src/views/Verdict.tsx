import { bytes } from "../format";
import { AccountPicture } from "../parts/Account";
import { AreaMap, areaName } from "../parts/AreaMap";
import { Facts, Prose } from "../parts/Blocks";
import { Claims, ProofLink } from "../parts/Claims";
import { MainHolder, OtherHolders } from "../parts/Holders";
import { Bar, Card } from "../parts/Layout";
import type { Alternative, Claim, DumpFacts, VerdictView } from "../types/explorer";

function heapNote({ live, limit }: DumpFacts) {
  if (!limit) return `${bytes(live)} live`;
  return (
    <>
      <Bar part={live} whole={limit} /> {bytes(live)} live of about {bytes(limit)}
    </>
  );
}

function Status({ status, area, kind, confidence }: VerdictView) {
  const name = area === "unknown" ? "area unknown" : areaName(area);
  if (status === "healthy") return <span class="chip good">Healthy</span>;
  if (status === "inconclusive") return <span class="chip warning">Inconclusive</span>;
  return (
    <>
      <span class="chip danger">
        {status === "failed" ? "Failed" : "At risk"}: {name}
      </span>
      {kind !== "unknown" && <span class="chip">{kind.replaceAll("-", " ")}</span>}
      <span class="chip">{confidence} confidence</span>
    </>
  );
}

function Alternatives({ alternatives }: { alternatives: Alternative[] }) {
  if (alternatives.length === 0) return null;
  return (
    <Card title="Other causes that fit">
      {alternatives.map(({ summary, confidence, culprit, check, fix, close }, i) => (
        <details key={i} class="alternative" open={close}>
          <summary>
            {summary} <span class="chip">{confidence} confidence</span>
          </summary>
          <Facts
            facts={[
              { label: "Culprit", lines: [culprit] },
              { label: "To tell", lines: [check] },
              { label: "Fix", lines: [fix] },
            ].filter(({ lines }) => lines[0])}
          />
        </details>
      ))}
    </Card>
  );
}

function Answer({ culprit, claims, fix, advice, isTrouble }: VerdictView & { isTrouble: boolean }) {
  const [first] = claims;
  return (
    <div class="stack">
      {culprit && (
        <Card title={isTrouble ? "Culprit" : "Largest holder"} aside={first && <ProofLink claim={first} />}>
          <p class="culprit">
            <Prose text={culprit} />
          </p>
          <Claims claims={claims.filter((claim) => claim.in_program)} />
        </Card>
      )}
      <Card title={isTrouble ? "Fix" : "Advice"}>
        <p class="fix">
          <Prose text={fix} />
        </p>
        <Facts facts={advice} />
      </Card>
    </div>
  );
}

export function Verdict({ incident }: { incident: VerdictView }) {
  const { area, status, claims } = incident;
  const dump = incident.dump?.other_process ? undefined : incident.dump;
  const isTrouble = status === "failed" || status === "at-risk";
  const isWithCulprit = ({ in_program, lines }: Claim) => incident.culprit && (in_program || lines.join() === incident.culprit);
  const evidence = claims.filter((claim) => !isWithCulprit(claim));
  const measured = claims.find((claim) => claim.account);
  return (
    <>
      <header class="verdict">
        <p class="chips">
          <Status {...incident} />
        </p>
        <h1>{incident.summary}</h1>
      </header>
      <div class="beside">
        <Answer {...incident} isTrouble={isTrouble} />
        <Card title="Memory areas" aside={dump?.version && `Java ${dump.version}`}>
          <AreaMap
            failed={area}
            failure={status === "at-risk" ? "at risk" : "failed"}
            jdk={incident.jdk}
            notes={dump && { heap: heapNote(dump) }}
            compact
          />
        </Card>
      </div>
      {measured?.account && (
        <Card title={measured.account.title} aside={<ProofLink claim={measured} />}>
          <AccountPicture account={measured.account} />
        </Card>
      )}
      {dump && <MainHolder dump={dump} blamed={(area === "heap" || !isTrouble) && incident.blames_holder} failed={isTrouble} />}
      {evidence.length > 0 && (
        <Card title="Evidence">
          <Claims claims={evidence} />
        </Card>
      )}
      <Alternatives alternatives={incident.alternatives} />
      {dump && <OtherHolders dump={dump} />}
    </>
  );
}
