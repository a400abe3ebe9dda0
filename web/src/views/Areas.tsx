import { incident } from "../api";
import { AreaMap, areas } from "../parts/AreaMap";
import { Blocks } from "../parts/Blocks";
import { Card, Heading } from "../parts/Layout";
import type { Route } from "../router";

export function Areas({ args }: Route) {
  const chosen = [args.area, incident?.area, "heap"].map((id) => areas.find((area) => area.id === id)).find(Boolean);
  return (
    <>
      <Heading
        title="The memory of a JVM"
        about="Each area runs out in its own way. Choose one to see what it holds, and how it fails."
      />
      <div class="beside even">
        <Card>
          <AreaMap failed={incident?.area} chosen={chosen?.id} />
        </Card>
        {chosen && (
          <Card title={chosen.name} aside={`whyoom explain ${chosen.id}`}>
            <Blocks blocks={chosen.page.blocks} />
          </Card>
        )}
      </div>
    </>
  );
}
