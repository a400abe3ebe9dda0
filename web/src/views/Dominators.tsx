import { available, useAnswer } from "../api";
import { dominated } from "../parts/branches";
import { HiddenValues } from "../parts/HiddenValues";
import { Card, Heading } from "../parts/Layout";
import { Crumbs, shortName } from "../parts/Names";
import { Tree } from "../parts/Tree";
import { href, type Route } from "../router";

export function Dominators({ args: { at } }: Route) {
  const { value: object } = useAnswer("object", at ? { at } : null);
  const linkTo = (address: string) => (available("children", { at: address }) ? href("dominators", { at: address }) : undefined);
  return (
    <>
      <Heading title="Dominator tree" about="An object's children are what would be freed with it, largest first." />
      {object && (
        <Crumbs label="Dominators">
          <a href={href("dominators")}>Whole heap</a>
          {object.more_dominators && <span>…</span>}
          {[...object.dominators, object].map((above) => (
            <a key={above.address} href={linkTo(above.address)} aria-current={above === object}>
              {shortName(above)}
            </a>
          ))}
        </Crumbs>
      )}
      <HiddenValues />
      <Card flush>
        <Tree key={at} branch={dominated(at)} title="Object" empty="It keeps nothing else alive by itself." />
      </Card>
    </>
  );
}
