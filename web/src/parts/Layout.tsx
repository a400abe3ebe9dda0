import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { bytes, percent } from "../format";
import { adjust, here } from "../router";
import { Icon } from "./Icon";

type Children = { children?: ComponentChildren };

export function Heading({ title, about, children }: { title: ComponentChildren; about?: ComponentChildren } & Children) {
  return (
    <header class="heading">
      <div>
        <h1>{title}</h1>
        {about && <p>{about}</p>}
      </div>
      {children && <div class="tools">{children}</div>}
    </header>
  );
}

interface CardProps extends Children {
  title?: ComponentChildren;
  aside?: ComponentChildren;
  /** For a table or a tree, which reaches the edges. */
  flush?: boolean;
}

export function Card({ title, aside, flush, children }: CardProps) {
  return (
    <section class={flush ? "card flush" : "card"}>
      {title && (
        <header>
          <h2>{title}</h2>
          {aside && <span class="aside">{aside}</span>}
        </header>
      )}
      {children}
    </section>
  );
}

export function Stats({ of }: { of: [label: string, value: ComponentChildren][] }) {
  return (
    <dl class="stats">
      {of
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Bar({ part, whole }: { part: number; whole: number }) {
  return (
    <span class="bar">
      <span style={{ width: `${Math.min(100, (100 * part) / Math.max(whole, 1))}%` }} />
    </span>
  );
}

/** A size, with its share of a whole as a bar and a number. */
export function Share({ part, whole }: { part: number; whole: number }) {
  return (
    <span class="share">
      <span>{bytes(part)}</span>
      <Bar part={part} whole={whole} />
      <span class="muted">{percent(part, whole)}</span>
    </span>
  );
}

interface ChoiceProps {
  label: string;
  choices: [link: string, text: ComponentChildren, chosen: boolean][];
  look?: "segments" | "tabs";
}

export function Choices({ label, choices, look = "segments" }: ChoiceProps) {
  return (
    <nav class={look} aria-label={label}>
      {choices.map(([link, text, chosen], i) => (
        <a key={i} href={link} aria-current={chosen}>
          {text}
        </a>
      ))}
    </nav>
  );
}

/** Filters the view's list by the argument "q". */
export function Search({ label, value }: { label: string; value: string }) {
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        data-filter
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={value}
        onInput={(event) => adjust({ q: event.currentTarget.value, from: 0 })}
      />
    </label>
  );
}

export function Clear({ argument, children }: { argument: string } & Children) {
  return (
    <a class="chip" href={here({ [argument]: "", from: 0 })} title="Remove this filter">
      {children} ×
    </a>
  );
}

export function Copy({ text, what }: { text: string; what: string }) {
  const [copied, setCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(true));
  return (
    <button type="button" class="quiet" title={`Copy ${what}`} onClick={copy} onBlur={() => setCopied(false)}>
      <Icon name={copied ? "done" : "copy"} />
    </button>
  );
}

export function Empty({ children }: Children) {
  return <p class="empty">{children}</p>;
}
