import assert from "node:assert/strict";
import { slug } from "./slug.mjs";

assert.equal(slug("Hello, world!"), "hello-world");
assert.equal(slug("Crème brûlée"), "creme-brulee");
