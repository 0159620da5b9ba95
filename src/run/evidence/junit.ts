// JUnit XML has no standard, so this takes only what every writer agrees on: a testcase with a failure or an error in it.

import sax from "sax";

const MOST_TEXT = 8000;

export interface FailedCase {
  name: string;
  /** A class, a package or a file, as each tool sees fit. */
  classname: string;
  file: string;
  line: string;
  message: string;
  text: string;
}

/** False if it is no whole report. What came before the damage has been given to `onFailure` by then. */
export function readJunit(xml: string, onFailure: (failed: FailedCase) => void): boolean {
  // It reads no DTD, so it expands no entity of the document's own and opens no other file.
  const parser = sax.parser(true, { position: false });
  let isReport = false;
  let suiteFile = "";
  let testcase: Record<string, string> | undefined;
  let failed: FailedCase | undefined;
  let isInFailure = false;

  parser.onopentag = (tag) => {
    const attributes = tag.attributes as Record<string, string>;
    isReport ||= tag.name === "testsuite" || tag.name === "testsuites";
    if (tag.name === "testsuite") suiteFile = attributes.file ?? "";
    if (tag.name === "testcase") testcase = attributes;
    if (!testcase || failed || (tag.name !== "failure" && tag.name !== "error")) return;
    const { name = "", classname = "", file = suiteFile, line = "" } = testcase;
    failed = { name, classname, file, line, message: attributes.message?.slice(0, MOST_TEXT) ?? "", text: "" };
    isInFailure = true;
  };
  parser.ontext = parser.oncdata = (text) => {
    if (failed && isInFailure) failed.text += text.slice(0, MOST_TEXT - failed.text.length);
  };
  parser.onclosetag = (name) => {
    isInFailure = false;
    if (name !== "testcase") return;
    if (failed) onFailure(failed);
    [testcase, failed] = [undefined, undefined];
  };
  parser.onerror = (error) => {
    throw error;
  };
  try {
    parser.write(xml).close();
    return isReport;
  } catch {
    return false;
  }
}
