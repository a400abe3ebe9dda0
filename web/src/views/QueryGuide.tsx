import { useAnswer } from "../api";
import { Card } from "../parts/Layout";
import { href } from "../router";

export function QueryGuide() {
  const { value: guide } = useAnswer("tables");
  return (
    <div class="stack guide">
      <Card title="Tables" aside="live objects only">
        <dl class="schema">
          {guide?.tables.map(({ name, about, columns }) => (
            <div key={name} title={about}>
              <dt>
                <a href={href("query", { sql: `SELECT * FROM ${name} LIMIT 20` })}>{name}</a>
              </dt>
              <dd>{columns.join(", ")}</dd>
            </div>
          ))}
        </dl>
        <p class="note">
          A class is not a table, as it is in MAT. A query such as{" "}
          <a href={href("query", { sql: "SELECT * FROM java.lang.String" })}>SELECT * FROM java.lang.String</a> is answered with
          its SQL.
        </p>
      </Card>
      <Card title="Functions" aside="besides SQLite's and REGEXP">
        <dl class="schema">
          {guide?.functions.map(({ call, about }) => (
            <div key={call}>
              <dt>{call}</dt>
              <dd>{about}</dd>
            </div>
          ))}
        </dl>
      </Card>
    </div>
  );
}
