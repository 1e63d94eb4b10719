// Release tools and build tools, as far as they publish.
import type { Cli } from "../catalogue/define.ts";
import { publishes } from "./rows.ts";

const RELEASES = publishes("Publishes a release, which others can install at once.");

export const PUBLISHERS: readonly Cli[] = [
  {
    names: "changeset lerna jsr release-plz melos wasm-pack",
    packages: { npm: "lerna jsr wasm-pack" },
    subject: "publication",
    options: "--registry=",
    dryRun: "--dry-run",
    commands: { "publish|release": RELEASES },
    stops: ["changeset publish", "lerna publish from-git"],
    passes: ["changeset version", "jsr publish --dry-run"],
  },
  {
    names: "semantic-release release-it np",
    packages: { npm: "semantic-release release-it np" },
    subject: "publication",
    dryRun: "-d --dry-run --noop --preview --print --version -v --release-version --changelog",
    commands: { "changelog|generate-config": {}, "": RELEASES },
    stops: ["semantic-release", "release-it minor --ci"],
    passes: ["semantic-release --dry-run", "release-it --version"],
  },
  {
    names: "goreleaser",
    subject: "publication",
    options: "-f|--config= --skip=",
    dryRun: "--snapshot --skip-publish --skip=*publish* -v --version",
    commands: { "release|publish|continue": RELEASES, "": { ...RELEASES, unless: "*" } },
    stops: ["goreleaser release --clean", "goreleaser"],
    passes: ["goreleaser release --snapshot", "goreleaser check", "goreleaser release --skip=publish,sign"],
  },
  {
    names: "vsce ovsx",
    packages: { npm: "vsce ovsx" },
    subject: "publication",
    commands: {
      publish: "Publishes this extension to the marketplace.",
      unpublish: "Removes {|this extension} from the marketplace.",
    },
    stops: ["vsce publish patch"],
    passes: ["vsce package"],
  },
  {
    names: "pod",
    subject: "publication",
    commands: {
      "trunk|repo push": "Publishes this pod.",
      "trunk delete|deprecate": "Withdraws the published pod {1}.",
    },
    stops: ["pod trunk push App.podspec"],
    passes: ["pod install"],
  },
  {
    names: "mvn mvnw",
    subject: "publication",
    options: "-f|--file= -pl|--projects= -P= -s|--settings= -T= -D|--define=",
    dryRun: "--define=dryRun|dryRun=true|maven.deploy.skip|maven.deploy.skip=true|altDeploymentRepository=*file:*",
    commands: {
      "": [
        {
          when: "deploy|deploy:*|release:perform|nexus-staging:release|jib:build",
          does: "Publishes this project's artifacts to a repository.",
        },
      ],
    },
    stops: ["mvn clean deploy", "./mvnw -B release:perform"],
    passes: ["mvn clean install", "mvn -pl deploy test", "mvn release:perform -DdryRun=true"],
  },
  {
    names: "gradle gradlew sbt",
    subject: "publication",
    options: "-x|--exclude-task= -p|--project-dir= --tests= --task= -P= -D=",
    dryRun: "-m --dry-run",
    commands: {
      "": [
        {
          when: ({ operands }) =>
            operands.some(
              (task) => /(?:^|[:+/])(?:publish\w*|uploadArchives|ci-release)$/.test(task) && !/Local|M2$/.test(task),
            ),
          does: "Publishes this project's artifacts to a repository.",
        },
      ],
    },
    stops: ["./gradlew build :lib:publish", "sbt +publishSigned"],
    passes: ["./gradlew publishToMavenLocal", "gradle build -x publish", "sbt publishLocal"],
  },
  {
    names: "mix rake swift",
    subject: "publication",
    dryRun: "--dry-run",
    commands: {
      "hex.publish|hex.retire": RELEASES,
      "package-registry publish": RELEASES,
      // `mix release` only builds.
      release: { ...RELEASES, when: ({ name }) => name === "rake" },
    },
    stops: ["mix hex.publish --yes", "bundle exec rake release"],
    passes: ["mix release", "swift build -c release"],
  },
  {
    names: "nx",
    subject: "publication",
    dryRun: "-d --dry-run --skip-publish",
    commands: { "release version|changelog|plan*": {}, release: RELEASES },
    stops: ["nx release publish"],
    passes: ["nx release --dry-run", "nx release version", "nx build web"],
  },
  {
    names: "ansible-galaxy rebar3 gleam conan choco snapcraft anaconda buf cog web-ext electron-forge",
    packages: { npm: "web-ext electron-forge", pypi: "conan" },
    subject: "publication",
    dryRun: "--dry-run",
    commands: { "collection|hex? publish|upload|push|retire|sign": RELEASES },
    stops: ["gleam publish -y", "ansible-galaxy collection publish a.tar.gz", "snapcraft upload app.snap"],
    passes: ["gleam build", "buf lint", "conan upload '*' -r team --dry-run"],
  },
  {
    names: "electron-builder",
    packages: { npm: "electron-builder" },
    subject: "publication",
    options: "-p|--publish=",
    commands: { "": { when: "--publish=always", does: RELEASES.does } },
    stops: ["electron-builder --mac -p always"],
    passes: ["electron-builder --publish never"],
  },
  {
    names: "ollama",
    subject: "publication",
    commands: { push: "Publishes the model {1}." },
    stops: ["ollama push acme/model"],
    passes: ["ollama pull llama3"],
  },
];
