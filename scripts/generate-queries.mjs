// Makes a type, and a function that gives its text, of each fragment in src/github/api/queries.graphql.
import { readFileSync } from "node:fs";
import { codegen } from "@graphql-codegen/core";
import * as operations from "@graphql-codegen/typescript-operations";
import * as graphql from "graphql";

/**
 * The schema lets these be null so that an error has somewhere to go. We fail a query on such an error (see
 * src/github/api/graphql.ts), so an answer always has them. The same holds for the nodes of every connection.
 */
const ALWAYS_THERE = {
  CheckRun: ["databaseId"],
  Commit: ["associatedPullRequests"],
  MergeQueue: ["entries"],
  MergeQueueEntry: ["pullRequest"],
  PullRequest: ["labels", "reviews"],
  Ref: ["target"],
  Repository: ["issue"],
};

function readSchema() {
  const text = readFileSync(new URL("schema.graphql", import.meta.resolve("@octokit/graphql-schema")), "utf8");
  const document = graphql.visit(graphql.parse(text), {
    StringValue: (_node, key) => (key === "description" ? null : undefined),
    FieldDefinition(field, _key, _parent, _path, ancestors) {
      const { name } = field;
      const isNodes = name.value === "nodes";
      if (!isNodes && !ALWAYS_THERE[ancestors.at(-1).name.value]?.includes(name.value)) return undefined;
      const type = graphql.print(field.type).replaceAll("!", "").replace("]", "!]");
      return { ...field, type: graphql.parseType(`${type}!`) };
    },
  });
  return graphql.buildASTSchema(document, { assumeValid: true });
}

/** A fragment's fields with every spread spelt out, and the variables that they use. */
function spellOut(schema, fragments, fragment) {
  const whole = graphql.visit(fragment, {
    FragmentSpread({ name }) {
      const { typeCondition, selectionSet } = fragments.find((other) => other.name.value === name.value);
      return { kind: "InlineFragment", typeCondition, selectionSet };
    },
  });
  const info = new graphql.TypeInfo(schema);
  const variables = new Map();
  const noteVariable = ({ name }) => void variables.set(name.value, String(info.getInputType()));
  graphql.visit(whole, graphql.visitWithTypeInfo(info, { Variable: noteVariable }));
  return { text: graphql.stripIgnoredCharacters(graphql.print(whole.selectionSet)).slice(1, -1), variables };
}

function functionOf(name, { text, variables }) {
  // The first page has no cursor.
  const typed = [...variables].map(([variable, type]) =>
    variable.startsWith("after")
      ? `${variable}?: string | null`
      : `${variable}: ${type.startsWith("Int") ? "number" : "string"}`,
  );
  const parameter = typed.length > 0 ? `v: { ${typed.join("; ")} }` : "";
  const fields = text.replace(/\$(\w+)/g, "${literal(v.$1)}");
  return `export const ${name} = (${parameter}): Fields<${name[0].toUpperCase()}${name.slice(1)}> => \`${fields}\`;`;
}

export async function generateQueries(source) {
  const schema = readSchema();
  const document = graphql.parse(new graphql.Source(source, "src/github/api/queries.graphql"));
  const rules = graphql.specifiedRules.filter((rule) => rule !== graphql.NoUnusedFragmentsRule);
  const errors = graphql.validate(schema, document, rules);
  if (errors.length > 0) throw new Error(errors.join("\n\n"));

  const types = await codegen({
    filename: "queries.ts",
    schemaAst: schema,
    schema: graphql.parse(graphql.printSchema(schema)),
    documents: [{ document }],
    plugins: [{ operations: {} }],
    pluginMap: { operations },
    config: { defaultScalarType: "string", mergeFragmentTypes: true, omitOperationSuffix: true },
    skipDocumentsValidation: true,
  });
  const fragments = document.definitions;
  return [
    "/** Fields to ask for, whose answer is a `T`. */",
    "export type Fields<T> = string & { answer?: T };",
    "const literal = (value: string | number | null = null) => JSON.stringify(value);",
    ...types
      .split(/\n(?=export type |type )/)
      .map((type) => type.replace(/\s+/g, " ").trim())
      .filter((type) => type.includes("type ") && !type.includes("Incremental<")),
    ...fragments.map((fragment) => functionOf(fragment.name.value, spellOut(schema, fragments, fragment))),
    "",
  ].join("\n");
}
