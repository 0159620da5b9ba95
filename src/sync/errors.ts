import { UserError } from "../base/problem.ts";

/** What was asked cannot be done as things are set up. Unlike an outage, trying again will not help. */
export class Refusal extends UserError {}
