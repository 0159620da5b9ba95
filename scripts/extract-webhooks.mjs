// Copies the events that the GitHub stand-in sends out of GitHub's published webhook description. Install
// @octokit/openapi-webhooks in a scratch folder, and give that folder as the argument.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const VERSION = "12.1.0";
const EVENTS = {
  check_run: "created completed rerequested requested_action",
  check_suite: "completed rerequested",
  deployment_status: "created",
  issue_comment: "created edited deleted",
  issues: "opened edited closed reopened labeled unlabeled",
  merge_group: "checks_requested destroyed",
  pull_request:
    "opened edited closed reopened labeled unlabeled synchronize converted_to_draft ready_for_review enqueued dequeued",
  pull_request_review: "submitted edited dismissed",
  pull_request_review_comment: "created edited deleted",
  push: "",
  status: "",
  workflow_dispatch: "",
  workflow_job: "completed",
  workflow_run: "completed",
};

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error(`Usage: npm install --prefix DIR @octokit/openapi-webhooks@${VERSION}, then give DIR.`);
  process.exit(2);
}
const read = (path) => JSON.parse(readFileSync(join(folder, "node_modules/@octokit/openapi-webhooks", path), "utf8"));
if (read("package.json").version !== VERSION) throw new Error(`Install @octokit/openapi-webhooks ${VERSION}.`);
const api = read("generated/api.github.com.json");

const follow = (schema) => (schema.$ref ? api.components.schemas[schema.$ref.split("/").at(-1)] : schema);
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, change(v)]));

/** Where an object is described in several parts, the first to name a field describes it. */
function merged(reference) {
  const { allOf = [], ...own } = follow(reference);
  const parts = [own, ...allOf.map(merged)].reverse();
  const properties = Object.assign({}, ...parts.map((part) => part.properties));
  return { ...Object.assign({}, ...parts), properties };
}

/** The description spells the same objects out again for each event. Here each is kept once, under a number. */
const definitions = new Map();

/** The stand-in leaves out fields that mean nothing to us, so none is required. It may invent none. */
function convert(reference) {
  const {
    type,
    enum: choices,
    format,
    items,
    oneOf,
    anyOf = oneOf,
    properties,
    additionalProperties: more,
  } = merged(reference);
  const schema = { type, enum: choices, items: items && convert(items), anyOf: anyOf?.map(convert) };
  if (format === "date-time") schema.format = format;
  if (Object.keys(properties).length === 0) return schema;
  // Where GitHub gives further fields a type, as with an App's permissions, those that it names are only examples.
  const additionalProperties = more?.type ? convert(more) : false;
  const text = JSON.stringify({ ...schema, properties: mapValues(properties, convert), additionalProperties });
  if (!definitions.has(text)) definitions.set(text, `d${definitions.size}`);
  return { $ref: definitions.get(text) };
}

const events = Object.entries(EVENTS).flatMap(([name, actions]) =>
  actions.split(" ").map((action) => {
    const key = [name, action].filter(Boolean).join(".");
    const { schema } = api.webhooks[key.replace(/[._]/g, "-")].post.requestBody.content["application/json"];
    return `"${key}":${JSON.stringify({ ...convert(schema), required: follow(schema).required })}`;
  }),
);
const source = JSON.stringify(`@octokit/openapi-webhooks ${VERSION} (MIT), extracted by scripts/extract-webhooks.mjs`);
const defined = [...definitions].map(([text, name]) => `"${name}":${text}`);
writeFileSync(
  new URL("../test/stand-in/schemas/webhooks.json", import.meta.url),
  `{"source":${source},\n"events":{\n${events.join(",\n")}\n},\n"definitions":{\n${defined.join(",\n")}\n}}\n`,
);
console.log(`Extracted ${events.length} events.`);
