import { useEffect, useState } from "preact/hooks";
import { readStored, store } from "./storage";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;
const storageKey = "whyoom-theme";

function apply(theme: string | null): void {
  root.dataset.theme = theme ?? (system.matches ? "dark" : "light");
  dispatchEvent(new Event("theme"));
}

export function startTheme(): void {
  const follow = () => apply(readStored(() => localStorage, storageKey));
  system.addEventListener("change", follow);
  follow();
}

export function toggleTheme(): void {
  const theme = root.dataset.theme === "dark" ? "light" : "dark";
  store(() => localStorage, storageKey, theme);
  apply(theme);
}

export function useTheme(): string | undefined {
  const [theme, setTheme] = useState(root.dataset.theme);
  useEffect(() => {
    const update = () => setTheme(root.dataset.theme);
    addEventListener("theme", update);
    return () => removeEventListener("theme", update);
  }, []);
  return theme;
}

export function colour(name: string): string {
  return getComputedStyle(root).getPropertyValue(`--${name}`);
}
