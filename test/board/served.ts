import { request } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { envFor, startBoard } from "../world/board.ts";
import { quickWorld } from "../world/scenario.ts";
import { createShop } from "../world/shop.ts";

/** The built board's server on the shop, and the requests that its page makes. */
export async function served(files = {}) {
  const world = await quickWorld();
  const repository = createShop(world, files);
  const env = envFor(repository);
  const { url, stop } = await startBoard(env);
  onTestFinished(stop);
  const { origin } = new URL(url);

  // fetch would not send another Host.
  const ask = (path, { body, headers } = {}) =>
    new Promise((resolve, reject) => {
      const options = { method: body ? "POST" : "GET", headers: { origin, ...headers } };
      request(new URL(path, url), options, async (response) =>
        resolve({ status: response.statusCode, headers: response.headers, text: await text(response) }),
      )
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
  const read = async () => JSON.parse((await ask("board")).text).board;
  const decide = async (decision, ...pulls) => {
    const cards = pulls.map(({ number, head }) => ({ number, head }));
    return JSON.parse((await ask("decisions", { body: { decision, cards } })).text);
  };
  await read();
  return { world, repository, env, url, ask, read, decide };
}
