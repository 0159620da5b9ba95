// Writes the files that are made from the source. CI fails if running this changes anything.
import { mkdirSync, writeFileSync } from "node:fs";
import { jsonSchema } from "../src/rules/config/schema.ts";

const folder = new URL("../schema/", import.meta.url);
mkdirSync(folder, { recursive: true });
writeFileSync(new URL("verify-cycles.schema.json", folder), `${JSON.stringify(jsonSchema(), null, 2)}\n`);
