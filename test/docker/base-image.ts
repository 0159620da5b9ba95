import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const output = (program, ...args) => execFileSync(program, args, { encoding: "utf8" }).trim();
const find = (program) => realpathSync(output("sh", "-c", `command -v ${program}`));

/** Fills `root` with a stand-in for node:24-slim, from this machine's Node, npm and shell, so that nothing is pulled. */
export function writeBaseImage(root) {
  const copy = (from, to = from) => cpSync(realpathSync(from), join(root, to), { recursive: true });
  const programs = { "/usr/local/bin/node": process.execPath, "/bin/sh": find("sh"), "/usr/bin/env": find("env") };
  for (const [path, program] of Object.entries(programs)) {
    copy(program, path);
    for (const library of output("ldd", program).match(/\/\S+/g)) copy(library);
  }
  copy(dirname(dirname(find("npm"))), "/usr/local/lib/node_modules/npm");
  symlinkSync("../lib/node_modules/npm/bin/npm-cli.js", join(root, "usr/local/bin/npm"));
  for (const folder of ["etc", "tmp", "root"]) mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(root, "etc/passwd"), "root:x:0:0::/root:/bin/sh\nnode:x:1000:1000::/tmp:/bin/sh\n");

  // The build's `npm ci` reaches the registry as this machine's does.
  const npmrc = [`registry=${output("npm", "config", "get", "registry")}`];
  if (process.env.NODE_EXTRA_CA_CERTS) {
    copy(process.env.NODE_EXTRA_CA_CERTS, "/etc/certificates.pem");
    npmrc.push("cafile=/etc/certificates.pem");
  }
  writeFileSync(join(root, "root/.npmrc"), npmrc.join("\n"));
}
