import { once } from "node:events";
import { connect, createServer } from "node:net";
import { afterAll } from "vitest";
import { appDoor, appDoorWith } from "./app-door.ts";
import { startServer } from "./app-server.ts";

/**
 * The App's door for the tests of one file that can take turns with one server, since its start is most of their cost.
 * To the server, each world is new installations and repositories on the same GitHub. Its metrics and its log add up.
 */
export function sharedAppDoor() {
  const [github, model] = [new Switchboard(), new Switchboard()];
  let [server, lastId] = [undefined, 0];
  afterAll(async () => {
    await server?.stop();
    github.close();
    model.close();
  });

  return {
    ...appDoor,
    async open(world) {
      const GHE_HOST = await github.connectTo(world.github.url);
      const OPENAI_BASE_URL = `http://${await model.connectTo(world.model.url)}/v1`;
      const launch = async (settings, where) => {
        // The App's id is the first that any world gives out. No later id may be one that the server has seen.
        while (world.github.nextId() < lastId);
        server ??= await startServer(settings, where);
        return server;
      };
      const gate = await appDoorWith({ GHE_HOST, OPENAI_BASE_URL }, { launch, waitsOutLimits: true }).open(world);
      gate.close = async () => {
        lastId = world.github.nextId();
        // A task that is left would turn up in the next world.
        if ((await server.metrics())("^verify_cycles_tasks") === 0) return;
        await server.stop();
        server = undefined;
      };
      return gate;
    },
  };
}

/** One loopback address that leads to the stand-in of whichever world is open. */
class Switchboard {
  #port;
  #server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: this.#port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on("error", () => to.destroy()).pipe(to);
    }
  });

  /** Returns its own host and port. */
  async connectTo(url) {
    this.#port = new URL(url).port;
    if (!this.#server.listening) await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `127.0.0.1:${this.#server.address().port}`;
  }

  close() {
    this.#server.close();
  }
}
