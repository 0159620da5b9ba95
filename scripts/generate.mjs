// Writes the config's JSON schema, which is committed for editors to fetch. CI fails if running this changes anything.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { jsonSchema } from "../src/rules/config/schema.ts";

process.chdir(join(import.meta.dirname, ".."));

writeFileSync("schema/verify-cycles.schema.json", `${JSON.stringify(jsonSchema(), null, 2)}\n`);
