// One request's way through the proxy: the lists, secrets, rate limits and real addresses, and its row in the log.
import type { Socket } from "node:net";
import type { AuditLog } from "../../audit/index.ts";
import { isInDomain, isLoopback } from "../../common/hosts.ts";
import { type Endpoint, endpointOf } from "../../egress/endpoint.ts";
import { isListed, isPrivate, namesAddress } from "../../egress/host-pattern.ts";
import type { Ledger } from "../../egress/ledger.ts";
import { deniedFinding, unlistedFinding } from "../../egress/lists.ts";
import { type Overrun, takeRequests } from "../../egress/rate-limits.ts";
import { combine } from "../../engine/combine.ts";
import { configFindings, failureFinding } from "../../engine/error-policy.ts";
import { record } from "../../engine/record.ts";
import type { Decision, Finding } from "../../model/decision.ts";
import type { Workspace } from "../../model/workspace.ts";
import type { Config } from "../../policy/config.ts";
import { isExcepted } from "../../policy/exceptions.ts";
import { objection } from "../../policy/finding.ts";
import { secretFindings } from "./inspection.ts";
import { addressesOf, connectToAny, type Network } from "./network.ts";
import { Refusal } from "./refusal.ts";

export interface ProxyLimits {
  readonly connections: number;
  /** To look a name up, and again to connect. */
  readonly connectMs: number;
  /** For a client to send its request's headers. */
  readonly headersMs: number;
  /** With no byte in either direction. A model may take minutes to load. */
  readonly idleMs: number;
  /** For open requests to finish at shutdown. */
  readonly graceMs: number;
}

export interface ProxyEvent {
  readonly method: string;
  /** With no user, password or query. */
  readonly target: string;
  readonly decision: Decision;
}

/** What is in force when a request arrives. */
export interface Surroundings {
  readonly config: Config;
  readonly workspace: Workspace;
  readonly log: AuditLog | undefined;
  readonly ledger: Ledger;
  readonly network: Network;
  readonly limits: ProxyLimits;
  /** The server behind the Ollama front. */
  readonly ollama: Required<Endpoint> | undefined;
  readonly onDecision?: (event: ProxyEvent) => void;
}

export class Passage {
  readonly around: Surroundings;
  readonly endpoint: Required<Endpoint>;
  private readonly method: string;
  private readonly target: string;
  /** What monitor mode has let by and not yet logged. */
  private readonly waived: Finding[] = [];
  private readonly waivedRules = new Set<string>();
  private isLogged = false;

  constructor(around: Surroundings, method: string, target: string, endpoint: Required<Endpoint>) {
    this.around = around;
    this.method = method;
    this.target = target;
    this.endpoint = endpoint;
    this.check(configFindings(around.config), true);
  }

  /** Throws a logged `Refusal` if there is any finding. Nobody can be asked, so a question refuses too. */
  check(findings: readonly (Finding | Overrun)[], evenIfMonitoring = false): void {
    const { monitor } = this.around.config;
    const isWaived = ({ verdict }: Finding): boolean =>
      !evenIfMonitoring && (monitor === "all" || (monitor === "asks" && verdict === "ask"));
    if (!findings.every(isWaived)) {
      const decision = { ...combine(findings), decision: "deny" as const };
      this.log(decision);
      const waits = findings.map((each) => ("retrySeconds" in each && each.retrySeconds) || 0);
      const wait = Math.max(...waits) || undefined;
      throw new Refusal(decision.rule === "egress.rate-limit" ? 429 : 403, decision.reason, wait);
    }
    const fresh = findings.filter(({ rule }) => !this.waivedRules.has(rule));
    for (const { rule } of fresh) this.waivedRules.add(rule);
    this.waived.push(...fresh);
    if (this.isLogged && fresh.length > 0) this.logPassing();
  }

  checkLists(endpoint: Endpoint = this.endpoint): void {
    const { config, workspace } = this.around;
    this.check(
      config.layers.flatMap((layer) => {
        const finding = deniedFinding(layer, endpoint) ?? unlistedFinding(layer, endpoint);
        const excepting = layer.kind === "managed" ? [layer] : config.layers;
        return finding && !isExcepted(finding, excepting, workspace) ? finding : [];
      }),
    );
  }

  checkSecrets(text: string): void {
    this.check(secretFindings(text, this.endpoint.host, this.around.config));
  }

  /** With `isUsersChoice`, the user named this server when starting the proxy, so any address will do. */
  async connect(isUsersChoice = false): Promise<Socket> {
    const { network, limits } = this.around;
    this.check(this.overruns());
    const found = await addressesOf(network, this.endpoint.host, limits.connectMs).catch((error) => {
      this.logPassing();
      throw error;
    });
    const addresses = found.map((address) => endpointOf(address).host);
    const usable = isUsersChoice ? addresses : this.usable(addresses);
    this.logPassing();
    return connectToAny(network, usable, this.endpoint.port, limits.connectMs);
  }

  private overruns(): Finding[] {
    try {
      return takeRequests(this.around.config.layers, [this.endpoint], this.around.ledger);
    } catch (error) {
      return [failureFinding(error)];
    }
  }

  /** One denied address condemns the name. A private one is only passed over, while there is another. */
  private usable(addresses: readonly string[]): readonly string[] {
    const { config, ollama } = this.around;
    const { host, port } = this.endpoint;
    const named = (address: string): string => (address === host ? host : `${host} at ${address}`);
    this.check(
      addresses.flatMap((address) =>
        config.layers.flatMap((layer) => deniedFinding(layer, { host: address, port }, named(address)) ?? []),
      ),
    );
    const isOllama = (address: string): boolean =>
      ollama !== undefined && (address === ollama.host || (isLoopback(address) && isLoopback(ollama.host)));
    if (port === ollama?.port && [host, ...addresses].some(isOllama))
      this.check([objection("egress.ollama", "deny", "Goes round the Ollama front.", { instead: "Use the front." })]);
    const open = addresses.filter((address) => !isPrivate(address) || this.isOpened(address));
    if (open.length > 0 || addresses[0] === undefined) return open;
    const reason = `Contacts ${named(addresses[0])}, which is a private address.`;
    const instead = "The user can list the address in egress.allow, in their own config.";
    this.check([objection("egress.private-address", "deny", reason, { instead })]);
    return addresses;
  }

  /** Whoever runs a domain can point it anywhere, so a private address must itself be listed, and not by a project. */
  private isOpened(address: string): boolean {
    const { host, port } = this.endpoint;
    const entries = this.around.config.layers.flatMap(({ mayLoosen, kind, policy }) =>
      mayLoosen && kind !== "project" ? (policy.egress?.allow ?? []).filter(namesAddress) : [],
    );
    const isLocalhost = isInDomain(host, "localhost") && isLoopback(address);
    return isListed(entries, { host: address, port }) || (isLocalhost && isListed(entries, this.endpoint));
  }

  private logPassing(): void {
    const reached = combine(this.waived.splice(0));
    const decision = this.log(
      reached.decision === "allow"
        ? reached
        : { ...reached, decision: "allow", wouldBe: "deny", reason: `monitor: would deny: ${reached.reason}` },
    );
    if (decision.decision === "deny") throw new Refusal(503, decision.reason);
  }

  private log(reached: Decision): Decision {
    const { method, target, around } = this;
    const operations = [{ kind: "fetch" as const, url: target }];
    const call = { tool: "proxy", args: {}, operations, cwd: around.workspace.project };
    const decision = record(around.log, call, reached, { harness: "proxy", details: { method } });
    this.isLogged = true;
    around.onDecision?.({ method, target, decision });
    return decision;
  }
}
