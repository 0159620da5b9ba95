import { createApp, settingsFor, startServer } from "./app-server.ts";

/**
 * Signed webhooks to the built server, one for each world, since a server is bound to one GitHub and one model.
 * `env` adds to its settings. Besides what every door has, it gives `app`, `server`, `start(env)` for another replica,
 * and `restart()`.
 */
export const appDoorWith = (env = {}, { waitsOutLimits = false, launch = startServer } = {}) => ({
  name: "App",
  initFlags: ["--app"],
  workflow: "verify-cycles-runner.yml",

  async open({ github, modelEnv }) {
    const { access } = github;
    const app = createApp(github);
    const settings = { ...settingsFor(github, app), ...modelEnv, ...env };
    const servers = [];
    let installedOn = 0;

    /** On every owner but those of forks. */
    function install() {
      if (installedOn === github.repositories.size) return;
      installedOn = github.repositories.size;
      for (const { owner, parent } of github.repositories.values()) {
        if (!parent && !access.installationOn(app, owner)) access.install(app, owner);
      }
    }

    /** A story does not sit out a rate limit, and a new process has not heard of it. */
    async function skipLimit() {
      const isLimited = !waitsOutLimits && gate.server.lines.some((line) => line.includes('"rate-limited"'));
      if (isLimited) await gate.restart();
    }

    const gate = {
      app,
      login: app.login,
      async start(more = {}) {
        servers.push(await launch({ ...settings, ...more }, { cwd: github.dir }));
        return servers.at(-1);
      },
      async restart() {
        await gate.server.stop();
        install();
        gate.server = await gate.start();
      },
      /** The event as the App would get it, if it would. */
      addressed(event) {
        install();
        return access.addressedTo(app, event);
      },
      async deliver(event) {
        const addressed = gate.addressed(event);
        if (!addressed) return;
        await skipLimit();
        const { status, text } = await gate.server.deliver(addressed);
        if (status >= 300) throw new Error(`The server answered ${status} to ${event.name}: ${text}`);
      },
      idle: () => gate.server.idle(),
      async sweep() {
        install();
        await skipLimit();
        await gate.server.sweep();
        await gate.idle();
      },
      close: () => Promise.all(servers.map((server) => server.stop())),
    };
    gate.server = await gate.start();
    // Its first sweep must be over before a story counts requests or arranges a fault.
    await gate.idle();
    return gate;
  },
});

export const appDoor = appDoorWith();
