// Numbers and names for people, as the terminal writes them.

export function number(n: number): string {
  return n.toLocaleString("en-US");
}

export function plural(n: number, one: string, many = `${one}s`): string {
  return `${number(n)} ${n === 1 ? one : many}`;
}

export function bytes(n: number): string {
  if (n < 1024) return `${Math.round(n)} B`;
  let value = n / 1024;
  let unit = 0;
  for (; value >= 1023.5; unit++) value /= 1024;
  return `${value.toFixed(value < 9.995 ? 2 : value < 99.95 ? 1 : 0)} ${"KMGTPE"[unit]}iB`;
}

export function percent(part: number, whole: number): string {
  const share = (100 * part) / Math.max(whole, 1);
  if (part === 0) return "0%";
  if (share < 0.1) return "<0.1%";
  if (share >= 99.5 && part < whole) return ">99%";
  return `${share.toFixed(share < 9.95 ? 1 : 0)}%`;
}

export function duration(seconds: number): string {
  const short = (n: number) => number(Number(n.toPrecision(3)));
  if (seconds >= 2 * 86400) return `${short(seconds / 86400)} days`;
  if (seconds >= 7200) return `${short(seconds / 3600)} h`;
  if (seconds >= 120) return `${short(seconds / 60)} min`;
  return seconds >= 1 || seconds === 0 ? `${short(seconds)} s` : `${short(seconds * 1000)} ms`;
}

/** Splits a class's name into its package, with the dot, and the rest. A lambda's name may end in a dot and a number. */
export function splitClass(name: string): [string, string] {
  const end = name.lastIndexOf(".", name.includes("$") ? name.indexOf("$") : undefined) + 1;
  return [name.slice(0, end), name.slice(end)];
}

export function shortClass(name: string): string {
  return splitClass(name)[1];
}

/** Drops the package from a line of a stack trace. */
export function shortFrame(frame: string): string {
  const method = frame.lastIndexOf(".", frame.lastIndexOf("("));
  return shortClass(frame.slice(0, method)) + frame.slice(method);
}

export function matches(text: string | undefined, search: string): boolean {
  return (text ?? "").toLowerCase().includes(search.trim().toLowerCase());
}
