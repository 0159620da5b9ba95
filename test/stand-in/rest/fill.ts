const BY_FORMAT = {
  uri: "https://example.com/",
  email: "nobody@example.com",
  "date-time": "2000-01-01T00:00:00Z",
};
const BY_TYPE = { string: "", integer: 0, number: 0, boolean: false, array: [], object: {}, null: null };

/** A copy of `value` with a blank for each field that the schema requires and the stand-in does not model. */
export function fill(reference, value, resolve) {
  const schema = resolve(reference);
  if (value === null || (value === undefined && schema.nullable)) return null;
  const fitting = (schema.oneOf ?? schema.anyOf)?.find((choice) => fits(resolve(choice), value));
  for (const part of schema.allOf ?? (fitting ? [fitting] : [])) value = fill(part, value, resolve);
  value ??= schema.enum?.[0] ?? BY_FORMAT[schema.format] ?? BY_TYPE[schema.type] ?? null;
  if (Array.isArray(value)) return schema.items ? value.map((item) => fill(schema.items, item, resolve)) : value;
  if (typeof value !== "object" || value === null || !schema.properties) return value;
  const filled = { ...value };
  // The description requires a few fields that it does not describe.
  for (const name of schema.required ?? []) if (!schema.properties[name]) filled[name] ??= null;
  for (const [name, property] of Object.entries(schema.properties)) {
    if (value[name] !== undefined || schema.required?.includes(name))
      filled[name] = fill(property, value[name], resolve);
  }
  return filled;
}

/** Whether `value` is meant to be this one of several shapes. */
function fits({ type = "object", properties, allOf }, value) {
  if (value === undefined) return true;
  if (typeof value !== "object") return false;
  const kinds = (properties ?? allOf?.[0].properties)?.type?.enum;
  return type === "object" && (kinds?.includes(value.type) ?? true);
}
