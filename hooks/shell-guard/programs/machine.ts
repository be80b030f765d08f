import type { Call, Topic } from "../program.js";
import { BY_HAND, CHECK } from "./phrases.js";

const HALTS = "would stop the machine";
const VITAL_SERVICES =
  "ssh*|network*|systemd-*|firewalld*|ufw*|docker*|containerd*|kubelet*|postgres*|mysql*|mariadb*|nginx*|haproxy*";

function signalsAll({ command: { args } }: Call): boolean {
  return (args.lastIndexOf("-1") > 0 || args.at(-1) === "1") && !/^-(?:0|l|L)$/.test(args[0] ?? "");
}

// biome-ignore format: a table
export const HALTING: Topic = {
  title: "Stopping the machine",
  group: "halt",
  decision: "deny",
  programs: [
    { names: "shutdown reboot halt poweroff", rehearses: "-c -k --show", rules: [["machine.shutdown", "", HALTS, BY_HAND]] },
    { names: "systemctl loginctl service", values: "-H -M", rules: [
      ["machine.systemctl", "poweroff|reboot|soft-reboot|halt|kexec|rescue|emergency, start|isolate poweroff.target|reboot.target|halt.target|rescue.target", HALTS, BY_HAND],
      ["system.stop-service", `stop|disable|mask|kill … ${VITAL_SERVICES} !--user, ${VITAL_SERVICES} stop`, "would stop a service that others depend on", CHECK, { decision: "ask" }],
    ] },
    { names: "init telinit", rules: [["machine.init", "0|6", HALTS, BY_HAND]] },
    { names: "kill", rules: [["machine.kill-all", "", "would stop all of the user's programs", "Name one process by its id", { only: ["its target is -1 or 1", signalsAll] }]] },
    { names: "killall5", rules: [["machine.killall5", "", "would stop all programs", "Name one process by its id"]] },
  ],
};

// biome-ignore format: a table
export const SYSTEM_SETTINGS: Topic = {
  title: "The machine's settings",
  group: "infrastructure",
  programs: [
    { names: "crontab", values: "-u", rules: [["crontab.remove", "-r", "would delete every scheduled job", "Keep a copy first with crontab -l"]] },
    { names: "userdel deluser", rules: [["user.delete", "-r|--remove|--remove-home|--remove-all-files", "would delete a user's home folder", CHECK]] },
    { names: "iptables ip6tables nft ufw", values: "-t", rules: [["firewall.flush", "-F|--flush, flush ruleset, reset|disable", "would drop the firewall's rules, and may lock the user out", "Save the rules first, and change one at a time"]] },
  ],
};
