// What the user has typed into the form of "Try flags". It is kept in the URL, letter for letter.

import { adjust, current, type Route } from "../router";

type Args = Route["args"];

/** The URL leaves out what is empty, so the argument "empty" lists the fields that have been cleared. */
function cleared(args: Args): string[] {
  return args.empty?.split(" ") ?? [];
}

/** The text of a field, or undefined if the user has not changed it. */
export function typed(args: Args, name: string): string | undefined {
  return cleared(args).includes(name) ? "" : args[name];
}

/** The arguments that put texts into fields. Undefined gives a field back its first text. */
export function typing(texts: Record<string, string | undefined>): Args {
  const others = cleared(current().args).filter((name) => !(name in texts));
  const emptied = Object.keys(texts).filter((name) => texts[name] === "");
  return { ...texts, empty: [...others, ...emptied].join(" ") };
}

export function onType(name: string) {
  return (event: { currentTarget: { value: string } }) => adjust(typing({ [name]: event.currentTarget.value }));
}
