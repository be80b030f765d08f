import { ANY_DELETING, type Topic } from "../program.js";
import { CHECK, DELETES, PREVIEW } from "./phrases.js";

const PLAN = "Show the user the plan, and let them apply it";
const TEARS_DOWN = "would destroy all that the stack has made";

// biome-ignore format: a table
export const CLOUDS: Topic = {
  title: "Clouds and hosting",
  group: "infrastructure",
  programs: [
    { names: "aws awslocal aws2", values: "--profile --region --output --endpoint-url --query --color --ca-bundle --cli-read-timeout --cli-connect-timeout", rehearses: "--generate-cli-skeleton", rules: [
      ["aws.s3-delete", "s3 rb|rm, s3 sync --delete, s3 mv --recursive, s3api delete-bucket|delete-object|delete-objects", "would delete stored objects", "See what would go with --dryrun"],
      ["aws.terminate", "* terminate-*", "would destroy running machines or jobs", "Stop them instead, or try --dry-run"],
      ["aws.key-delete", "kms schedule-key-deletion|disable-key", "would make all that the key encrypts unreadable", CHECK],
      ["aws.dns-delete", "route53 change-resource-record-sets --change-batch=*delete*", "would delete DNS records", CHECK],
      ["aws.account-close", "organizations close-account|leave-organization|remove-account-from-organization", "would close an account, or take it out of its organisation", CHECK],
      ["aws.query-drop", "athena|redshift-data|rds-data * --query-string|--sql=drop*|truncate*|delete*", "would drop or empty a table", CHECK],
      ["aws.delete", "* delete-*|batch-delete-*|admin-delete-*|force-delete-*|purge-*|deregister-*|destroy-*|release-address|remove-*|revoke-* !delete-tags|remove-tags*|delete-message|delete-message-batch !help", DELETES, CHECK],
    ] },
    { names: "gcloud", values: "--project --account --configuration --format --region --zone --location --filter --verbosity --impersonate-service-account", rules: [
      ["gcloud.storage-delete", "… storage rm, … storage rsync --delete-unmatched-destination-objects", "would delete stored objects", "List them first with gcloud storage ls"],
      ["gcloud.sql-restore", "… sql backups restore", "would overwrite a database with a backup", "Restore to a new instance"],
      ["gcloud.delete", ANY_DELETING, DELETES, CHECK],
    ] },
    { names: "gsutil", values: "-o -h -u -i", rules: [
      ["gsutil.delete", "rm|rb|del|delete|remove, rsync -d !-n", "would delete stored objects", "List them first with gsutil ls"],
    ] },
    { names: "bq", values: "--project_id --location --format --dataset_id", rehearses: "--dry_run", rules: [
      ["bq.delete", "rm, truncate, load|query --replace, cp -f|--force", "would delete or overwrite a dataset or a table", "Take a snapshot first with bq cp --snapshot"],
    ] },
    { names: "az", values: "-g -n -o --resource-group --name --subscription --output --query", rehearses: "--what-if", rules: [
      ["az.complete-deployment", "deployment … create --mode=complete", "would delete each resource that the template lacks", "Run az deployment group what-if first"],
      ["az.storage-sync", "storage blob sync --delete-destination=true", "would delete stored objects", CHECK],
      ["az.delete", ANY_DELETING, DELETES, CHECK],
    ] },
    { names: "azd", rehearses: "--preview", rules: [["azd.down", "down", TEARS_DOWN, CHECK]] },
    { names: "heroku", values: "-a -r --app --remote", rules: [
      ["heroku.reset", "pg:reset|pg:backups:restore|pg:copy|pg:push|config:unset|addons:detach|*:clear", "would overwrite an app's data or settings", "Take a backup first with heroku pg:backups:capture"],
      ["heroku.delete", ANY_DELETING, DELETES, CHECK],
    ] },
    { names: "fly flyctl", values: "-a -c -r --app --config --region", rules: [
      ["fly.unset", "secrets unset, ips release, scale count 0", "would take an app's secrets, addresses or machines away", CHECK],
      ["fly.delete", ANY_DELETING, DELETES, CHECK],
    ] },
    { names: "supabase", values: "--workdir --project-ref --db-url", rules: [
      ["supabase.reset", "db reset, migration down|repair, stop --no-backup, secrets unset", "would throw away a database's data or history, or secrets", "Take a dump first with supabase db dump"],
      ["supabase.delete", ANY_DELETING, DELETES, CHECK],
    ] },
    { names: "railway", values: "-s -e --service --environment", rules: [
      ["railway.down", "down, volume detach", "would take a deployment or its volume away", CHECK],
      ["railway.delete", ANY_DELETING, DELETES, CHECK],
    ] },
    { names: "netlify ntl", rules: [
      ["netlify.unset", "env:unset, env:import --replace-existing|-r", "would delete a site's variables", CHECK],
      ["netlify.delete", ANY_DELETING, DELETES, CHECK],
    ] },
    { names: "firebase", values: "-P --project", rules: [
      ["firebase.disable", "hosting:disable|database:set|ext:uninstall", "would take a site down, or overwrite its data", CHECK],
      ["firebase.delete", ANY_DELETING, DELETES, CHECK],
    ] },
    { names: "kamal", values: "-d -c --destination", rules: [["kamal.remove", "remove, app|accessory|proxy|traefik remove, prune", "would remove containers and their data from the servers", CHECK]] },
  ],
  services:
    "doctl hcloud linode-cli/linode/lin vultr-cli/vultr scw exo civo upctl ovhcloud oci ibmcloud aliyun tccli yc openstack nova cinder glance neutron " +
    "govc cf eb copilot amplify lightsail vercel/vc render koyeb dokku caprover clever scalingo platform upsun modal deployctl northflank " +
    "convex appwrite nhost databricks snow sf/sfdx stripe twilio shopify auth0 okta sentry-cli datadog-ci dog newrelic pd ldcli eas",
};

// biome-ignore format: a table
export const INFRASTRUCTURE_AS_CODE: Topic = {
  title: "Infrastructure as code",
  group: "infrastructure",
  programs: [
    { names: "terraform tofu opentofu terragrunt tf tflocal terraspace", oneDash: true, values: "--var --var-file --target --state --working-dir --terragrunt-working-dir", rules: [
      ["terraform.destroy", "destroy|destroy-all|down, apply --destroy, run-all|run|stack … destroy, run-all|run … apply --destroy", "would destroy infrastructure", "Run plan -destroy, and show the user the plan"],
      ["terraform.auto-approve", "… apply|apply-all --auto-approve", "would change or destroy infrastructure with nobody to see the plan", "Save a plan with plan -out, and show it to the user"],
      ["terraform.state", "state rm|push|mv|replace-provider, force-unlock, workspace delete, taint", "would change the record of what exists", "Keep a copy first with state pull"],
    ] },
    { names: "pulumi", values: "-C -s --cwd --stack", rehearses: "--preview-only", rules: [
      ["pulumi.destroy", "destroy|down|dn", TEARS_DOWN, "See what would go with --preview-only"],
      ["pulumi.auto-approve", "up|update -y|--yes|-f|--skip-preview", "would change or destroy infrastructure with nobody to see the plan", "Run pulumi preview, and show it to the user"],
      ["pulumi.state", "stack rm|remove, state delete|remove|rm|unprotect, env rm, cancel", "would change the record of what exists", "Keep a copy first with pulumi stack export"],
    ] },
    { names: "cdk aws-cdk cdktf cdktf-cli cdklocal", values: "-a -c --app --context --profile", rules: [["cdk.destroy", "destroy", TEARS_DOWN, PLAN]] },
    { names: "serverless sls sst sam", values: "-s -r --stage --region --profile", rules: [["serverless.remove", "remove|delete, secret remove", TEARS_DOWN, CHECK]] },
    { names: "vagrant", rules: [["vagrant.destroy", "destroy, snapshot delete", "would delete a virtual machine or its snapshot", "Use vagrant halt"]] },
    { names: "ansible", values: "-i -m -a -e -u -l --inventory --module-name --args", rehearses: "-C --check", rules: [
      ["ansible.absent", "-a|--args=*state=absent*", "would remove something from each of those hosts", "Try it with --check"],
    ] },
    { names: "aws-nuke cloud-nuke", rules: [["nuke.account", "--no-dry-run, aws|gcp", "would delete every resource of an account", PREVIEW]] },
  ],
  services: "atmos terramate sceptre stacker rain crossplane juju knife salt-cloud nomad waypoint boundary",
};
