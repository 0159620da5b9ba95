import { spawn } from "node:child_process";
import { createGunzip } from "node:zlib";
import { canSee, isAllowed } from "../access.ts";
import { gitEnv } from "./objects.ts";

const ROUTE = /^\/([^/]+\/[^/]+?)(?:\.git)?\/(info\/refs\?service=)?git-upload-pack$/;

function mayFetch(github, repository, [header = "", second] = []) {
  if (!repository || second) return false;
  if (!repository.isPrivate) return true;
  const credentials = Buffer.from(header.replace(/^basic /i, ""), "base64").toString();
  try {
    const caller = github.access.identify(credentials.split(":")[1]);
    return canSee(caller, repository) && isAllowed(caller, repository, "contents", "read");
  } catch {
    return false;
  }
}

/** Answers `git fetch`, in version 2 of its protocol. False for any other request. */
export function serveGit(github, incoming, response) {
  const [, name, isGreeting] = ROUTE.exec(incoming.url) ?? [];
  if (!name) return false;
  const repository = github.repository(name);
  if (!mayFetch(github, repository, incoming.headersDistinct.authorization)) {
    response.writeHead(401, { "www-authenticate": 'Basic realm="GitHub"' }).end();
    return true;
  }
  const args = ["upload-pack", "--stateless-rpc", ...(isGreeting ? ["--advertise-refs"] : []), repository.objects.dir];
  const child = spawn("git", args, {
    env: { ...gitEnv, GIT_PROTOCOL: "version=2" },
    stdio: ["pipe", "pipe", "ignore"],
  });
  response.writeHead(200, {
    "content-type": `application/x-git-upload-pack-${isGreeting ? "advertisement" : "result"}`,
  });
  const body = incoming.headers["content-encoding"] === "gzip" ? incoming.pipe(createGunzip()) : incoming;
  body.pipe(child.stdin.on("error", () => {}));
  child.stdout.pipe(response);
  return true;
}
