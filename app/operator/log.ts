import { destination, type Logger, pino } from "pino";
import { messageOf, UserError } from "../../src/base/problem.ts";

export type Log = Logger;

/** A library's error may carry the request behind it, token and text included. Only its words are kept. */
const describeError = (error: unknown) => ({
  message: messageOf(error),
  stack: error instanceof Error && !(error instanceof UserError) ? error.stack : undefined,
});

/** Written at once, so that the last lines before an exit or a crash are whole and in order. */
export const createLog = (level: string): Log =>
  pino({ level, name: "verify-cycles", serializers: { err: describeError } }, destination({ sync: true }));
