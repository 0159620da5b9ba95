import { readFileSync } from "node:fs";
import { buildClientSchema, execute, getNamedType, parse, validate } from "graphql";
import { Refusal, Violation } from "../refusal.ts";
import { checkLimits } from "./limits.ts";
import { root } from "./root.ts";

const ERROR_TYPES = { 403: "FORBIDDEN", 404: "NOT_FOUND", 422: "UNPROCESSABLE" };

let schema;
const documents = new Map();

function loadSchema() {
  const file = new URL("schema.json", import.meta.resolve("@octokit/graphql-schema"));
  const introspection = JSON.parse(readFileSync(file, "utf8"));
  return buildClientSchema(introspection.data ?? introspection, { assumeValid: true });
}

function readQuery(query) {
  if (!documents.has(query)) {
    const document = parse(query);
    const [error] = validate(schema, document);
    if (error) throw new Violation(error.message);
    documents.set(query, document);
  }
  return documents.get(query);
}

/** Runs a query against GitHub's published schema. As on GitHub, a refusal is an entry in `errors` under a 200. */
export async function answerGraphql(github, caller, { query, variables = {}, operationName }) {
  schema ??= loadSchema();
  const document = readQuery(query);
  checkLimits(document, variables);
  const rootValue = root(github, caller);
  const options = { schema, document, rootValue, variableValues: variables, operationName, contextValue: caller };
  const { data, errors } = await execute({ ...options, fieldResolver });
  const refusals = errors?.map(({ message, path, originalError }) => {
    if (!(originalError instanceof Refusal)) throw new Violation(`${path?.join(".") ?? "query"}: ${message}`);
    return { type: ERROR_TYPES[originalError.status], path, message };
  });
  return { body: { data, errors: refusals } };
}

/** A field is a value, or a function of its arguments and the caller. A connection's is the whole list. */
function fieldResolver(source, args, caller, info) {
  const field = `${info.parentType.name}.${info.fieldName}`;
  if (!(info.fieldName in source)) throw new Violation(`${field} is not modelled`);
  const unread = new Set<string>(
    info.fieldNodes[0].arguments.map(({ name }) => name.value).filter((name) => name in args),
  );
  const watched = new Proxy(args, {
    get(target, name) {
      unread.delete(name);
      return target[name] ?? undefined;
    },
  });
  const member = source[info.fieldName];
  let value = typeof member === "function" ? member(watched, caller) : member;
  if (value && getNamedType(info.returnType).name.endsWith("Connection")) value = connection(value, watched);
  if (unread.size > 0) throw new Violation(`the argument "${[...unread][0]}" of ${field} is not modelled`);
  return value;
}

const cursorAt = (index) => Buffer.from(`cursor:${index}`).toString("base64");
const indexAt = (cursor) => Number(Buffer.from(cursor, "base64").toString().replace("cursor:", ""));

function connection(items, { first, last, after, before }) {
  let [start, end] = [after ? indexAt(after) + 1 : 0, before ? indexAt(before) : items.length];
  if (first !== undefined) end = Math.min(end, start + first);
  if (last !== undefined) start = Math.max(start, end - last);
  const nodes = items.slice(start, end);
  const [startCursor, endCursor] = nodes.length > 0 ? [cursorAt(start), cursorAt(end - 1)] : [null, null];
  return {
    nodes,
    edges: () => nodes.map((node, offset) => ({ node, cursor: cursorAt(start + offset) })),
    totalCount: items.unfilteredCount ?? items.length,
    filteredCount: items.length,
    pageInfo: { hasNextPage: end < items.length, hasPreviousPage: start > 0, startCursor, endCursor },
  };
}
