import { ANY_DELETING, type Topic } from "../program.js";
import { BACK_UP, CHECK, DELETES, FORWARD } from "./phrases.js";

const DROPS = "would drop a database or its tables";
const RESETS = "would throw away a database's data";

// biome-ignore format: a table
export const DATABASES: Topic = {
  title: "Databases",
  group: "infrastructure",
  programs: [
    { names: "dropdb dropuser pg_dropcluster pg_resetwal", rehearses: "--version -V", rules: [["postgres.drop", "", "would drop a database, a user or a cluster", BACK_UP]] },
    { names: "pg_restore", values: "-d -h -U -p -f", rules: [["postgres.restore-clean", "-c|--clean -d|--dbname", "would drop tables before it restores them", "Restore to a new database"]] },
    { names: "mysqladmin mariadb-admin", values: "-u -h -P -S", rules: [["mysql.drop", "… drop|shutdown", "would drop a database, or stop its server", BACK_UP]] },
    { names: "mongorestore mongoimport", rehearses: "--dryRun", rules: [["mongo.restore-drop", "--drop", "would drop collections before it fills them", "Restore to a new database"]] },
    { names: "redis-cli valkey-cli keydb-cli iredis", values: "-h -p -a -n -u -s -r -i --user --pass", rules: [
      ["redis.flush", "flushall|flushdb, function flush", "would delete every key", "Delete your own keys by name"],
      ["redis.delete-many", "del|unlink … {}|$(*, eval *del*keys*|*keys*del*", "would delete every key of a list", "Look at the list first"],
      ["redis.admin", "shutdown, debug segfault|crash*|sleep, cluster reset, replicaof|slaveof !no, config set dir|dbfilename", "would stop the server, or replace its data", CHECK],
    ] },
    { names: "etcdctl", values: "--endpoints --cacert --cert --key --user", rules: [["etcd.delete", "del|rm|rmdir|compaction, member|user|role remove|delete", "would delete a cluster's keys or members", "Take a snapshot first"]] },
    { names: "nodetool", values: "-h -p -u", rules: [["cassandra.remove", "decommission|removenode|assassinate|clearsnapshot|truncatehints", "would remove a node or its snapshots", CHECK]] },
    { names: "neo4j-admin", rules: [["neo4j.overwrite", "… load|restore|import --overwrite-destination|--force", "would overwrite a database", BACK_UP]] },
    { names: "neon neonctl", rules: [
      ["neon.reset", "branches|branch reset|restore", RESETS, "Make a new branch instead"],
      ["neon.delete", ANY_DELETING, DELETES, CHECK],
    ] },
  ],
  services: "pscale turso influx cbt ccloud couchbase-cli xata fauna upstash aiven/avn ydb patronictl",
};

// biome-ignore format: a table
export const MIGRATIONS: Topic = {
  title: "Migrations",
  group: "infrastructure",
  programs: [
    { names: "prisma", values: "--schema --name", rules: [["prisma.reset", "migrate reset, db push --force-reset|--accept-data-loss", RESETS, FORWARD]] },
    { names: "drizzle-kit", rules: [["drizzle.drop", "drop, push* --force", "would drop a migration, or columns with their data", "Generate a migration, and read it"]] },
    { names: "rails rake hanami", rules: [
      ["rails.reset", "… db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:schema:load*|db:structure:load|db:seed:replant|db:rollback*|db:migrate:down*|db:migrate:redo* !rails_env=test", RESETS, FORWARD, { only: ["it is not for the test environment", ({ command }) => !command.variables?.includes("RAILS_ENV=test")] }],
    ] },
    { names: "manage.py django-admin django", rehearses: "--plan", rules: [["django.flush", "flush|reset_db|reset_schema, migrate * zero", RESETS, FORWARD]] },
    { names: "artisan sail", rehearses: "--pretend --env=testing", rules: [["laravel.fresh", "… migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe", RESETS, FORWARD]] },
    { names: "console symfony doctrine", rehearses: "--dump-sql --env=test", rules: [
      ["doctrine.drop", "… doctrine:database:drop|doctrine:schema:drop|orm:schema-tool:drop|d:d:d, … doctrine:fixtures:load !--append", DROPS, FORWARD],
    ] },
    { names: "alembic flask", values: "-c -n -x --app", rehearses: "--sql", rules: [["alembic.downgrade", "downgrade, db downgrade", "would undo migrations, and drop what they added", FORWARD]] },
    { names: "knex sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm ace node-pg-migrate db-migrate migrate-mongo", rules: [
      ["orm.drop", "db:drop|db:wipe|db:truncate|schema:drop|schema:fresh|migration:fresh|migration:reset|migration:refresh|reset", DROPS, FORWARD],
      ["orm.rollback", "migrate:rollback|migrate:down|db:migrate:undo*|db:seed:undo*|migration:revert|migration:rollback|migration:down|down", "would undo migrations, and drop what they added", FORWARD],
    ] },
    { names: "flyway", rules: [["flyway.clean", "… clean|undo", DROPS, FORWARD]] },
    { names: "liquibase", rules: [["liquibase.drop", "… drop-all|dropall|rollback|rollback-count|rollbackcount|rollback-to-date|rollbacktodate", DROPS, FORWARD]] },
    { names: "migrate goose dbmate sqlx diesel sqitch sea-orm-cli refinery", oneDash: true, values: "--path --database --source --dir -u --url", rules: [
      ["migrations.down", "… drop|down|down-to|reset|rollback|revert|redo|fresh|refresh !create|new|add|generate", "would undo migrations, or drop a database", FORWARD],
    ] },
    { names: "mix", rules: [["ecto.drop", "… ecto.drop*|ecto.reset*|ecto.rollback*", RESETS, FORWARD, { only: ["it is not for the test environment", ({ command }) => !command.variables?.includes("MIX_ENV=test")] }], ["hex.publish", "hex.publish|hex.retire", "would publish or withdraw a package", "Leave releases to the user or to CI"]] },
    { names: "wp", rules: [["wordpress.reset", "db drop|reset|clean, site empty|delete", RESETS, "Take a dump first with wp db export"]] },
    { names: "drush", rules: [["drupal.drop", "… sql:drop|sql-drop|site:install|site-install|si", DROPS, "Take a dump first with drush sql:dump"]] },
    { names: "atlas", rules: [
      ["atlas.clean", "schema clean, schema apply --auto-approve, migrate down", DROPS, FORWARD],
      ["atlas.delete", ANY_DELETING, DELETES, CHECK],
    ] },
    { names: "hasura", rules: [["hasura.down", "migrate apply --down, migrate delete, metadata clear", "would undo migrations, or clear the metadata", FORWARD]] },
    { names: "dbt", rules: [["dbt.full-refresh", "run|build|seed --full-refresh", "would drop incremental tables and their history", "Leave out --full-refresh"]] },
    { names: "make just task", values: "-C -f", rehearses: "-n --just-print --dry", rules: [
      ["task.destroy", "… destroy|*-destroy|destroy-*|nuke|db-drop|db-reset|db:drop|db:reset|drop-db|reset-db|dropdb|resetdb", "would, by its name, destroy data or infrastructure", "Read the task first, and tell the user what it does"],
    ] },
  ],
};
