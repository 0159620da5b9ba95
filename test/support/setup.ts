// With --ignore-scripts the `node` package is not unpacked, and npm scripts silently stay on the system's Node.
if (Number.parseInt(process.versions.node, 10) < 24) {
  throw new Error(
    `The tests need Node 24, not ${process.version}. Run "npm ci" with scripts allowed, then "npm test".`,
  );
}
