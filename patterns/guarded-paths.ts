// Which files of a workspace are special, by name alone: resolve links first. Each rule holds at any depth.

const SECRET: RegExp = anyOf(
  // Variables
  /[^/]*\.env|\.env[._-](?!(?:[^/]*\.)?(?:example|sample|template|dist)(?:\/|$))[^/]+|\.envrc|\.dev\.vars|\.direnv/,
  // Keys
  /\.ssh|\.gnupg|\.password-store|id_(?:rsa|dsa|ecdsa|ed25519)(?![^/]*\.pub$)[^/]*/,
  /[^/]*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn)/,
  // Credentials
  /[._]netrc|\.(?:npmrc|pypirc|pgpass|my\.cnf|htpasswd|vault-token|s3cfg|dockercfg|yarnrc\.yml|terraformrc)/,
  /\.aws|\.azure|\.kube|kubeconfig|\.docker\/config\.json|\.config\/(?:gh|gcloud|git)|\.secrets?/,
  /credentials$|(?:[^/]*[._-])?(?:credentials|secrets?)\.(?:json|ya?ml|toml|ini|xml|txt|properties)/,
  /(?:service[_-]?account|client_secret)[^/]*\.json|auth\.json|[^/]*\.(?:tfvars|tfstate)(?:\.json|\.backup)?/,
  // Git's config holds the tokens in remotes' addresses.
  /[^/]*\.git\/(?:(?:modules|worktrees)\/.*\/)?config(?:\.[^/]*)?|\.gitconfig|\.git-credentials|\.[a-z]*_history/,
  // Agents' settings hold API keys, and the variables and headers of MCP servers.
  /\.?mcp(?:[._-](?:config|settings|servers|local))?\.jsonc?|(?:cline_mcp_settings|claude_desktop_config)\.json/,
  /\.[^/]+\/settings\.local\.json|\.claude\.json|(?:oauth_creds|mcp-oauth-tokens)\.json|\.continue\/mcpservers/,
  /\.(?:gemini|qwen|zed)\/settings\.json|\.(?:codex|grok)\/config\.toml|\.continue\/config\.(?:json|ya?ml)/,
  /\.?(?:opencode|crush)\.jsonc?|\.aider\.conf\.yml/,
);

/** What git keeps of files that were staged, stashed or merged, of addresses that were pulled, and git-crypt's keys. */
const GIT_STORE: RegExp = anyOf(
  /\.git\/(?:(?:modules|worktrees)\/.*\/)?(?:objects|lfs|annex|rr-cache|lost-found|logs|git-crypt)/,
  /\.git\/(?:(?:modules|worktrees)\/.*\/)?(?:commit_editmsg|[^/]*\.(?:patch|diff))/,
);

/** How editors and people name a copy of `a`: `a~`, `#a#`, `.a.swp`, `a.bak`. */
const BACKUP_MARK = /(?:[~#]|\.(?:bak|backup|old|orig|save|sw[op]))(?=\/|$)/;

const PROTECTED: RegExp = anyOf(
  // Agents
  /\.(?:barbless|claude|claude-plugin|grok|codex|gemini|agents|cursor|windsurf|continue|opencode|kiro|roo)/,
  /\.mcp\.json|\.claude\.json|opencode\.jsonc?|\.aider\.conf\.yml/,
  // Git, and what installs its hooks. Git takes any folder with a HEAD for a repository, and obeys the config in it.
  /\.git|head$|\.git(?:config|modules|attributes|hooks)|\.husky|\.huskyrc[^/]*|\.hg|\.jj/,
  /\.pre-commit-config\.ya?ml|\.?lefthook(?:-local)?(?:\.[a-z]+)?|\.lintstagedrc[^/]*|lint-staged\.config\.[a-z]+/,
  /\.github\/(?:workflows|actions|hooks)|\.gitlab-ci\.yml/,
  // Editors
  /\.(?:vscode|idea|zed|helix|devcontainer|vim|emacs\.d)|\.devcontainer\.json|[^/]*\.code-workspace/,
  /\.(?:exrc|l?vimrc|nvimrc|nvim\.lua|lazy\.lua|emacs|dir-locals(?:-2)?\.el)/,
  // Shells, and what they load on entering a folder
  /\.(?:bashrc|bash_(?:profile|login|logout|aliases)|profile|zshrc|zshenv|zprofile|zlogin|zlogout|kshrc|t?cshrc)/,
  /\.envrc|\.direnv|\.?mise(?:\.[a-z]+)?\.toml|\.mise|\.config|\.ssh/,
  // Tools that agents and editors start unasked
  /\.(?:npmrc|yarnrc|yarnrc\.yml|yarn|pnpmfile\.cjs|cargo|ripgreprc|gdbinit|lldbinit|venv)|node_modules/,
);

/** Whether a path, relative to the workspace, is or lies in something that usually holds secrets. */
export function isSecretPath(path: string): boolean {
  const folded = foldPath(path);
  return SECRET.test(folded) || (BACKUP_MARK.test(folded) && SECRET.test(withoutBackupMarks(folded)));
}

/** As `isSecretPath`, and also true for the parts of git's folder that keep copies of secrets. */
export function holdsSecrets(path: string): boolean {
  return isSecretPath(path) || GIT_STORE.test(foldPath(path));
}

/** Whether a path, relative to the workspace, is or lies in something that makes a program of the user's run code. */
export function isProtectedPath(path: string): boolean {
  return PROTECTED.test(foldPath(path));
}

/** One spelling for all those that some file system takes for the same: `.GIT`, `.git.`, `.ſſh`, or with a joiner in it. */
export function foldPath(path: string): string {
  const plain = /^[ -~]*$/.test(path)
    ? path
    : path
        .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
        .toLowerCase()
        .toUpperCase()
        .normalize("NFC");
  return plain.toLowerCase().replace(/(?<=[^/. ])[. ]+(?=\/|$)/g, "");
}

function withoutBackupMarks(path: string): string {
  const original = (name: string): string => name.replace(/^#|^\.(?=\..*\.sw[op]$)/s, "").replace(BACKUP_MARK, "");
  return path.split("/").map(original).join("/");
}

/** Matches a path in which one of the patterns spans whole names. */
function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(`(?:^|/)(?:${patterns.map(({ source }) => source).join("|")})(?:/|$)`, "s");
}
