import { valueFromASTUntyped } from "graphql";
import { Violation } from "../refusal.ts";

const NODE_LIMIT = 500_000;

/** GitHub refuses a query by what it could return, whatever the repository holds. */
export function checkLimits(document, given) {
  const operation = document.definitions.find(({ kind }) => kind === "OperationDefinition");
  const variables = { ...given };
  for (const { variable, defaultValue } of operation.variableDefinitions ?? []) {
    if (defaultValue) variables[variable.name.value] ??= valueFromASTUntyped(defaultValue);
  }

  const fieldsOf = ({ selectionSet }) =>
    (selectionSet?.selections ?? []).flatMap((selection) => {
      if (selection.kind === "Field") return [selection];
      if (selection.kind === "InlineFragment") return fieldsOf(selection);
      const isNamed = ({ kind, name }) => kind === "FragmentDefinition" && name.value === selection.name.value;
      return fieldsOf(document.definitions.find(isNamed));
    });

  const pageSize = (field) => {
    const sizes = field.arguments
      .filter(({ name }) => ["first", "last"].includes(name.value))
      .map(({ value }) => valueFromASTUntyped(value, variables) ?? [])
      .flat();
    const listsNodes = fieldsOf(field).some(({ name }) => ["nodes", "edges"].includes(name.value));
    if (sizes.length > 1 || sizes[0] > 100 || (listsNodes && sizes.length === 0)) {
      throw new Violation(`the connection "${field.name.value}" needs one of first and last, at most 100`);
    }
    return sizes[0];
  };

  const countNodes = (parent) =>
    fieldsOf(parent).reduce((sum, field) => {
      const size = pageSize(field);
      return sum + (size === undefined ? countNodes(field) : size * (1 + countNodes(field)));
    }, 0);

  const nodes = countNodes(operation);
  if (nodes > NODE_LIMIT) throw new Violation(`the query asks for up to ${nodes} nodes; the limit is ${NODE_LIMIT}`);
}
