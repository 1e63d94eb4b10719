// Kubernetes, and the tools that manage what runs on it.
import { readFile } from "../../files.ts";
import { copyOut, runInGuest } from "./container-commands.ts";
import type { Call, Cli } from "./define.ts";

const CLUSTER = {
  subject: "infrastructure",
  instead: "Check the context and namespace, and preview with a dry run.",
} as const;

function showsSecretValues({ operands, options }: Call): boolean {
  if (options.has("--raw"))
    return [...operands, ...options.values("--raw")].some((path) => /\/secrets(?:[/?]|$)/.test(path));
  const format = options.value("--output") ?? (options.has("--template") ? "template" : "");
  const kinds = operands.flatMap((operand, at) => (at === 0 || operand.includes("/") ? operand.split(",") : []));
  if (!kinds.some((kind) => /^secrets?(?:[/.]|$)/i.test(kind))) return false;
  return (
    /^(?:k?yaml|json)$/.test(format) ||
    /\.data\b(?!.{0,3}(?:\.crt|ca\b))|\{\.?\}/.test(format + (options.value("--template") ?? ""))
  );
}

/** The manifest that is printed holds each value, merely encoded. */
function renderSecret({ context, options }: Call): string {
  const files = options.values("--from-file", "--from-env-file", "--key").map((file) => file.replace(/^[^=]*=/, ""));
  return context.placeholders.derived(
    ...files.map((file) => readFile(context, file)),
    ...options.values("--from-literal", "--docker-password"),
  );
}

function isDryRun({ options, command }: Call): boolean {
  // `create` destroys nothing, and its dry run still prints.
  return command[0] !== "create" && options.has("--dry-run") && options.value("--dry-run") !== "none";
}

export const KUBERNETES: readonly Cli[] = [
  {
    ...CLUSTER,
    names: "kubectl oc kubecolor",
    options: `-n|--namespace= --context= --kubeconfig= --cluster= --user= -s|--server= --token= --as= --as-group= -v= -o|--output=
      --request-timeout= -f|--filename= -k|--kustomize= -l|--selector= -c|--container= --template= --replicas= --image=
      --field-selector= --grace-period= --timeout= --dry-run=? --as-uid= --cache-dir= --certificate-authority=
      --client-certificate= --client-key= --tls-server-name= --username= --password= --profile= --profile-output=
      --log-flush-frequency= --vmodule= --pod-running-timeout=`,
    dryRun: isDryRun,
    commands: {
      delete: [
        { when: "--filename", does: "Deletes everything that {--filename} describes from the cluster." },
        { when: "--all -A --all-namespaces", does: "Deletes all {1|resources} in {--namespace|the namespace}." },
        { does: "Deletes {1|resources} {2} from the cluster." },
      ],
      "adm? drain": "Evicts every pod from the node {}.",
      scale: { when: "--replicas=0", does: "Scales {1} {2} to zero, which takes it offline." },
      patch: {
        options: "-p|--patch=",
        when: ({ options }) =>
          /"?replicas"? *: *0\b|finalizers"? *: *(?:null|\[\])/.test(options.value("--patch") ?? ""),
        does: "Scales {1} {2} to zero, or strips what holds back its deletion.",
      },
      "cnpg destroy": "Destroys an instance of {1} with its volume.",
      replace: { when: "--force", does: "Deletes and recreates what {--filename|the input} describes." },
      apply: [
        { when: "--prune", does: "Deletes the cluster's resources that the manifests leave out." },
        { when: "--force", does: "Deletes and recreates any resource that cannot be patched." },
      ],
      taint: { when: "*:NoExecute", does: "Evicts the pods that do not tolerate the taint from {2|the nodes}." },
      debug: { when: ({ options }) => options.dashesAt !== undefined, run: (call) => runInGuest(call, "pod") },
      "exec|rsh": (call) => runInGuest(call, "pod"),
      run: { when: ({ options }) => options.dashesAt !== undefined, run: (call) => runInGuest(call, "pod", true) },
      cp: copyOut,
      get: { when: showsSecretValues, prints: "a Kubernetes secret" },
      "config view": {
        when: "--raw --flatten",
        unless: "--output=jsonpath*server*",
        prints: "the cluster credentials",
      },
      "create secret": {
        options: "--from-file= --from-env-file= --from-literal= --docker-password= --key=",
        when: "--output=yaml|json",
        run: renderSecret,
      },
      "config delete-*": "Removes {} from the kubeconfig, which may hold the only copy of its credentials.",
      "config unset users|users.*": "Removes credentials from the kubeconfig, which may hold their only copy.",
      "create token": { prints: "a service account token" },
      whoami: { when: "-t --show-token", prints: "the cluster token" },
    },
    stops: [
      "kubectl -n prod delete deploy api",
      "kubectl --unlisted-option value delete ns billing",
      "kubectl delete pod a --dry-run=none",
      "kubectl create secret generic app --from-env-file=.env --dry-run=client -o yaml",
      "kubectl scale deploy api --replicas 0",
      "kubectl exec -it db-0 -c pg -- psql -h db -c 'drop table a'",
      "kubectl get secret db -o jsonpath='{.data.password}' | base64 -d",
      "kubectl get --raw /api/v1/namespaces/shop/secrets/db",
      "kubectl apply --force -f k8s/",
      "kubectl taint nodes a repair=yes:NoExecute",
      "kubectl debug db-0 --image=postgres -- psql -c 'drop table a'",
      "kubectl config unset users.prod",
      "kubectl get secret db -o custom-columns=VALUES:.data",
    ],
    passes: [
      "kubectl delete ns billing --dry-run=server",
      "kubectl auth can-i delete pods",
      "kubectl -n delete get pods",
      "kubectl get secrets",
      "kubectl create secret generic app --from-env-file=.env --dry-run=client -o yaml | kubectl apply -f -",
      "kubectl get secret db -o jsonpath='{.metadata.name}'",
      "kubectl exec web -- ls /app",
      "kubectl apply -f k8s/",
      "kubectl get --raw /healthz",
      "kubectl apply --server-side --force-conflicts -f k8s/",
      "kubectl taint nodes a repair=yes:NoExecute-",
      "kubectl config unset current-context",
    ],
  },
  {
    ...CLUSTER,
    names: "helm helmfile",
    options: "-n|--namespace= --kube-context= --kubeconfig= -f|--file= -e|--environment= -l|--selector=",
    dryRun: "--dry-run+!--dry-run=none",
    commands: {
      "uninstall|delete|del|un|destroy": "Uninstalls {|the releases} and deletes the resources.",
      "repo|plugin|registry": {},
      "upgrade|rollback": { when: "--force --force-replace", does: "Replaces the resources of {1} by force." },
      "push|cm-push": {
        subject: "publication",
        does: "Pushes the chart {1} to {2|a registry}.",
        instead: "Leave the release to the user.",
      },
    },
    stops: ["helm -n prod un api", "helmfile -e prod destroy", "helm rollback api 1 --force-replace"],
    passes: [
      "helm uninstall api --dry-run",
      "helm upgrade --install api chart/",
      "helm repo remove old",
      "helm rollback api 1",
    ],
  },
  {
    ...CLUSTER,
    names:
      "flux argocd argo istioctl linkerd cilium velero kops eksctl kubeadm talosctl k0sctl clusterctl skaffold tilt devspace kapp kn tkn vcluster rosa virtctl okteto",
    options: "-n|--namespace= --context= --kubeconfig= --server=",
    dryRun: "--dry-run",
    commands: {
      "config|context|get|create|logs": {},
      "app sync": { when: "--prune --force", does: "Syncs {} and deletes the resources that differ from git." },
      "*? delete|uninstall|reset|purge|destroy": "Runs {command}, which removes {|resources} from the cluster.",
    },
    stops: ["flux uninstall", "argocd app delete shop", "eksctl delete cluster --name prod", "kubeadm reset -f"],
    passes: ["flux get all", "argocd app sync shop", "flux uninstall --dry-run"],
  },
  {
    ...CLUSTER,
    names: "nomad consul",
    singleDash: true,
    commands: {
      "job? stop": "Stops the Nomad job {}.",
      "kv delete": { options: "-recurse", when: "-recurse", does: "Deletes every Consul key under {|the root}." },
      "volume|namespace|var|acl *? delete|purge|deregister": "Runs {command} on {|the cluster}.",
      "snapshot restore": "Replaces the cluster's state with {}.",
    },
    stops: ["nomad job stop -purge api", "consul kv delete -recurse app/"],
    passes: ["nomad job status", "consul kv get app/port"],
  },
];
