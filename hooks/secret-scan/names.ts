// What a name says about the value that it is given.
import type { Effort } from "./effort.js";

const set = (words: string): Set<string> => new Set(words.split(/\s+/));

/** Also at the end of a longer word, as in `PGPASSWORD`. */
const PASSWORD = /(?:pass(?:word|wd|phrase)|secret)s?$|^(?:db|user|admin|ssh|smtp|store|key)?(?:pass|pwd?)$/;
const TOKEN =
  /(?:token|credential|(?:api|app|access|account|auth|secret|private|license|master|signing)key)s?$|^(?:auth|authorization|bearer|creds|pat)$/;

/** After the telling word, these make the name one of something else: `token_id`, `secretName`. */
const ABOUT_IT = set(`id ids uid uuid guid sid arn name names label title text message description hint type kind
  format pattern regex regexp chars charset alphabet length size hash hashed digest checksum sha md5 fingerprint
  thumbprint etag url uri endpoint host domain path file filename dir folder address addr account mint contract program
  version revision ref commit prefix suffix field header param selector class icon image policy ring vault store alias
  project org organization team workspace tenant channel user username email bucket region`);

/** Anywhere in a name, these mark what is meant to be seen, or is not real. */
const NO_SECRET = set("public pub publishable anon example sample dummy fake mock expected invalid hashed encrypted");

/** Just before `token` or `key`, these make it a marker that anyone may see. */
const MARKER = set("site csrf xsrf page next continuation cursor pagination sync idempotency");

/** Before `key`, these make it a way to look something up. */
const INDEX = set(`cache primary foreign sort partition row range hash object s3 file storage item entry map index
  unique lookup group routing message translation i18n query state node parent child record data dedupe dedup gpg pgp
  host websocket`);

/** Services whose keys have no prefix, or had none. A word with another use in programs would bring false alarms. */
const SERVICES = set(`abuseipdb accuweather adafruit adobe adyen agora airbrake airtable aiven algolia alibaba aliyun
  alchemy alphavantage amplitude anthropic appdynamics appveyor artifactory asana assemblyai atlassian auth0 beamer
  betterstack bigcommerce binance bintray bitfinex bitly bitmex bittrex braintree braze brevo browserstack bugsnag
  bybit calendly censys chargebee circleci clarifai clearbit clickhouse cloudflare cloudinary cloudsmith codacy
  codeclimate codecov cohere coinbase coingecko coinmarketcap confluence confluent contentful coralogix coveralls
  crowdin databricks datadog deepgram deepl deepseek digitalocean discord dnsimple docusign droneci dropbox dynatrace
  elevenlabs etherscan etsy eventbrite facebook fastly finicity finnhub flickr foursquare freshbooks freshdesk gandi
  giphy gitea gitter gocardless godaddy grafana heroku hetzner honeybadger honeycomb hubspot huggingface imgur infura
  intercom ipinfo jfrog jira klaviyo kraken kucoin launchdarkly linkedin linode loggly logzio lokalise looker mailchimp
  mailgun mailjet mapbox mapquest mattermost meilisearch meraki messagebird mistral mixpanel moralis netlify newrelic
  newsapi nexmo ngrok nytimes okta openai openweather openweathermap opsgenie pagerduty paypal pexels pinata pinecone
  pingdom pipedrive plaid plivo postmark pubnub pushbullet pushover rapidapi razorpay recurly reddit rollbar salesforce
  saucelabs sendbird sendgrid sendinblue sentry serpapi shodan shopify smartsheet snyk sonarcloud sonarqube sparkpost
  splunk spotify squarespace statuspage strava sumologic telegram tmdb todoist tomtom transifex travis trello twilio
  twitch twitter typeform typesense unsplash uptimerobot vercel vimeo virustotal vonage vultr wandb weaviate webflow
  yandex yelp zendesk zoho`);

/** What may stand beside a service's name in the name of its key. */
const OF_A_SERVICE = set("api app access client consumer license io com ci prod production live dev staging v1 v2 my");

export type Named = "password" | "token" | "key" | "bareKey";

/** Data repeats a few names many times. */
const known = new Map<string, Named | undefined>();
const MAX_KNOWN = 1000;

/** What a value under this name would be, if it may be a secret. */
export function readName(name: string, effort: Effort): Named | undefined {
  if (!known.has(name)) {
    effort.spend("name");
    if (known.size >= MAX_KNOWN) known.clear();
    known.set(name, read(name));
  }
  return known.get(name);
}

function read(name: string): Named | undefined {
  const words = name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, "$1$3 $2$4")
    .toLowerCase()
    .match(/[a-z]+(?:\d+[a-z]*)?/g);
  if (!words || words.some((word) => NO_SECRET.has(word))) return undefined;
  for (let at = words.length - 1; at >= 0; at--) {
    const word = (words[at] as string).replace(/\d+$/, "");
    const before = words[at - 1] ?? "";
    if (ABOUT_IT.has(word) || ABOUT_IT.has(words[at] as string)) return undefined;
    if (PASSWORD.test(word) || (word === "key" && before === "secret")) return "password";
    if (MARKER.has(before) && /^(?:token|key)$/.test(word)) return undefined;
    if (TOKEN.test(word) || TOKEN.test(before + word)) return "token";
    if (word === "key" || word === "keys") return INDEX.has(before) ? undefined : before ? "key" : "bareKey";
  }
  const rest = words.filter((word) => !OF_A_SERVICE.has(word));
  const isService = (count: number): boolean => SERVICES.has(rest.slice(-count).join(""));
  return isService(1) || isService(2) || isService(3) || SERVICES.has(words.slice(-2).join("")) ? "key" : undefined;
}
