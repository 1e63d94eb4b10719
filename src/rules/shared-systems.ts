import type { Subject } from "../model/effect.ts";
import { type Rule, subjectRule } from "./rule.ts";

function shared(subject: Subject, summary: string, stops: readonly string[], passes: readonly string[]): Rule {
  return subjectRule(
    subject,
    { id: `shared.${subject}`, verdict: "ask", summary, stops, passes },
    "Check the target and its backups first, or do a dry run.",
  );
}

export const SHARED_SYSTEMS: readonly Rule[] = [
  shared(
    "git-remote",
    "A force push, or deleting a remote branch or tag.",
    ["git push --force origin main", "git push origin --delete release", "git push --force-with-lease origin main"],
    ["git push origin main", "git push --force-with-lease origin feature/cart"],
  ),
  shared(
    "database",
    "Dropping or emptying a database or table, or an ORM's reset.",
    ["psql -c 'DROP TABLE users'", "redis-cli FLUSHALL", "npx prisma migrate reset --force"],
    ["psql -c \"SELECT 'DROP TABLE users'\"", "psql -c 'DELETE FROM jobs WHERE id = 7'"],
  ),
  shared(
    "infrastructure",
    "Destroying cloud or cluster resources, or applying a plan that nobody reviewed.",
    ["terraform destroy -auto-approve", "kubectl delete namespace billing"],
    ["terraform plan -destroy", "kubectl delete pod web-1 --dry-run=client"],
  ),
  shared(
    "container",
    "Deleting the data that containers keep.",
    ["docker compose down -v", "podman volume prune --force"],
    ["docker compose down", "docker builder prune -f"],
  ),
  shared(
    "storage",
    "Deleting stored objects, backups or snapshots.",
    ["aws s3 rm s3://backups --recursive"],
    ["aws s3 ls"],
  ),
  shared(
    "forge",
    "Deleting or exposing something on GitHub or GitLab.",
    ["gh repo delete dev/project --yes"],
    ["gh pr create --fill"],
  ),
  shared("device", "Wiping a phone, an emulator or an app's data.", ["xcrun simctl erase all"], ["adb devices"]),
  shared(
    "api",
    "A delete sent through HTTP or GraphQL.",
    ["curl -X DELETE https://api.example.com/v1/projects/7"],
    ["curl https://api.example.com/v1/projects/7"],
  ),
  shared(
    "publication",
    "Publishing or withdrawing a package, an image or a release.",
    ["npm publish"],
    ["npm publish --dry-run"],
  ),
];
