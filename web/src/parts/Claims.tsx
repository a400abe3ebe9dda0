// The verdict's evidence. Each piece leads to its proof.

import type { Claim } from "../types/explorer";
import { Line } from "./Blocks";

/** A source that no view shows is plain text, and does not look like a link. */
export function ProofLink({ claim: { source, proof } }: { claim: Claim }) {
  if (!proof) return <cite>{source}</cite>;
  return (
    <a class="proof" href={`#/${proof}`} title="Show the proof">
      <cite>{source}</cite>
    </a>
  );
}

export function Claims({ claims }: { claims: Claim[] }) {
  return (
    <dl class="facts claims">
      {claims.map((claim, i) => (
        <div key={i}>
          <dt>{claim.label}</dt>
          <dd>
            {claim.lines.map((line, j) => (
              <Line key={j} text={line} />
            ))}
            {claim.code.map(({ location, text }) => (
              <p key={location} class="source-line">
                <span class="muted">{location}</span> <code>{text}</code>
              </p>
            ))}
          </dd>
          <dd>
            <ProofLink claim={claim} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
