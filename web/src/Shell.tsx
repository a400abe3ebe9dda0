import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { incident, offers, saved, valuesHidden } from "./api";
import { plural } from "./format";
import { useKeys } from "./hooks";
import { Problem } from "./parts/Await";
import { Icon } from "./parts/Icon";
import { Heading } from "./parts/Layout";
import { backTo, go, href, type Route, useRoute } from "./router";
import { toggleTheme } from "./theme";
import { firstView, type View, views } from "./views";

const menu = views.filter((view) => view.menu);
const sections = [...new Set(menu.map((view) => view.menu?.[0]))];

const keys = [
  ["1 … 9", "Go to a view"],
  ["[  ]", "The view before, or after"],
  ["/", "Filter the list, or find a class or an address"],
  ["j  k", "The next row, or the one before"],
  ["↑ ↓ ← →", "Move in a tree, close and open; step through a recording"],
  ["+ − 0 ← →", "Zoom the GC timeline in and out, show all of it, and move along it"],
  ["Enter", "Inspect the row"],
  ["Esc", "Zoom out of the treemap, or leave a field"],
  ["t", "Light or dark"],
  ["?", "These keys"],
];

function moveFocus(by: number): void {
  const lists = "[role=treeitem], tbody td:first-child a[href], .roster a[href], .ranking a";
  const rows = [...document.querySelectorAll<HTMLElement>(lists)];
  rows[Math.max(0, rows.indexOf(document.activeElement as HTMLElement) + by)]?.focus();
}

function focusSearch(): void {
  (document.querySelector<HTMLElement>("[data-filter]") ?? document.getElementById("find"))?.focus();
}

function Find() {
  const find = (event: KeyboardEvent & { currentTarget: HTMLInputElement }) => {
    const text = event.currentTarget.value.trim();
    if (event.key !== "Enter" || !text) return;
    const digits = /^(?:0x|(?=\d|[\da-f]{8}))([\da-f]+)$/i.exec(text)?.[1];
    go(digits ? href("object", { at: `0x${digits.toLowerCase()}` }) : href("histogram", { q: text }));
    event.currentTarget.value = "";
    event.currentTarget.blur();
  };
  const label = "Class or address";
  return (
    <label class="search">
      <Icon name="search" />
      <input id="find" aria-label={label} placeholder={label} spellcheck={false} autocomplete="off" onKeyDown={find} />
    </label>
  );
}

function Menu({ shown, showKeys }: { shown: View | undefined; showKeys: () => void }) {
  const files = incident?.files ?? [];
  return (
    <aside class="menu">
      <a class="brand" href={href("")}>
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <rect width="16" height="16" rx="4" />
          <path d="M3 3h6v10H3zM10 3h3v5h-3zM10 9h3v4h-3z" />
        </svg>
        whyoom
      </a>
      {offers("object") && <Find />}
      <nav aria-label="Views">
        {sections.map((section) => (
          <div key={section}>
            <h2>{section}</h2>
            {menu.map(
              (view, i) =>
                view.menu &&
                view.menu[0] === section && (
                  <a key={view.id} href={backTo(view.id)} aria-current={view === shown && "page"}>
                    <Icon name={view.menu[1]} />
                    {view.name}
                    {i < 9 && <kbd>{i + 1}</kbd>}
                  </a>
                ),
            )}
          </div>
        ))}
      </nav>
      <footer>
        <p title={files.slice(0, 30).join("\n")}>
          <strong>{incident?.dump?.file ?? files[0]}</strong>
          {files.length > 1 && ` and ${plural(files.length - 1, "other file")}`}
        </p>
        {saved && <p>Saved report, {valuesHidden ? "with no values from the heap" : "with values from the heap"}</p>}
        <button type="button" class="quiet" title="Light or dark (t)" onClick={toggleTheme}>
          <Icon name="theme" />
        </button>
        <button type="button" class="quiet" title="Keys (?)" onClick={showKeys}>
          <Icon name="keys" />
        </button>
      </footer>
    </aside>
  );
}

function Body({ view, route }: { view: View | undefined; route: Route }) {
  const [failure, retry] = useErrorBoundary();
  if (failure) return <Problem message={`This view could not be drawn: ${failure}`} retry={retry} />;
  if (!view) return <Heading title="There is no such view" about="The link may have been made for other evidence." />;
  const dump = !view.menu || view.menu[0] === "Heap" ? incident?.dump : undefined;
  return (
    <>
      {dump?.other_process && (
        <p class="callout warning">{dump.file} seems to be from another process than the verdict is about.</p>
      )}
      {dump?.damage && <p class="callout warning">The dump is damaged. {dump.damage.at(-1)}</p>}
      {view.menu?.[0] === "Heap" && dump?.format_lacks && <p class="callout">{dump.format_lacks}</p>}
      <view.Body {...route} />
    </>
  );
}

export function Shell() {
  const route = useRoute(firstView?.id ?? "");
  const view = views.find(({ id }) => id === route.view);
  const help = useRef<HTMLDialogElement>(null);
  const showKeys = () => help.current?.showModal();
  const turn = (by: number) => go(backTo(menu.at((menu.findIndex(({ id }) => id === view?.id) + by) % menu.length)?.id ?? ""));
  useKeys({
    ...Object.fromEntries(menu.slice(0, 9).map(({ id }, i) => [i + 1, () => go(backTo(id))])),
    "[": () => turn(-1),
    "]": () => turn(1),
    "/": focusSearch,
    "?": showKeys,
    j: () => moveFocus(1),
    k: () => moveFocus(-1),
    t: toggleTheme,
  });
  useEffect(() => {
    document.title = [view?.name, route.args.at, incident?.dump?.file ?? incident?.files[0], "whyoom"]
      .filter(Boolean)
      .join(" · ");
  }, [view, route.args.at]);
  return (
    <>
      <Menu shown={view} showKeys={showKeys} />
      <main data-view={view?.id}>
        <Body key={view?.id} view={view} route={route} />
      </main>
      <dialog ref={help} aria-label="Keys">
        <h2>Keys</h2>
        <dl>
          {keys.map(([key, meaning]) => (
            <div key={key}>
              <dt>
                <kbd>{key}</kbd>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
        <button type="button" onClick={() => help.current?.close()}>
          Close
        </button>
      </dialog>
    </>
  );
}
