// Well-known kinds of key and token. The secret-scan hook is built from this file too, so it imports nothing.

/** Each starts in a word of 20 characters or more. Every repeat has a bound, so the search is linear. */
export const TOKENS: [kind: string, pattern: RegExp][] = [
  ["an AWS access key", /A[KS]IA[A-Z2-7]{16}(?![A-Za-z\d])/],
  ["a GitHub token", /g(?:h[pousr]_[A-Za-z\d]{36,255}|ithub_pat_\w{60,255})/],
  ["a GitLab token", /glpat-[\w-]{20,255}/],
  ["an Anthropic key", /sk-ant-[a-z]{3,5}\d\d-[\w-]{40,255}/],
  ["an OpenAI key", /sk-(?:(?:proj|svcacct|admin)-[\w-]{40,255}|[A-Za-z\d]{20}T3BlbkFJ[A-Za-z\d]{20})/],
  ["an xAI key", /xai-[A-Za-z\d]{70,100}/],
  ["a Google API key", /AIza[\w-]{35}(?![\w-])/],
  ["a Google OAuth secret", /GOCSPX-[\w-]{28}/],
  ["a Slack token", /xox[abpr]-\d{8,14}-[A-Za-z\d-]{16,255}/],
  ["a Stripe key", /[sr]k_live_[A-Za-z\d]{20,255}/],
  ["an npm token", /npm_[A-Za-z\d]{36}(?![A-Za-z\d])/],
  ["a PyPI token", /pypi-AgE[\w-]{50,255}/],
  ["a Hugging Face token", /hf_[A-Za-z]{34}(?![A-Za-z\d])/],
  ["a SendGrid key", /(?<=SG\.)[\w-]{22}\.[\w-]{43}/],
];
