// Copies the operations that the GitHub stand-in serves out of GitHub's published REST description, which is too
// large to be a dependency. Install @octokit/openapi in a scratch folder, and give that folder as the argument.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { handlers } from "../test/stand-in/rest/handlers.ts";

const VERSION = "24.0.0";
const PROSE = ["description", "title", "example", "examples", "deprecated", "discriminator", "externalDocs"];

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error(`Usage: npm install --prefix DIR @octokit/openapi@${VERSION} && node scripts/extract-schemas.mjs DIR`);
  process.exit(2);
}
const read = (path) => JSON.parse(readFileSync(join(folder, "node_modules/@octokit/openapi", path), "utf8"));
if (read("package.json").version !== VERSION) throw new Error(`Install @octokit/openapi ${VERSION}.`);
const api = read("generated/api.github.com.json");

const follow = (node) =>
  node.$ref
    ? node.$ref
        .split("/")
        .slice(1)
        .reduce((at, key) => at[key], api)
    : node;
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, change(v)]));

const definitions = {};

/** An OpenAPI 3.0 schema as ajv reads it, without its prose. */
function convert(schema) {
  if (typeof schema !== "object") return schema;
  if (schema.$ref) {
    const name = schema.$ref.split("/").at(-1);
    if (!(name in definitions)) {
      definitions[name] = {}; // Schemas refer to themselves.
      definitions[name] = convert(follow(schema));
    }
    return { $ref: name };
  }
  const kept = Object.entries(schema).filter(([key]) => !PROSE.includes(key) && !key.startsWith("x-"));
  const { nullable, ...plain } = Object.fromEntries(kept);
  if (plain.properties) plain.properties = mapValues(plain.properties, convert);
  for (const key of ["items", "additionalProperties", "not"]) if (key in plain) plain[key] = convert(plain[key]);
  for (const key of ["allOf", "anyOf", "oneOf"]) if (key in plain) plain[key] = plain[key].map(convert);
  if (!nullable) return plain;
  if (plain.enum && !plain.enum.includes(null)) plain.enum = [...plain.enum, null];
  const isSimple = plain.type && !(plain.allOf ?? plain.anyOf ?? plain.oneOf);
  return isSimple ? { ...plain, nullable } : { anyOf: [plain, { type: "null" }] };
}

function jsonSchemaOf(message) {
  const schema = message && follow(message).content?.["application/json"]?.schema;
  return schema ? convert(schema) : null;
}

function extract(method, path, operation) {
  const parameters = (operation.parameters ?? []).map(follow);
  const namesOf = (isWanted) => parameters.filter(isWanted).map(({ name }) => name);
  const successes = Object.entries(operation.responses).filter(([status]) => status < 300 || status === "302");
  return {
    method: method.toUpperCase(),
    path,
    multiSegment: namesOf((parameter) => parameter["x-multi-segment"]),
    parameters: {
      properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, convert(schema)])),
      required: namesOf((parameter) => parameter.required),
    },
    body: jsonSchemaOf(operation.requestBody),
    replies: mapValues(Object.fromEntries(successes), jsonSchemaOf),
  };
}

const operations = {};
for (const [path, methods] of Object.entries(api.paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    if (operation.operationId in handlers) operations[operation.operationId] = extract(method, path, operation);
  }
}
const unknown = Object.keys(handlers).filter((id) => !(id in operations));
if (unknown.length > 0) throw new Error(`GitHub has no operation ${unknown.join(", ")}.`);

// One line for each operation and definition keeps a change readable in a diff.
const lines = (object) =>
  Object.keys(object)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${JSON.stringify(object[key])}`);
const source = JSON.stringify(`@octokit/openapi ${VERSION} (MIT), extracted by scripts/extract-schemas.mjs`);
writeFileSync(
  new URL("../test/stand-in/schemas/rest.json", import.meta.url),
  `{"source":${source},\n"operations":{\n${lines(operations).join(",\n")}\n},\n"definitions":{\n${lines(definitions).join(",\n")}\n}}\n`,
);
console.log(`Extracted ${Object.keys(operations).length} operations.`);
