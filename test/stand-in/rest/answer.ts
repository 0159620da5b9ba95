import { canSee, demand } from "../access.ts";
import { Refusal, Violation } from "../refusal.ts";
import { handlers } from "./handlers.ts";
import { checkRequest, completeReply, readParameters } from "./openapi.ts";

const PAGING = ["page", "per_page"];

/**
 * A handler gets the request's parameters, and a context. It returns the reply's body, and may set `reply.status`
 * (by default the operation's first) and `reply.headers`.
 */
export function answerRest(github, caller, route, { url, body = {}, accept = "" }) {
  const parameters = readParameters(route, url);
  if (github.checkSchemas) checkRequest(route, parameters, body);
  const repository = parameters.repo && github.repository(`${parameters.owner}/${parameters.repo}`);
  if (parameters.repo && !caller.isJwt && !canSee(caller, repository)) throw new Refusal(404, "Not Found");
  if (caller.isJwt && !route.id.startsWith("apps/")) throw new Refusal(401, "Bad credentials");

  const reply = { status: Number(Object.keys(route.replies)[0]), headers: {} };
  const unread = new Set([...url.searchParams.keys()].filter((name) => !PAGING.includes(name)));
  const watched = new Proxy(parameters, {
    get(target, name) {
      unread.delete(name);
      return target[name];
    },
  });
  const needs = (scopes, level, role) => demand(caller, repository, scopes, level, role);
  const page = (items, size = 30) => pageOf(items, { per_page: size, ...parameters }, url, reply.headers);
  const context = { github, caller, repository, body, accept, reply, needs, page };
  const result = handlers[route.id](watched, context);
  if (unread.size > 0) throw new Violation(`the parameter "${[...unread][0]}" is not modelled`);
  return { ...reply, body: completeReply(route, reply.status, result, github) };
}

function pageOf(items, { page = 1, per_page, after }, url, headers) {
  const size = url.searchParams.has("per_page") ? Math.min(per_page, 100) : per_page;
  const isByCursor = url.pathname.endsWith("/activity");
  const current = isByCursor ? Number(after ?? 1) : page;
  const last = Math.max(1, Math.ceil(items.length / size));
  const links = {
    ...(current < last && { next: current + 1, ...(!isByCursor && { last }) }),
    ...(current > 1 && !isByCursor && { prev: current - 1, first: 1 }),
  };
  const link = Object.entries(links).map(([relation, number]) => {
    const target = new URL(url);
    target.searchParams.set(isByCursor ? "after" : "page", String(number));
    return `<${target.href}>; rel="${relation}"`;
  });
  if (link.length > 0) headers.link = link.join(", ");
  return items.slice((current - 1) * size, current * size);
}
