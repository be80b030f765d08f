import { ANY_DELETING, type Topic } from "../program.js";
import { CHECK, DELETES, FORWARD } from "./phrases.js";

const RELEASE = "Leave releases to the user or to CI, or try --dry-run";
const PUBLISHES = "would publish a package, which can't be taken back";
const WITHDRAWS = "would withdraw a package that others may depend on, or a right to it";
const BY_NAME = "would, by its name, destroy data or infrastructure";

// biome-ignore format: a table
export const QUEUES: Topic = {
  title: "Queues and search indexes",
  group: "infrastructure",
  programs: [
    { names: "kafka-topics kafka-consumer-groups kafka-configs kafka-acls kafka-streams-application-reset", rules: [
      ["kafka.delete", "--delete|--delete-offsets|--delete-config|--remove, --reset-offsets --execute", "would delete a topic, or lose its readers' place", "Look at it first with --describe"],
    ] },
    { names: "kafka-delete-records", rules: [["kafka.delete-records", "", "would delete a topic's records", CHECK]] },
    { names: "rabbitmqctl rabbitmqadmin rabbitmq-queues", values: "-n -p -V -H --node --vhost", rules: [
      ["rabbitmq.reset", "reset|force_reset|forget_cluster_node|clear_*|stop_app", "would wipe or stop a broker, or clear its settings", "Export its definitions first"],
      ["rabbitmq.delete", ANY_DELETING, "would delete a queue or its messages, or a user", "Look at it first with list_queues"],
    ] },
    { names: "rpk", rules: [
      ["redpanda.trim", "topic trim|trim-prefix, group seek", "would delete a topic's records, or lose its readers' place", CHECK],
      ["redpanda.delete", ANY_DELETING, DELETES, CHECK],
    ] },
    { names: "celery", values: "-A -b --app --broker", rules: [["celery.purge", "purge, amqp queue.purge|queue.delete", "would delete every waiting task", CHECK]] },
    { names: "airflow", rules: [
      ["airflow.reset", "db reset|clean|downgrade", "would throw away the record of past runs", CHECK],
      ["airflow.delete", ANY_DELETING, DELETES, CHECK],
    ] },
    { names: "splunk", oneDash: true, rules: [["splunk.clean", "clean, remove index|user", "would delete an index's events, or a user", CHECK]] },
    { names: "algolia", rules: [
      ["algolia.clear", "indices|index clear", "would delete an index's records", CHECK],
      ["algolia.delete", ANY_DELETING, DELETES, CHECK],
    ] },
  ],
  services: "nats pulsar-admin/pulsarctl confluent kcl kaf kafkactl temporal tctl prefect solr curator_cli opensearch-cli ecctl meilisearch typesense",
};

// biome-ignore format: a table
export const SECRET_STORES: Topic = {
  title: "Secret stores, DNS and CDNs",
  group: "infrastructure",
  programs: [
    { names: "vault bao", oneDash: true, rehearses: "--output-curl-string", rules: [
      ["vault.disable", "secrets|auth|audit disable, operator seal", "would turn off an engine and delete its secrets, or seal the vault", CHECK],
      ["vault.delete", ANY_DELETING, "would delete or revoke secrets", CHECK],
    ] },
    { names: "gpg gpg2", rules: [["gpg.delete-key", "--delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key|--delete-secret-and-public-keys", "would delete a private key", "Export it first"]] },
    { names: "security", rules: [
      ["keychain.delete", "delete-*", "would delete a keychain, or an item of it", CHECK],
      ["keychain.read", "find-*-password -w|-g, dump-keychain -d", "would print a password, such as an agent's login", "Ask the user for what you need"],
    ] },
    { names: "doppler", values: "-p -c --project --config", rules: [["doppler.delete", "… delete|revoke !run", "would delete secrets", CHECK]] },
    { names: "wrangler", values: "-c -e --config --env", rehearses: "--local", rules: [["wrangler.delete", ANY_DELETING, DELETES, CHECK]] },
    { names: "deck kong", rules: [["kong.reset", "reset, gateway|migrations reset", "would delete all of a gateway's routes", "Keep a copy first with deck gateway dump"]] },
    { names: "dnscontrol", rules: [["dnscontrol.push", "push", "would change DNS, and delete the records that the file lacks", "Run dnscontrol preview"]] },
    { names: "octodns-sync", rules: [["octodns.sync", "--doit", "would change DNS, and delete the records that the files lack", "Leave out --doit"]] },
    { names: "cli53", rules: [["cli53.delete", "delete|rrdelete|rrpurge, import --replace", "would delete DNS records", "Export the zone first"]] },
  ],
  services: "op bw bws pass gopass infisical chamber akeyless berglas keepassxc-cli consul certbot flarectl cloudflared fastly akamai pdnsutil",
};

// biome-ignore format: a table
export const CODE_HOSTS: Topic = {
  title: "Code hosts and CI",
  group: "infrastructure",
  programs: [
    { names: "gh", values: "-R -X -f -F -H -t -b -q --repo --method --title --body --field --raw-field --header --jq", rules: [
      ["gh.repo-delete", "repo delete", "would delete a repository with its issues and releases", "Archive it instead"],
      ["gh.repo-change", "repo archive, repo edit --visibility, repo sync --force", "would freeze a repository, change who sees it, or overwrite a branch", CHECK],
      ["gh.api-delete", "api -X|--method=delete, api graphql -f|-F|--field|--raw-field=*mutation*delete*", DELETES, CHECK],
      ["gh.delete", "release|issue|gist|secret|variable|run|label|project|codespace|cs|ssh-key|gpg-key delete|delete-asset|remove|item-delete|field-delete, repo deploy-key|autolink delete, cache delete -a|--all, workflow disable, run cancel", "would delete or stop something on GitHub", CHECK],
    ] },
    { names: "glab", values: "-R -X -t -d -m --repo --method --title --description", rules: [
      ["glab.api-delete", "api -X|--method=delete", DELETES, CHECK],
      ["glab.repo-change", "repo|project archive|transfer", "would freeze or move a repository", CHECK],
      ["glab.delete", ANY_DELETING, "would delete something on GitLab", CHECK],
    ] },
    { names: "gitlab-runner", rules: [["gitlab-runner.unregister", "unregister", "would take a runner away", CHECK]] },
    { names: "circleci", rules: [["circleci.delete", "… delete|remove-secret", "would delete a context, a secret or a runner", CHECK]] },
    { names: "jenkins-cli jenkins-cli.jar", oneDash: true, values: "-s --auth", rules: [["jenkins.delete", "delete-*|clear-queue", "would delete a job, its builds or a node", "Disable it instead"]] },
  ],
  services: "hub tea travis bk drone woodpecker-cli jf/jfrog",
};

// biome-ignore format: a table
export const PACKAGES: Topic = {
  title: "Package publishing",
  group: "infrastructure",
  programs: [
    { names: "npm pnpm yarn bun lerna changeset", values: "-w -C -F --workspace --prefix --filter --dir --cwd --registry --tag --otp", rules: [
      ["npm.publish", "publish, npm publish, workspace * publish, workspace|workspaces … npm publish", PUBLISHES, RELEASE],
      ["npm.unpublish", "unpublish|deprecate, owner|dist-tag|team|org rm|remove|destroy, access revoke, token revoke", WITHDRAWS, CHECK],
      ["npm.script-destroy", "run|run-script db:drop|db:reset|db:wipe|destroy|*:destroy, db:drop|db:reset|db:wipe", BY_NAME, "Read the script first, and tell the user what it does"],
    ] },
    { names: "cargo", values: "-p --package --manifest-path", rehearses: "-n", rules: [
      ["cargo.publish", "publish, +* publish", PUBLISHES, RELEASE],
      ["cargo.yank", "yank !--undo, owner -r|--remove", WITHDRAWS, CHECK],
    ] },
    { names: "twine poetry uv hatch flit pdm maturin", rehearses: "-r|--repository|--index=testpypi", rules: [["python.publish", "upload|publish", PUBLISHES, RELEASE]] },
    { names: "gem", rules: [["gem.push", "push", PUBLISHES, RELEASE], ["gem.yank", "yank, owner -r|--remove", WITHDRAWS, CHECK]] },
    { names: "dotnet nuget dotnet-ef", rules: [
      ["nuget.push", "push|delete, nuget push|delete", "would publish or withdraw a package", RELEASE],
      ["dotnet.database-drop", "… database drop, … database update 0", "would drop a database or its tables", FORWARD],
    ] },
    { names: "mvn mvnw gradle gradlew sbt", rehearses: "-m", rules: [
      ["maven.deploy", "… deploy|release:perform|publish|*:publish|publishsigned|publishplugins|publishtosonatype|publishtomavencentral", PUBLISHES, RELEASE],
      ["maven.database-drop", "… flyway:clean|flywayclean|liquibase:dropall", "would drop a database's tables", FORWARD],
    ] },
    { names: "vsce ovsx jsr deno pod dart flutter", rules: [["package.publish", "publish|unpublish, pub publish, trunk push|delete|deprecate", "would publish or withdraw a package", RELEASE]] },
  ],
};
