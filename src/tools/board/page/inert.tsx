// The one way in which HTML reaches the page, which holds the power to approve. It is parsed in a document that runs
// and loads nothing, and drawn again from a short list of elements. No address survives but a link's.
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { BOX_MARK, type Html } from "../details/details.ts";
import { Link } from "./parts.tsx";

const BLOCKS = "p div ul ol li blockquote pre hr table thead tbody tr th td colgroup col".split(" ");
const ELEMENTS = new Set([...BLOCKS, ..."span code em strong del ins sup br".split(" ")]);
const VIEWER_CLASS = /^(d2h-|line-num)/;
const MOST_DEPTH = 40;

declare const trustedTypes: { createPolicy<T>(name: string, rules: T): T } | undefined;

/** The server's policy lets no other code turn text into HTML. */
const rules = { createHTML: (html: string) => html };
const policy = typeof trustedTypes === "undefined" ? rules : trustedTypes.createPolicy("inert", rules);

type DrawBox = (item: number) => ComponentChildren;

function draw(node: Node, box: DrawBox | undefined, depth: number): ComponentChildren {
  if (!(node instanceof Element) || depth > MOST_DEPTH) {
    const text = node.textContent ?? "";
    return box ? text.split(BOX_MARK).map((part, n) => (n % 2 === 1 ? box(Number(part)) : part)) : text;
  }
  const tag = node.localName;
  const nodes = [...node.childNodes];
  const children = nodes.map((child) => draw(child, box, depth + 1));
  if (tag === "a") return <Link url={node.getAttribute("href")} otherwise={children} children={children} />;
  if (tag === "img") {
    const name = `Image: ${node.getAttribute("alt") || "no name"}`;
    return <Link url={node.closest("a") ? null : node.getAttribute("src")} otherwise={name} children={name} />;
  }
  if (tag === "input") return node.hasAttribute("checked") ? "☑" : "☐";
  if (/^h[1-6]$/.test(tag)) return <p class="heading">{children}</p>;
  if (!ELEMENTS.has(tag)) return children;

  // A box and its words are one label, so that a finger can hit it.
  if (box && node.firstChild instanceof Text && node.firstChild.data.startsWith(BOX_MARK)) {
    const end = nodes.findIndex((child) => child instanceof Element && BLOCKS.includes(child.localName));
    children.unshift(h("label", { class: "item" }, children.splice(0, end < 0 ? nodes.length : end)));
  }
  const classes = [...node.classList].filter((name) => VIEWER_CLASS.test(name));
  return h(tag, { class: classes.join(" ") || undefined, start: node.getAttribute("start") }, ...children);
}

export function Inert({ html, box, class: name }: { html: Html; box?: DrawBox; class: string }) {
  const body = useMemo(() => new DOMParser().parseFromString(policy.createHTML(html), "text/html").body, [html]);
  return <div class={name}>{useMemo(() => draw(body, box, 0), [body, box])}</div>;
}
