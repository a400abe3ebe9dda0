import { useEffect, useState } from "preact/hooks";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;
const storageKey = "whyoom-theme";

// A browser may refuse storage to a file or a sandboxed page. The choice then lasts as long as the page.
function stored(use: (storage: Storage) => string | null): string | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function apply(theme: string | null): void {
  root.dataset.theme = theme ?? (system.matches ? "dark" : "light");
  dispatchEvent(new Event("theme"));
}

export function startTheme(): void {
  const follow = () => apply(stored((storage) => storage.getItem(storageKey)));
  system.addEventListener("change", follow);
  follow();
}

export function toggleTheme(): void {
  const theme = root.dataset.theme === "dark" ? "light" : "dark";
  stored((storage) => storage.setItem(storageKey, theme) ?? null);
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
