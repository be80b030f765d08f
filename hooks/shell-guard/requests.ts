// Requests that delete something through an API.
import type { Allowance } from "../shared/allowance.js";
import type { Command } from "../shared/commands.js";
import { byName } from "../shared/words.js";
import { callOf } from "./calls.js";

interface Request {
  method: string;
  addresses: string[];
  body: string;
}

const CURL_VALUES =
  "-X -H -d -u -o -F -A -e -b -c -w -m -T -x -E -K -D --request --header --data --data-raw --data-binary --data-urlencode --json --form " +
  "--user --output --url --cacert --cert --key --max-time --connect-timeout --retry --write-out --proxy --unix-socket --aws-sigv4 --oauth2-bearer";
const BODY_FLAGS = "-d -F --data --data-raw --data-binary --data-urlencode --json --form --post-data --body-data".split(
  " ",
);
const METHOD = /^(?:get|head|post|put|patch|delete|options|purge)$/;

function byFlags(values: string): (command: Command) => Request {
  return (command) => {
    const call = callOf(command, { values });
    const body = BODY_FLAGS.flatMap(call.values).join(" ");
    const override = [...call.values("-H"), ...call.values("--header")].some((each) =>
      /^x-http-method(?:-override)?: *delete/i.test(each),
    );
    const method = override ? "delete" : ["-X", "--request", "--method"].flatMap(call.values).at(-1);
    const sure = call.operands.filter((each, index) => !call.mayBeValue[index] || /^\$|[.:/]/.test(each));
    const addresses = [...(sure.length > 0 ? sure : call.operands), ...call.values("--url")];
    return { method: method?.toLowerCase() ?? (body && !call.has("-G") ? "post" : "get"), addresses, body };
  };
}

function byOperands(command: Command): Request {
  const { operands } = callOf(command, {
    values: "-a -A -o -p --auth --auth-type --session --output --print --verify",
  });
  const at = operands.findIndex((each, index) => index < 3 && METHOD.test(each));
  return {
    method: operands[at] ?? "get",
    addresses: operands.slice(at + 1, at + 2),
    body: operands.slice(at + 2).join(" "),
  };
}

const CLIENTS = byName([
  ["curl", byFlags(CURL_VALUES)],
  ["wget", byFlags("-O -o -P -U --method --header --user --password --body-data --post-data")],
  ["http https xh xhs curlie", byOperands],
]);

const THIS_MACHINE =
  /^(?:\w+:\/\/)?(?:[^/@]*@)?(?:(?:[\w.-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|(?=:))(?::([\w${}]*))?(?:[/?]|$)/;
/** Elasticsearch, Meilisearch, Typesense, Qdrant, Solr, CouchDB, RabbitMQ, Vault, Consul, etcd, Kafka Connect, Kong. */
const DATA_PORTS = /^(?:9200|7700|8108|6333|8983|5984|15672|8200|8500|2379|8083|8001)$/;
const DELETING_ADDRESS =
  /[/:.=_](?:_delete_by_query|(?:do|batch|bulk)?[-_]?delete|destroy|purge(?:_cache|_all)?|flushall|_close)(?:[/?&]|$)/;
const DELETING_BODY =
  /\bmutation\b[^{]{0,200}\{\s*\w*(?:delete|destroy|remove)|^\{\s*"delete"\s*:|^<delete>|"query"\s*:\s*"(?:drop|truncate) /i;

export function deletesByRequest(command: Command, allowance: Allowance): boolean {
  const read = CLIENTS.get(command.program);
  if (!read) return false;
  allowance.spend(command.args.length * 32);
  const { method, addresses, body } = read(command);
  if (/^(?:get|head|options)$/.test(method)) return false;
  const deletes = method === "delete" || method === "purge" || DELETING_BODY.test(body.slice(0, 4000));
  return addresses.some((address) => {
    const here = THIS_MACHINE.exec(address);
    // A server on this machine is most likely the one being written.
    return (!here || DATA_PORTS.test(here[1] ?? "")) && (deletes || DELETING_ADDRESS.test(address));
  });
}
