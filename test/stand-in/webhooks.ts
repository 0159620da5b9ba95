import { readFileSync } from "node:fs";
import Ajv from "ajv";
import addFormats from "ajv-formats";

const { events, definitions } = JSON.parse(readFileSync(new URL("schemas/webhooks.json", import.meta.url), "utf8"));

const options = { strict: false, validateSchema: false, allErrors: true, inlineRefs: false, code: { optimize: false } };
const ajv = addFormats(new Ajv(options));
for (const [name, schema] of Object.entries(definitions)) ajv.addSchema(schema, name);

export const EVENT_KINDS = Object.keys(events);

export const kindOf = ({ name, payload }) => [name, payload.action].filter(Boolean).join(".");

/** How an event breaks GitHub's description of its webhook. A schedule is Actions' own, and has none. */
export function faultsIn(event) {
  const kind = kindOf(event);
  if (kind === "schedule") return [];
  if (!events[kind]) return [`${kind}: add it to scripts/extract-webhooks.mjs, and run that`];
  const validate = ajv.compile(events[kind]);
  if (validate(event.payload)) return [];
  return validate.errors.map(({ instancePath, message, params }) =>
    `${kind}: ${instancePath} ${message} ${params.additionalProperty ?? ""}`.trim(),
  );
}
