import type { ComponentChildren } from "preact";
import { available } from "../api";
import { number, plural, shortClass, splitClass } from "../format";
import { href } from "../router";
import type { Address } from "../types/heap";
import type { Sized } from "../types/inspect";

export function ClassName({ name }: { name: string }) {
  const [inPackage, own] = splitClass(name);
  return (
    <span class="class-name">
      <span class="package">{inPackage}</span>
      {own}
    </span>
  );
}

interface LinkProps {
  view: "object" | "class";
  at: Address | undefined;
  look?: string;
  title?: string;
  children: ComponentChildren;
}

/** Leads to an object or a class, unless a saved report lacks it. */
export function LinkTo({ view, at, look, title, children }: LinkProps) {
  const link = at && available(view, { at }) ? href(view, { at }) : undefined;
  return (
    <a class={look} href={link} title={title}>
      {children}
    </a>
  );
}

/** What a step of a path, and an object with its sizes, both say of an object. */
type Subject = Pick<Sized, "address" | "class" | "class_object_of" | "name" | "entries" | "length">;

export function extent(of: Subject): string {
  if (of.length !== undefined) return `length ${number(of.length)}`;
  return of.entries === undefined ? "" : plural(of.entries, "entry", "entries");
}

export function shortName(of: Subject): string {
  if (of.class_object_of) return `class ${shortClass(of.class_object_of)}`;
  return shortClass(of.class) + (of.name ? ` "${of.name}"` : "");
}

/** An object on one line: its class, what is known of its content, and its address. */
export function ObjectName({ of }: { of: Subject & Partial<Sized> }) {
  const text = of.text ?? of.name;
  const size = extent({ ...of, length: of.length ?? of.text_length });
  return (
    <span class="object">
      <LinkTo view="object" at={of.address}>
        {of.class_object_of && <span class="keyword">class </span>}
        <ClassName name={of.class_object_of ?? of.class} />
      </LinkTo>
      {text !== undefined && <span class="text">{JSON.stringify(text)}</span>}
      {of.value && <span class="literal">{of.value}</span>}
      {size && <span class="muted">{size}</span>}
      <span class="address">{of.address}</span>
    </span>
  );
}

export function Crumbs({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <nav class="crumbs" aria-label={label}>
      {children}
    </nav>
  );
}
