import type { Fields, Paging } from "../../../generated/queries.ts";
import { GitHubError } from "../../sync/host/errors.ts";
import type { GitHub } from "./client.ts";
import type { QueryError, QueryReply } from "./errors.ts";

type Page<T> = { nodes: T[]; pageInfo: Paging };
export type Cursor = { after: string | null };

export const NO_PAGE: Page<never> = { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } };

/** As a GraphQL string. */
export const asLiteral = (text: string): string => JSON.stringify(text);

/** Our token may not see a private fork, another team's private App or a workflow run. Each is then null, which is safe. */
const MAY_BE_HIDDEN = ["headRepository", "app", "workflowRun", "file"];

const isHidden = ({ type, path = [] }: QueryError) =>
  (type === "FORBIDDEN" || type === "NOT_FOUND") && MAY_BE_HIDDEN.includes(String(path.at(-1)));

/** The data, and GitHub's clock. Part of an answer is no answer: any other error fails the whole query. */
export async function graphql<T>({ api }: GitHub, query: Fields<T>): Promise<{ data: T; now: number }> {
  const url = `${api.request.endpoint.DEFAULTS.baseUrl.replace(/\/v3$/, "")}/graphql`;
  const response = await api.request({ method: "POST", url, query });
  const { data, errors = [] } = response.data as QueryReply<T>;
  const error = errors.find((error) => !isHidden(error));
  if (error || !data) {
    const status = { NOT_FOUND: 404, FORBIDDEN: 403 }[error?.type ?? ""] ?? 400;
    const remedy =
      status === 400 ? "Try again." : "Check the repository's name, the number and the token's permissions.";
    throw new GitHubError(`GitHub answered: ${error?.message.replace(/\.$/, "") ?? "nothing"}.`, remedy, status);
  }
  return { data, now: Date.parse(response.headers.date ?? "") || Date.now() };
}

/** Asks for fields of the repository, and tells who we are and GitHub's clock. */
export async function readRepository<T>(github: GitHub, fields: Fields<T>) {
  const query = `{ viewer { login } ${inRepository(github, fields)} }`;
  const { data, now } = await graphql<{ viewer: { login: string }; repository: T }>(github, query);
  return { repository: data.repository, identity: data.viewer.login, now };
}

const inRepository = ({ repo }: GitHub, fields: string): string =>
  `repository(owner: ${asLiteral(repo.owner)}, name: ${asLiteral(repo.repo)}) { ${fields} }`;

export const inPull = <T>(number: number, fields: Fields<T>): Fields<{ pullRequest: T }> =>
  `pullRequest(number: ${number}) { ${fields} }`;

export const onCommit = <T>(commit: string, fields: Fields<T>): Fields<{ object: T | null }> =>
  `object(oid: ${asLiteral(commit)}) { ... on Commit { ${fields} } }`;

/** Asks for one field of the repository, and gives its value. */
export type Ask = <T>(field: Fields<T>) => Promise<T[keyof T]>;

const MOST_FIELDS = 100;

/** Fields that are asked for side by side go to GitHub as one query. */
export function batched(github: GitHub): Ask {
  const waiting: { field: string; resolve: (value: unknown) => void; reject: (error: unknown) => void }[] = [];
  let sending = false;

  // One query at a time: GitHub limits concurrent requests, and a query's answer can be large.
  async function send() {
    for (let batch = waiting.splice(0, MOST_FIELDS); batch.length > 0; batch = waiting.splice(0, MOST_FIELDS)) {
      const fields = batch.map(({ field }, n) => `f${n}: ${field}`).join("\n");
      const query = `{ ${inRepository(github, fields)} }`;
      try {
        const { data } = await graphql<{ repository: Record<string, unknown> }>(github, query);
        for (const [n, { resolve }] of batch.entries()) resolve(data.repository[`f${n}`]);
      } catch (error) {
        for (const { reject } of [...batch, ...waiting.splice(0)]) reject(error);
      }
    }
    sending = false;
  }

  return (field) =>
    new Promise((resolve, reject) => {
      waiting.push({ field, resolve: resolve as (value: unknown) => void, reject });
      if (!sending) setImmediate(() => void send());
      sending = true;
    });
}

/** All nodes of a connection, going on from its first page if that is known. */
export async function allNodes<T>(read: (cursor: Cursor) => Promise<Page<T>>, first?: Page<T>): Promise<T[]> {
  let page = first ?? (await read({ after: null }));
  const nodes = [...page.nodes];
  while (page.pageInfo.hasNextPage) {
    page = await read({ after: page.pageInfo.endCursor });
    nodes.push(...page.nodes);
  }
  return nodes;
}
