import { createProject } from "../../support/project.ts";

createProject().expectVerdicts({
  ask: [
    "curl -X DELETE https://api.example.com/v1/volumes/1",
    "curl -X POST -H 'X-HTTP-Method-Override: DELETE' https://api.example.com/v1/volumes/1",
    "curl -d _method=DELETE https://app.example.com/projects/1",
    "curl -X POST https://api.example.com/v1/servers/1/destroy",
    "curl -d 'Action=TerminateInstances&InstanceId.1=i-1' https://ec2.example.com/",
    "curl -d '{}' https://search.example.com/logs/_delete_by_query",
    "curl -X DELETE localhost:9200/logs",
    "curl -d 'DROP TABLE hits' http://localhost:8123/",
    `curl -d '{"sql":"delete from users"}' https://db.example.com/v1/query`,
    `curl -d '{"query":"mutation M($id: ID!) {\\n gone: projectDelete(id: $id) }"}' https://api.example.com/graphql`,
  ],
  allow: [
    "curl -X DELETE http://localhost:3000/items/1",
    "curl -X DELETE localhost:9200/logs/_doc/1",
    "curl https://docs.example.com/api/delete",
    "curl 'https://search.example.com/?q=drop+table+users'",
    `curl -d '{"query":"drop table syntax"}' https://api.example.com/search`,
    `curl -d '{"query":"query { deletedItems { id } }"}' https://api.example.com/graphql`,
    `curl -d '{"query":"mutation { deleteMe: updateItem(note: \\"delete\\") { canDelete } }"}' https://api.example.com/graphql`,
    "gh api -X DELETE repos/dev/project/issues/1/labels/bug",
  ],
});
