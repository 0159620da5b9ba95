/** An error that GitHub itself would answer with. */
export class Refusal extends Error {
  constructor(status, message, { errors, headers } = {}) {
    super(message);
    Object.assign(this, { status, errors, headers });
  }
}

/** Something that breaks GitHub's published schemas, or that the stand-in does not model. It fails the test. */
export class Violation extends Error {}

export function found(value, message = "Not Found") {
  if (value === undefined || value === null) throw new Refusal(404, message);
  return value;
}

export function invalid(resource, field, message, code = "custom") {
  return new Refusal(422, "Validation Failed", { errors: [{ resource, field, code, message }] });
}

export function limitLength(resource, field, text, most) {
  if (text?.length > most && Array.from(text).length > most) {
    throw invalid(resource, field, `${field} is too long (maximum is ${most} characters)`);
  }
}
