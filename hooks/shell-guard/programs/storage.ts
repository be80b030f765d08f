import { ANY_DELETING, type Call, type More, type Topic } from "../program.js";
import { BY_HAND, CHECK, DELETES, PREVIEW } from "./phrases.js";

const ON_A_DEVICE: More = {
  decision: "deny",
  only: ["it names a device", ({ command }: Call) => command.args.some((arg) => /^(?:\/dev\/|\$)/.test(arg))],
};

/** Without a command, parted would ask for some. */
function changesPartitions({ operands }: Call): boolean {
  const commands = operands.slice(operands.findIndex((each) => /^(?:\/dev\/|\$)/.test(each)) + 1).join(" ");
  return (
    /^(?:\/dev\/|\$)/m.test(operands.join("\n")) &&
    !/^(?:unit \w+ )?(?:print|p|align-check \w+ \d+)(?: (?:free|all|list|devices))?$/.test(commands)
  );
}

const ERASES = "would erase a disk";

// biome-ignore format: a table
export const DISKS: Topic = {
  title: "Disks, volumes and RAID",
  group: "disk",
  programs: [
    { names: "mkfs mke2fs mkswap newfs mkdosfs mkntfs blkdiscard", rules: [["disk.format", "", ERASES, BY_HAND, ON_A_DEVICE]] },
    { names: "wipefs", values: "-o -t", rehearses: "-n --no-act", rules: [["disk.wipe", "-a|-o|--all|--offset", ERASES, BY_HAND, ON_A_DEVICE]] },
    { names: "fdisk sfdisk cfdisk gdisk sgdisk", rules: [
      ["disk.partition", "!-l|-p|--list|--print|--dump|--json|--verify, -Z|-z|-o|-n|--zap|--zap-all|--clear|--delete|--new", "would change a disk's partitions", BY_HAND, ON_A_DEVICE],
    ] },
    { names: "parted", values: "-a --align", rehearses: "-l --list", rules: [["disk.parted", "", "would change a disk's partitions", BY_HAND, { decision: "deny", only: ["it does more to a device than print", changesPartitions] }]] },
    { names: "diskutil", rules: [["disk.diskutil", "erase*|zero*|random*|secureerase|partitiondisk|reformat, apfs|cs delete*|erase*", ERASES, BY_HAND, { decision: "deny" }]] },
    { names: "nvme", rules: [["disk.nvme", "format|sanitize|delete-ns|write-zeroes", ERASES, BY_HAND, { decision: "deny" }]] },
    { names: "hdparm badblocks", rules: [["disk.erase", "--security-erase|--security-erase-enhanced|--trim-sector-ranges|--write-sector|-w", ERASES, BY_HAND, ON_A_DEVICE]] },
    { names: "cryptsetup", rules: [["luks.erase", "luksformat|erase|lukserase|lukskillslot|luksremovekey", "would make an encrypted disk unreadable", "Back the header up first with luksHeaderBackup"]] },
    { names: "lvremove vgremove pvremove lvreduce vgreduce pvcreate", rehearses: "-t --test --version", rules: [["lvm.remove", "", "would remove, shrink or overwrite a volume", "Try it with --test"]] },
    { names: "lvm lvresize lvconvert", values: "-L -l --size --extents", rehearses: "-t --test", rules: [
      ["lvm.shrink", "lvremove|vgremove|pvremove|lvreduce|vgreduce, -L|-l|--size|--extents=-*, --merge", "would remove, shrink or roll back a volume", "Try it with --test"],
    ] },
    { names: "mdadm", rules: [["raid.change", "--zero-superblock|--stop|-S|--create|-C|--fail|--remove|-r|--grow|-G", "would stop, overwrite or degrade an array", "Look at it first with mdadm --detail"]] },
    { names: "dmsetup", rules: [["dmsetup.remove", "remove|remove_all|wipe_table|clear", "would take a mapped device away", CHECK]] },
    { names: "zfs zpool", rehearses: "-n", rules: [["zfs.destroy", "destroy|rollback|labelclear|remove|detach, receive|recv -F", "would destroy a dataset, a pool or newer data", "See what would go with -nv"]] },
    { names: "btrfs", rules: [["btrfs.delete", "subvolume|subvol|sub|device|dev delete|del|remove, check --repair, rescue zero-log", "would delete a subvolume, or put the file system at risk", "Take a snapshot first"]] },
  ],
};

// biome-ignore format: a table
export const STORAGE: Topic = {
  title: "Object storage and backups",
  group: "infrastructure",
  programs: [
    { names: "rclone", values: "--config --include --exclude --filter", rehearses: "-n -i --interactive", rules: [
      ["rclone.delete", "delete|deletefile|purge|cleanup|dedupe|rmdirs, sync|move !--backup-dir, config delete", "would delete stored files", `${PREVIEW}, or use rclone copy`],
    ] },
    { names: "mc mcli", rehearses: "--fake", rules: [["minio.delete", "rm|rb, mirror --remove, admin|ilm … rm|remove|delete|decommission", "would delete stored objects, or a part of their server", PREVIEW]] },
    { names: "s3cmd s5cmd s4cmd b2 azcopy ossutil", values: "-c --config --endpoint-url", rehearses: "-n --dryRun", rules: [
      ["objects.sync-delete", "sync --delete|--delete-removed|--delete-destination", "would delete the stored objects that the source lacks", PREVIEW],
      ["objects.delete", ANY_DELETING, "would delete stored objects", PREVIEW],
    ] },
    { names: "swift", rules: [["swift.delete", "delete", "would delete stored objects", CHECK]] },
    { names: "hdfs hadoop", oneDash: true, rules: [["hdfs.delete", "dfs|fs --rm|--rmr|--expunge, namenode --format", "would delete files of a cluster", CHECK]] },
    { names: "restic rustic", values: "-r -p --repo --password-file", rehearses: "-n", rules: [["restic.forget", "forget|prune, key remove, rewrite --forget, unlock --remove-all", "would delete backups, or a way to them", PREVIEW]] },
    { names: "borg borgmatic", values: "-r --repo", rehearses: "-n", rules: [["borg.delete", "delete|prune|compact|recreate|rdelete|repo-delete, check --repair", "would delete backups", PREVIEW]] },
    { names: "duplicity", rules: [["duplicity.remove", "remove-*|cleanup --force", "would delete backups", "Leave out --force, and it only lists them"]] },
    { names: "pgbackrest", rules: [["pgbackrest.expire", "expire|stanza-delete|restore", "would delete backups, or overwrite a database", CHECK]] },
    { names: "tmutil", rules: [["tmutil.delete", "delete*|thinlocalsnapshots|disable", "would delete backups, or stop them", CHECK]] },
    { names: "timeshift tarsnap", rules: [["snapshots.delete", "--delete|--delete-all|--restore|--nuke|-d", "would delete or restore a backup", CHECK]] },
    { names: "ceph rbd rados radosgw-admin gluster", rules: [["ceph.delete", ANY_DELETING, DELETES, CHECK]] },
  ],
  services: "kopia wal-g barman snapper duplicacy lakectl",
};
