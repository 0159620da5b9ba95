// Writes the files that are made from the source. CI fails if running this changes anything.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jsonSchema } from "../src/rules/config/schema.ts";
import { generateQueries } from "./generate-queries.mjs";

process.chdir(join(import.meta.dirname, ".."));

writeFileSync("schema/verify-cycles.schema.json", `${JSON.stringify(jsonSchema(), null, 2)}\n`);
const queries = await generateQueries(readFileSync("src/github/api/queries.graphql", "utf8"));
writeFileSync("src/github/api/queries.generated.ts", queries);
