const MASK = "[secret withheld]";

const SECRET_FILES = [
  /(^|\/)\.env[^/]*(\/|$)|\.env$/i,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|ovpn|tfstate|tfstate\.backup|tfvars|tfvars\.json)$/i,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)[^/]*$/i,
  /(^|\/)(\.npmrc|\.pypirc|[._]netrc|\.pgpass|\.htpasswd|\.git-credentials|\.dockercfg|\.s3cfg|\.dev\.vars|kubeconfig)$/i,
  /(^|\/)(\.docker\/config\.json|\.kube\/config)$/i,
  /(^|[/._-])(secrets?|credentials|service[-_]?account(-?key)?)\.(json|txt|ini|properties|toml|csv)$/i,
  /(^|\/)\.?(secrets?|credentials)(\.ya?ml)?$/i,
];

export const isSecretFile = (path: string): boolean => SECRET_FILES.some((pattern) => pattern.test(path));

/** The published formats of widely used services' tokens. */
const TOKENS = new RegExp(
  `(?<![A-Za-z0-9])(?:${[
    /ghs_\d+_[\w.-]{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt|ptt)-[\w.-]{16,}/,
    /sk-(?:proj|ant|or|svcacct|admin|live|test)-[\w-]{8,}|sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}/,
    /[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,}|shp(?:at|ss|ca|pa)_\w{20,}|sq0(?:atp|csp)-[\w-]{20,}/,
    /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}/,
    /xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}|(?<=hooks\.slack\.com\/services\/)[\w/]{20,}/,
    /(?:npm|hf|gsk|dop_v1|lin_api|ntn|cfk|cf[ua]t)_[A-Za-z0-9]{27,}|pypi-AgE[\w-]{20,}|hv[sbr]\.[\w-]{24,}/,
    /(?:dckr_pat|figd|glsa)_[\w-]{27,}|(?:glc_|ops_ey)[A-Za-z0-9+/]{32,}|vc[acikpr]_[A-Za-z0-9]{20,}/,
    /dapi[\da-f]{32}|tskey-[a-z]{2,20}-[\w-]{20,}|(?<=:\/\/)\w{20,100}(?=(?::x-oauth-basic)?@)/,
    /SG\.[\w-]{16,}\.[\w-]{16,}|AGE-SECRET-KEY-1\w{20,}|(?<![_-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/,
  ]
    .map(({ source }) => source)
    .join("|")})`,
  "g",
);

// Each of these keeps its first group. A value holds no space or bracket, so that a mask cannot swallow a statement.
const NAMED = String.raw`(?:passw(?:or)?d|passphrase|pwd|secret|token|(?:api|access|private|secret|account|signing|encryption|auth)[_-]?key)(?:[_-]?(?:key|base|value|id))?["'\]]{0,2}\s{0,20}(?::\s?str(?:ing)?\s?=|:=|=>|[:=])\s{0,20}`;
const VALUES = [
  new RegExp(
    String.raw`(${NAMED}["'\x60])(?![$<{]|(?:required|optional|enabled|disabled|string|password)["'\x60])[^\s"'\x60(){}]{6,}(?=["'\x60])`,
    "gi",
  ),
  new RegExp(String.raw`(${NAMED})(?=[\w+/@!#%*~-]{0,80}\d)[\w+/=@!#%*~-]{6,500}(?=$|[\s;&,"'])`, "gi"),
  /((?:PASSWORD|PASSWD|SECRET|TOKEN|_KEY)=)[\w+/=@!#%*~.-]{6,500}(?=$|[\s;&"'])/g,
  // The user's name may be a token, which has been masked by now.
  /(:\/\/(?:\[secret withheld\]|[^\s/:@"']{0,100}):)(?![$<{])[^\s/@"']{1,200}(?=@)/g,
  /(\b(?:Bearer|Basic) )(?=[\w+/.-]{0,80}[\d=])[\w+/.=-]{12,}/g,
  /(PRIVATE KEY(?: BLOCK)?-----)(?:[\w+/=]|\\[rn]| (?=[\w+/=]{16})){1,50000}/g,
];

/** Replaces what looks like a credential, and leaves the rest of the line to be read. */
export function maskSecrets(line: string): string {
  const masked = VALUES.reduce((text, pattern) => text.replace(pattern, `$1${MASK}`), line.replace(TOKENS, MASK));
  return BARE_KEYS.reduce((text, [shape, isKey]) => text.replace(shape, (run) => (isKey(run) ? MASK : run)), masked);
}

/** Keys with neither a name nor a format that we know. Checksums and commits' ids stay: a change to one may matter. */
const BARE_KEYS: [RegExp, (run: string) => boolean][] = [
  // Base64, and its form for addresses.
  [/(?<![A-Za-z0-9+/]|sha\d{1,3}-|h1:)[A-Za-z0-9+/]{32,}/g, hasFewWords],
  [/(?<![\w+/-]|h1:)(?!sha\d+-)[\w-]{32,}/g, hasFewWords],
  // Hex and the like, in quotes or after a prefix such as `pul-`.
  [
    /(?<=["'`_-])(?<!(?:sha\d{0,3}|md5|hash|sum|digest|commit|rev|revision|ref|reference)["'\s:=_-]{1,8})[a-z\d]{32,}/gi,
    (run) => run.split(/\d+/, 4).length > 3,
  ],
];

/** Names and paths are mostly words and commits' ids. Random text of both cases has few of those, and short ones. */
function hasFewWords(run: string): boolean {
  const rest = run.replace(/[\da-f]{12,}|[A-Z][a-z]{3,}|[a-z]{4,}|(?<![^_/-])(?:[A-Z]+|[a-z]+|\d+)(?:[_/-]|$)/g, "");
  return rest.length > run.length * 0.4 && /[A-Z]/.test(run) && /[a-z]/.test(run) && /\d/.test(run);
}

/**
 * The lines with the bodies of private keys masked. This needs the whole file, since a hunk can start in mid-key.
 * Only base64 is masked, so that a fake BEGIN line hides no code.
 */
export function maskPrivateKeys(lines: string[]): string[] {
  let inKey = false;
  return lines.map((line) => {
    const wasInKey = inKey;
    if (/(BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY/.test(line))
      inKey = line.lastIndexOf("BEGIN ") > line.lastIndexOf("END ");
    if (!wasInKey) return line;
    return line
      .replace(/[A-Za-z0-9+/=]{40,}/g, MASK)
      .replace(/^([\s"'#*]*)[A-Za-z0-9+/=]+(?=(\\n)?(-----END.*|["',; +\\]*)\r?$)/, `$1${MASK}`);
  });
}

export const maskText = (text: string): string => maskPrivateKeys(text.split("\n")).map(maskSecrets).join("\n");
