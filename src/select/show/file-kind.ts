import { type ChangedFile, changedPaths } from "../../change/change.ts";
import { isLockfile } from "./lockfile-formats.ts";
import { isSecretFile } from "./secrets.ts";

const MEDIA =
  /\.(png|jpe?g|gif|webp|avif|ico|icns|bmp|tiff?|psd|ai|sketch|docx|xlsx|pptx|woff2?|ttf|otf|eot|mp[34]|m4a|wav|ogg|webm|mov|flac|pdf|zip|t?gz|bz2|xz|7z|jar|aar|wasm|mo)$/i;
const BUNDLE = /[.-]min\.(m?js|css)$|\.(m?js|css)\.map$|[.-](?=[a-z]{0,20}\d)[\da-f]{8,20}(\.chunk)?\.(m?js|css)$/;
const BUILT_FOLDER = /(^|\/)(dist|generated|__generated__)\//;
const VENDORED = /(^|\/)(vendor|node_modules|third[_-]party)\//;
const BUILT_NAME = /\.(pb\.go|pb\.cc|pb\.h|g\.dart|snap)$|_pb2(_grpc)?\.py$|\.generated\.\w+$/;
const TEST = /(^|\/)(tests?|__tests__|specs?|e2e|fixtures|testdata|\w+Test)\/|[._-](test|spec)\.\w+$|(^|\/)test_/;
const PROSE = /\.(mdx?|rst|adoc|pot?)$|(^|\/)(docs?\/|LICENSE|CHANGELOG)/;

/** In the order in which they are shown. */
const KINDS = ["source", "test", "prose", "lockfile", "vendored", "built", "bundle", "media", "secret"] as const;

/**
 * By name alone, and never by .gitattributes, which the change could edit. A renamed file must deserve a summary under
 * both names.
 */
function kindOf(file: ChangedFile): SortedFile["kind"] {
  const names = changedPaths([file]);
  const named = (pattern: RegExp) => names.every((name) => pattern.test(name));
  const plain = [file.before, file.after].every((version) => !version || version.mode === "100644");

  if (names.some(isSecretFile)) return "secret";
  if (plain && named(MEDIA)) return "media";
  if (plain && names.every(isLockfile)) return "lockfile";
  if (named(BUNDLE)) return "bundle";
  if (named(BUILT_FOLDER) || named(BUILT_NAME)) return "built";
  if (named(VENDORED)) return "vendored";
  if (named(TEST)) return "test";
  return named(PROSE) ? "prose" : "source";
}

/** Whether the look-up may open an untouched file. The rest hold secrets, or nothing that people wrote here. */
export const isSearched = (path: string): boolean =>
  !isSecretFile(path) && !isLockfile(path) && ![MEDIA, BUNDLE, BUILT_FOLDER, VENDORED].some((name) => name.test(path));

/** Where bundlers put scripts and styles, or how they name them. Only worth something if the file is minified too. */
export const mayBeBundled = (path: string): boolean =>
  /(^|\/)(assets|static|public|build|out)\/.*\.([cm]?js|css)$|[.-](bundle|chunk|[\w-]{8})\.([cm]?js|css)$/.test(path);

export type SortedFile = ChangedFile & { kind: (typeof KINDS)[number] };

/** The order depends on neither the locale nor where the list came from. */
export function sourceFirst(files: ChangedFile[]): SortedFile[] {
  return files
    .map((file) => ({ ...file, kind: kindOf(file) }))
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || (a.path < b.path ? -1 : 1));
}
