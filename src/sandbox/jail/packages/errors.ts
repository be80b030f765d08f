// uv exits with 2, the code of a deny, when it can't start a script. Its complaints and npm's are known by their words.

const COMPLAINTS = [
  /^(?:error:| {2}×) (?:Failed to (?:(?:fetch|parse): `|(?:download(?: and build)?|build) `|download https?:|(?:initialize cache|inspect Python interpreter)\b|(?:prepare distributions|create virtual environment|install: ))|Request failed after \d+ retr|No solution found when resolving|No interpreter found (?:for|in)|Unable to find lockfile|The lockfile at `|TOML parse error at line|Distribution `\S+ ?\S* ?\S*` can't be installed|Network connectivity is disabled|.*\/\.barbless\/packages\/uv\/|Could not find the `uv` binary).*/m,
  /^npm (?:error|ERR!) (?:code (?:ENOTCACHED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONN\w+|ETIMEDOUT|E40[134]|ETARGET)|could not determine executable to run|npx canceled due to missing packages).*/m,
];
/** All the lines that either prints beside a complaint. */
const MANAGERS_LINE =
  /^(?:\s|$|npm |(?:error|warning|hint|help): |(?:Using|Creating|Downloading|Removed|Building) |\d+ \||(?:unclosed|invalid|expected) )/;
const MAX_SEARCHED_LENGTH = 20_000;

export interface Complaint {
  line: string;
  /** Whether the hook said nothing of its own. */
  isAll: boolean;
}

/** A guard may quote its event, so words that are in `input` are no complaint. */
export function managersComplaint(stdout: string, stderr: string, input: string): Complaint | undefined {
  const said = `${stderr.slice(0, MAX_SEARCHED_LENGTH)}\n${stdout.slice(0, MAX_SEARCHED_LENGTH)}`;
  const line = COMPLAINTS.map((pattern) => pattern.exec(said)?.[0].trim()).find(Boolean);
  if (!line || input.includes(line.slice(0, 22))) return undefined;
  const isShort = stderr.length + stdout.length <= MAX_SEARCHED_LENGTH;
  return { line, isAll: isShort && said.split("\n").every((each) => MANAGERS_LINE.test(each)) };
}

/** uv says this once at home, but on each run in the jail, where it must not become part of a reason. */
export function withoutSetUp(stderr: string): string {
  return stderr.replace(/^Installed \d+ packages? in [\d.]+m?s\n/m, "");
}

export const FETCH_AGAIN: string =
  "The jail has no network. `barbless trust --jailed` fetches the packages that a hook declares; install others in the project.";
