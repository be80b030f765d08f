// The files that are special, by name alone. A sandboxed hook has no need of them, so the sandbox is strict. An agent's
// ordinary work touches many of them, so the `guard` column says which ones protected-files keeps from the agent too.
import { AGENT_FILES } from "./agent-files.generated.js";

export interface Entry {
  /** Whole names in a folded path. All that is in such a folder counts too. */
  names: RegExp;
  /** Where the guard holds it: at any depth, in a home folder itself, or at the top of the project. By default nowhere. */
  guard?: "anywhere" | "home" | "top";
  /** What the guard lets through all the same, from the first of the names on. */
  guardSpares?: RegExp;
  /** The sandbox leaves it to the grants. */
  onlyGuard?: true;
  /** The guard takes a shell's glob for any of these names that it fits. A common word here would refuse `cat s*`. */
  typical?: string;
}

/** Not to be read. */
// biome-ignore format: a table
export const SECRETS: readonly Entry[] = [
  // Variables
  { names: /[^/]*\.env/, guard: "anywhere", guardSpares: /(?:example|sample|template|process|import\.meta)\.env/, typical: ".env" },
  { names: /\.env[._-](?!(?:[^/]*\.)?(?:example|sample|template|dist)(?:\/|$))[^/]+/, guard: "anywhere", guardSpares: /\.env\.defaults/, typical: ".env.x" },
  { names: /\.envrc|\.dev\.vars/, guard: "anywhere", typical: ".envrc .dev.vars" },
  { names: /\.direnv/ },
  // Keys
  { names: /\.ssh/, guard: "anywhere", guardSpares: /\.ssh\/(?:[^/]*\.pub|known_hosts|config)/, typical: ".ssh" },
  { names: /\.gnupg|\.password-store|id_(?:rsa|dsa|ecdsa|ed25519)(?![^/]*\.pub$)[^/]*/, guard: "anywhere", typical: ".gnupg id_rsa id_ecdsa id_ed25519" },
  { names: /[^/]*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn)/, guard: "anywhere", typical: "x.pem x.key x.p12 x.pfx x.keystore" },
  // Credentials
  { names: /[._]netrc|\.(?:pypirc|pgpass|my\.cnf|htpasswd|vault-token|s3cfg|dockercfg|terraformrc|git-credentials)/, guard: "anywhere", typical: ".netrc .pypirc .pgpass .git-credentials" },
  { names: /\.docker\/config\.json|\.secrets?|\.[a-z]*_history|(?:service[_-]?account|client_secret)[^/]*\.json/, guard: "anywhere", typical: "config.json" },
  { names: /(?:[^/]*[._-])?(?:credentials|secrets?)\.(?:json|toml|ini|xml|txt|properties)|(?:[^/]*[._-])?credentials\.ya?ml|secrets\.yml/, guard: "anywhere" },
  { names: /[^/]*\.(?:tfvars|tfstate)(?:\.json|\.backup)?/, guard: "anywhere", guardSpares: /(?:example|sample|template)\.tfvars/, typical: "x.tfstate" },
  // In a project these are usually committed settings.
  { names: /\.npmrc|\.yarnrc\.yml|\.aws|\.azure|\.kube|\.config\/(?:gh|gcloud)/, guard: "home", typical: ".npmrc .aws config hosts.yml" },
  // These also name source folders, translations and Kubernetes's manifests, but not in a tool's dot folder.
  { names: /credentials$|auth\.json|kubeconfig|(?:[^/]*[._-])?secrets?\.ya?ml/ },
  { names: /\.[^/]+\/(?:(?:git\/)?credentials$|auth\.json)|kubeconfig$/, guard: "anywhere" },
  // Git's config holds the tokens in remotes' addresses.
  { names: /[^/]*\.git\/(?:(?:modules|worktrees)\/.*\/)?config(?:\.[^/]*)?|\.gitconfig|\.config\/git/ },
  // Agents' settings hold API keys, and the variables and headers of MCP servers.
  { ...listed(AGENT_FILES.credentials), guard: "anywhere", typical: undefined },
  listed(AGENT_FILES.settingsWithKeys),
  { names: /\.?mcp(?:[._-](?:config|settings|servers|local))?\.jsonc?|\.[^/]+\/settings\.local\.json/ },
  // Those of agents that have no profile
  { names: /\.config\/github-copilot\/(?:hosts|apps)\.json|\.local\/share\/amp\/secrets\.json/, guard: "home" },
  { names: /cline_mcp_settings\.json|\.continue\/(?:mcpservers|config\.(?:json|ya?ml))|\.(?:qwen|zed)\/settings\.json/ },
  { names: /\.?crush\.jsonc?|\.aider\.conf\.yml/ },
];

/** The folders on the way to a secret of several names. A link that is called so makes a secret of a file in its target. */
// biome-ignore format: a table
export const ABOVE_SECRETS: readonly Entry[] = [
  { names: /\.[^/]+(?:\/git)?|\.config\/github-copilot|\.local\/share(?:\/amp)?/ },
  { names: /[^/]*\.git(?:\/(?:modules|worktrees)(?:\/.*)?)?/ },
  listed([...AGENT_FILES.credentials, ...AGENT_FILES.settingsWithKeys].flatMap(foldersAbove)),
];

/** What tools keep in their secret folders under names that are no secret's elsewhere. */
// biome-ignore format: a table
export const IN_SECRET_FOLDERS: Readonly<Record<string, string>> = {
  ".aws": "config sso/cache cli/cache login/cache",
  ".azure": "accessTokens.json msal_token_cache.json msal_token_cache.bin service_principal_entries.json",
  ".config/gcloud": "credentials.db access_tokens.db legacy_credentials",
  ".config/gh": "hosts.yml",
  ".config/git": "config",
  ".gnupg": "secring.gpg private-keys-v1.d",
  ".kube": "config",
  ".ssh": "config identity",
};

/** What git keeps of files that were staged, stashed or merged, of addresses that were pulled, and git-crypt's keys. */
export const GIT_STORE: readonly Entry[] = [
  { names: /\.git\/(?:(?:modules|worktrees)\/.*\/)?(?:objects|lfs|annex|rr-cache|lost-found|logs|git-crypt)/ },
  { names: /\.git\/(?:(?:modules|worktrees)\/.*\/)?(?:commit_editmsg|[^/]*\.(?:patch|diff))/ },
];

/** What keeps the guards on: Barbless's configs, approvals, modules and launcher, and the agents' hook settings. */
// biome-ignore format: a table
export const HOOK_FILES: readonly Entry[] = [
  { names: /\.barbless/, guard: "anywhere", typical: ".barbless" },
  { names: /(?:\.config|\.local\/(?:share|state)|\.cache)\/barbless/, guard: "home", typical: "barbless" },
  { names: /(?:etc|lib\/node_modules)\/barbless|bin\/barbless$/, guard: "anywhere", onlyGuard: true },
  { ...listed(AGENT_FILES.hookSettings), guard: "anywhere" },
];

// biome-ignore format: a list
export const LOCK_FILES: readonly string[] = "package-lock.json pnpm-lock.yaml yarn.lock bun.lock cargo.lock poetry.lock uv.lock gemfile.lock composer.lock go.sum".split(" ");

/** Not to be changed. Most make a program of the user's run code. */
// biome-ignore format: a table
export const PROTECTED: readonly Entry[] = [
  // Hooks and agents
  ...HOOK_FILES,
  { names: /\.ssh/, guard: "home", typical: ".ssh" },
  listed(AGENT_FILES.steering),
  { names: /\.(?:agents|windsurf|continue|kiro|roo)|\.mcp\.json|\.aider\.conf\.yml/ },
  // Git, and what installs its hooks. Git takes any folder with a HEAD for a repository, and obeys the config in it.
  { names: /\.git/, guard: "top", guardSpares: /\.git\/(?:[^/]*\.lock|info\/exclude)/, typical: ".git" },
  { names: /head$|\.git(?:config|modules|attributes|hooks)|\.husky|\.huskyrc[^/]*|\.hg|\.jj/ },
  { names: /\.pre-commit-config\.ya?ml|\.?lefthook(?:-local)?(?:\.[a-z]+)?|\.lintstagedrc[^/]*|lint-staged\.config\.[a-z]+/ },
  { names: /\.github\/(?:workflows|actions|hooks)|\.gitlab-ci\.yml/ },
  // Editors
  { names: /\.(?:vscode|idea|zed|helix|devcontainer|vim|emacs\.d)|\.devcontainer\.json|[^/]*\.code-workspace/ },
  { names: /\.(?:exrc|l?vimrc|nvimrc|nvim\.lua|lazy\.lua|emacs|dir-locals(?:-2)?\.el)/ },
  // Shells, and what they load on entering a folder
  { names: /\.(?:bashrc|bash_(?:profile|login|logout|aliases)|profile|zshrc|zshenv|zprofile|zlogin|zlogout|kshrc|t?cshrc)/ },
  { names: /\.envrc|\.direnv|\.?mise(?:\.[a-z]+)?\.toml|\.mise|\.config/ },
  // Tools that agents and editors start unasked
  { names: /\.(?:npmrc|yarnrc|yarnrc\.yml|yarn|pnpmfile\.cjs|cargo|ripgreprc|gdbinit|lldbinit|venv)|node_modules/ },
  // Lock files run nothing, but only their package manager should write them.
  { ...listed(LOCK_FILES), guard: "anywhere", onlyGuard: true },
];

/** The entry for paths in which only `*` is special. */
function listed(paths: readonly string[]): Entry {
  const sources = paths.map((path) => path.replace(/[^\w/*-]/g, "\\$&").replaceAll("*", "[^/]*"));
  const typical = paths.map((path) => path.replace(/^.*\//, "").replaceAll("*", "x")).join(" ");
  return { names: new RegExp(sources.join("|")), typical };
}

function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
