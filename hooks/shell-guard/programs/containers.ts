import { ANY_DELETING, type Call, type Topic } from "../program.js";
import { CHECK, DELETES, PREVIEW } from "./phrases.js";

/** A controller makes a pod anew, so deleting one by name is how it is restarted. */
function takesMoreThanPods({ operands, has }: Call): boolean {
  const kind = operands[operands.indexOf("delete") + 1] ?? "";
  const others = operands
    .slice(operands.indexOf("delete") + 1)
    .filter((each) => /^(?!pods?\/|po\/)[\w.]+\//.test(each));
  const isBroad = ["--all", "-A", "--all-namespaces", "-l", "--selector", "--field-selector", "--force"].some(has);
  return isBroad || others.length > 0 || !/^(?:pods?|po)(?:\/|$)/.test(kind);
}

function takesAList({ command }: Call): boolean {
  return command.args.some((arg) => /^(?:\$\(|`|\{\}$)/.test(arg));
}

const KEEP_VOLUMES = "Leave out the flag, and the volumes stay";

// biome-ignore format: a table
export const CONTAINERS: Topic = {
  title: "Containers, Kubernetes and virtual machines",
  group: "infrastructure",
  programs: [
    { names: "docker podman nerdctl finch", values: "-H -c --host --context --config --log-level --file -p --project-name --profile --env-file --project-directory --filter", rules: [
      ["docker.volume-delete", "volume rm|remove|prune, rm -v|--volumes, container rm|remove -v|--volumes", "would delete volumes with their data", "Copy the data out first"],
      ["docker.compose-volumes", "compose down|rm -v|--volumes, compose down --rmi=all", "would delete the project's volumes or images", KEEP_VOLUMES],
      ["docker.prune", "system|container|image|network|pod prune, system|machine reset, builder|buildx prune -a|--all", "would delete all that is unused, other projects' too", "Remove your own by name"],
      ["docker.force-remove", "rm|rmi -f|--force, container|image|pod rm|remove -f|--force", "would remove a container or an image that is in use", "Stop it, and remove it without -f"],
      ["docker.all", "rm|rmi|stop|kill, container|image rm|stop|kill", "would take every container or image of a list, other projects' too", "Name your own", { only: ["a list is computed", takesAList] }],
      ["docker.swarm-remove", "stack|service|secret|config|node|machine rm|remove|down, swarm leave", "would take a service, a secret or a machine away", CHECK],
    ] },
    { names: "docker-compose podman-compose", values: "-p --file --project-name --profile --env-file", rules: [
      ["compose.volumes", "down|rm -v|--volumes, down --rmi=all", "would delete the project's volumes or images", KEEP_VOLUMES],
    ] },
    { names: "kubectl oc k kubecolor", values: "-n -s -f -k -l -o -c --namespace --context --cluster --user --kubeconfig --server --token --as --filename --selector --output --replicas --grace-period", rules: [
      ["kubectl.delete", "delete|delete-project", "would delete resources of a cluster, with what they hold", "See what would go with --dry-run=server", { only: ["it is more than a pod by name", takesMoreThanPods] }],
      ["kubectl.drain", "drain|cordon, adm drain|cordon|prune, taint … *:noexecute", "would take a node out of service", CHECK],
      ["kubectl.scale-to-zero", "scale --replicas=0", "would stop a service", CHECK],
      ["kubectl.replace", "replace|apply --force, apply --prune", "would delete resources of a cluster", "Run kubectl diff first"],
      ["kubectl.config-delete", "config delete-*", "would delete a way into a cluster", CHECK],
    ] },
    { names: "helm", values: "-n -f --namespace --kube-context --kubeconfig --values --set", rules: [
      ["helm.uninstall", "uninstall|delete|del|un", "would remove a release and all that it runs", PREVIEW],
      ["helm.replace", "rollback, upgrade --force|--force-replace|--reset-values", "would replace what a release runs, or drop its values", PREVIEW],
    ] },
    { names: "helmfile skaffold tilt devspace garden werf okteto tk kapp", values: "-e -f -n -l -p --environment --file --namespace", rules: [
      ["deployment.destroy", "destroy|delete|down|purge|dismiss|prune|cleanup", "would remove all that was deployed", CHECK],
    ] },
    { names: "minikube kind k3d colima limactl multipass orb orbctl crc talosctl kubeadm microk8s k0s k3s", rules: [
      ["cluster.delete", "delete|destroy|reset|purge|factory-reset, cluster|node delete|destroy, kubectl delete", "would delete a cluster or a machine, with its data", "Stop it instead"],
    ] },
    { names: "flux istioctl linkerd cilium", values: "-n --namespace --context", rules: [["cluster.uninstall", "uninstall|delete", "would remove a part of a cluster, and what it manages", PREVIEW]] },
    { names: "virsh", values: "-c --connect", rules: [
      ["virsh.delete", "destroy|undefine|vol-delete|vol-wipe|pool-delete|pool-destroy|snapshot-delete|snapshot-revert", "would cut off or delete a virtual machine or its disk", "Use virsh shutdown, and keep the disks"],
    ] },
    { names: "vboxmanage", rules: [["virtualbox.delete", "unregistervm|closemedium --delete|--delete-all, snapshot * delete|restore", "would delete a virtual machine or its state", CHECK]] },
    { names: "argocd argo", values: "-n --namespace --server", rules: [
      ["argocd.prune", "app sync --prune|--force|--replace", "would delete resources of a cluster", PREVIEW],
      ["argocd.delete", ANY_DELETING, DELETES, CHECK],
    ] },
  ],
  services: "eksctl kops clusterctl rancher rosa kn tkn velero virtctl crictl ctr lxc/incus qm pct pvesh pvesm skopeo crane regctl oras",
};
