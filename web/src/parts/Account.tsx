// A process's or a container's memory by part, as one bar that is as long as the limit.

import { bytes, percent } from "../format";
import type { Account } from "../types/verdict";

const colours = ["accent", "application", "array", "library", "warning", "good"];

interface Slice {
  name: string;
  bytes: number;
  colour: string;
  about?: boolean;
}

/** The parts that have no colour of their own are one slice, and what is left of the limit another. */
function slicesOf({ parts, limit }: Account): Slice[] {
  const sum = (some: Account["parts"]) => some.reduce((total, part) => total + part.bytes, 0);
  const named = parts.slice(0, colours.length).map((part, i) => ({
    name: part.name,
    bytes: part.bytes,
    about: part.estimated,
    colour: `var(--${part.name === "unexplained" ? "faint" : colours[i]})`,
  }));
  const rest = { name: "the rest", bytes: sum(parts.slice(colours.length)), colour: "var(--platform)" };
  const free = { name: "free", bytes: limit - sum(parts), colour: "var(--raised)" };
  return [...named, rest, free].filter((slice) => slice.bytes > 0);
}

export function AccountPicture({ account }: { account: Account }) {
  const slices = slicesOf(account);
  const whole = slices.reduce((total, slice) => total + slice.bytes, 0);
  const isOver = account.limit > 0 && whole > account.limit;
  return (
    <figure class="account">
      <div class="slices" aria-hidden="true">
        {slices.map((slice) => (
          <span key={slice.name} title={slice.name} style={{ flexGrow: slice.bytes / whole, background: slice.colour }} />
        ))}
        {isOver && <span class="limit" style={{ left: `${(100 * account.limit) / whole}%` }} />}
      </div>
      <figcaption>
        {account.limit > 0 ? `Limit: ${bytes(account.limit)}` : `In all: ${bytes(whole)}`}
        {isOver && `, at the red mark. These parts are ${bytes(whole - account.limit)} more.`}
      </figcaption>
      <ul>
        {slices.map((slice) => (
          <li key={slice.name}>
            <span class="swatch" style={{ background: slice.colour }} />
            <span>{slice.name}</span>
            <strong>{(slice.about ? "about " : "") + bytes(slice.bytes)}</strong>
            <span class="muted">{percent(slice.bytes, account.limit || whole)}</span>
          </li>
        ))}
      </ul>
    </figure>
  );
}
