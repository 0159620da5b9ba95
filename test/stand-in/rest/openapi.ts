import { readFileSync } from "node:fs";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { Violation } from "../refusal.ts";
import { fill } from "./fill.ts";

const { operations, definitions } = JSON.parse(readFileSync(new URL("../schemas/rest.json", import.meta.url), "utf8"));

const routes = Object.entries(operations)
  .map(([id, operation]) => {
    const pattern = operation.path.replace(/\{(\w+)\}/g, (_, name) => {
      return `(?<${name}>${operation.multiSegment.includes(name) ? ".+" : "[^/]+"})`;
    });
    return { id, ...operation, pattern: new RegExp(`^${pattern}$`) };
  })
  // The most specific path wins: /issues/comments/{id} before /issues/{number}/comments.
  .sort((a, b) => fixedPart(b.path).length - fixedPart(a.path).length);

function fixedPart(path) {
  return path.replace(/\{\w+\}/g, "");
}

export function findOperation(method, path) {
  const route = routes.find((each) => each.method === method && each.pattern.test(path));
  if (!route) throw new Violation("no such operation is served. Add it to rest/, and run scripts/extract-schemas.mjs.");
  const parts = Object.entries(route.pattern.exec(path).groups ?? {});
  return {
    ...route,
    pathParameters: Object.fromEntries(parts.map(([name, part]) => [name, decodeURIComponent(part)])),
  };
}

const options = { strict: false, logger: false, validateSchema: false, inlineRefs: false, code: { optimize: false } };
const exact = addFormats(new Ajv(options));
for (const [name, schema] of Object.entries(definitions)) exact.addSchema(schema, name);

function check(what, schema, value) {
  const validate = exact.compile(schema);
  if (!validate(value)) throw new Violation(exact.errorsText(validate.errors, { dataVar: what }));
}

const resolve = (schema) => (schema.$ref ? definitions[schema.$ref] : schema);

/** The path's and the query's parameters, with the types that the schema gives them. */
export function readParameters(route, url) {
  const given = Object.entries({ ...Object.fromEntries(url.searchParams), ...route.pathParameters });
  const typed = given.map(([name, text]) => {
    const { type } = resolve(route.parameters.properties[name] ?? {});
    if (type === "integer" && /^\d+$/.test(text)) return [name, Number(text)];
    return [name, type === "boolean" && /^(true|false)$/.test(text) ? text === "true" : text];
  });
  return Object.fromEntries(typed);
}

/** GitHub ignores a name that it does not know, which would hide a typing mistake of ours. */
export function checkRequest(route, parameters, body) {
  const known = (schema) => [schema, ...(schema.oneOf ?? []), ...(schema.anyOf ?? [])].map((each) => each.properties);
  const checkNames = (what, schema, value) => {
    const unknown = Object.keys(value).find((name) => !known(schema).some((properties) => properties?.[name]));
    if (unknown !== undefined && !Array.isArray(value)) throw new Violation(`${what} has no "${unknown}"`);
    check(what, schema, value);
  };
  checkNames("parameters", route.parameters, parameters);
  if (route.body) checkNames("body", route.body, body ?? {});
  else if (Object.keys(body ?? {}).length > 0) throw new Violation("this operation takes no body");
}

export function completeReply(route, status, body, { checkSchemas }) {
  if (!(status in route.replies)) throw new Violation(`the stand-in answered ${status}, which GitHub does not`);
  const schema = route.replies[status];
  if (!schema || Buffer.isBuffer(body)) return body;
  const complete = fill(schema, body, resolve);
  if (checkSchemas) check("the stand-in's reply", schema, complete);
  return complete;
}
