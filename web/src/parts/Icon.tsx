const shapes = {
  verdict: "M8 2 14.5 13.5h-13zM8 6.5v3.2M8 11.6v.1",
  gc: "M2 2v12h12M4 11l2.5-4v3L10 5v3l3.5-5",
  evidence: "M4 1.8h5.5L12.5 5v9.2H4zM6.2 8h4M6.2 11h4",
  treemap: "M2 2h12v12H2zM9 2v12M9 9h5M2 10h7",
  dominators: "M2.5 3h6M4.5 3v10H8M4.5 8H8M10 8h4M10 13h4",
  histogram: "M2 3.5h12M2 8h8M2 12.5h4",
  threads: "M3 2c3 4-3 8 0 12M8 2c3 4-3 8 0 12M13 2c3 4-3 8 0 12",
  loaders: "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3",
  waste: "M2.5 4.5h11M6 4.5V2.5h4v2M4 4.5l.7 9h6.6l.7-9",
  diff: "M5 2v6M2 5h6M8 12.5h6M13 3 3 13",
  query: "M2 3h12v10H2zM4.5 6.2 6.5 8l-2 1.8M8.5 10h3",
  areas: "M2 2h7v7H2zM11.5 2H14v7h-2.5zM2 11.5h12V14H2z",
  plan: "M2 4.5h12M2 11.5h12M6 2.5v4M10.5 9.5v4",
  play: "M4.5 2.8v10.4L13 8z",
  pause: "M5 3v10M11 3v10",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5 14 14",
  theme: "M13.5 9.5A6 6 0 0 1 6.5 2.5a6 6 0 1 0 7 7z",
  keys: "M1.5 4h13v8h-13zM4.5 9.7h7M4.5 6.6h.1M8 6.6h.1M11.4 6.6h.1",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
  done: "M3 8.5 6.5 12 13 4.5",
  next: "M6 3.5 10.5 8 6 12.5",
  previous: "M10 3.5 5.5 8l4.5 4.5",
  first: "M12 3.5 7.5 8l4.5 4.5M4 3.5v9",
  last: "M4 3.5 8.5 8 4 12.5M12 3.5v9",
};

export type IconName = keyof typeof shapes;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={shapes[name]} />
    </svg>
  );
}
