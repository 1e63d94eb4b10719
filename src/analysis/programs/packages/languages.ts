// The package managers of Rust, Go, Ruby, PHP, .NET, the JVM and other languages.
import { parentOf } from "../../../common/paths.ts";
import type { Call, Cli } from "../catalogue/define.ts";
import { ADD_ONS } from "./add-ons.ts";
import { noteFetchedTools, noteInstalls, runTool } from "./installs.ts";
import { isKnownTool } from "./known-tools.ts";
import { fieldsAt, findAbove, followTask, noteUnseenTasks, readFields, runLine, stringsOf } from "./manifests.ts";
import { installs, installsFirst, publishes, restores, runsCommand, whereRun } from "./rows.ts";

function cargoInstall(call: Call): void {
  const { options } = call;
  const repositories = options.values("--git");
  noteInstalls(call.context, "cargo", repositories.length > 0 || options.has("--path") ? repositories : call.operands);
}

function goRun({ context, operands, stdin }: Call): string | undefined {
  const [target = ""] = operands;
  if (target.includes("@")) return runTool(context, "go", operands, [], stdin);
  return target.endsWith(".go") ? context.runFile("other", target, { stdin }) : context.placeholders.opaque(stdin);
}

function runComposerScript(call: Call, name: string, args: readonly string[]): string {
  const context = whereRun(call);
  const manifest = findAbove(context, ["composer.json"]);
  if (manifest === undefined) {
    noteUnseenTasks(context, [name]);
    return "";
  }
  const scripts = fieldsAt(readFields(context, manifest), "scripts");
  const follow = (script: string): string =>
    followTask(context.with({ cwd: parentOf(manifest) }), manifest, script, (inner) => {
      const runStep = (step: string): string => {
        if (/^@(?:php|composer) /.test(step)) return runLine(inner, step.slice(1), args);
        if (step.startsWith("@")) return follow(step.slice(1).split(" ", 1)[0] ?? "");
        // `Class::method` is a PHP callback.
        return /^[\w\\]+::\w+$/.test(step) ? "" : runLine(inner, step, args);
      };
      return stringsOf(scripts[script]).map(runStep).join("");
    });
  return follow(name);
}

export const LANGUAGE_MANAGERS: readonly Cli[] = [
  {
    names: "cargo",
    subject: "publication",
    options: `-p|--package= -F|--features= --manifest-path= --config= --color= -Z= -C= --target= --target-dir= --registry= --index=
      --git= --branch= --tag= --rev= --path= --rename= --root= --bin= --example= --profile= -j|--jobs= --token= -n|--dry-run`,
    commands: {
      "+*? add|install|binstall": [{ options: "--vers|--version=", unless: "--dry-run --list", run: cargoInstall }, {}],
      "+*? workspaces|ws? publish": [
        publishes("Publishes this crate, and a published version cannot be removed.", { unless: "--dry-run" }),
        {},
      ],
      "+*? yank": publishes("Yanks a published version of {|this crate}.", {
        options: "--vers|--version=",
        unless: "--undo",
      }),
      "+*? owner": publishes("Changes who may publish this crate.", { when: "-a --add -r --remove" }),
      release: publishes("Releases and publishes this crate.", { when: "-x --execute" }),
    },
    stops: [
      "cargo add serde -F derive",
      "cargo +nightly install ripgrep",
      "cargo publish",
      "cargo yank --version 1.0.0",
    ],
    passes: [
      "cargo test -p app",
      "cargo install --path .",
      "cargo add --dry-run serde",
      "cargo publish -n",
      "cargo install --list",
    ],
  },
  {
    names: "go",
    subject: "publication",
    singleDash: true,
    options: `-C|--cwd= -tags= -ldflags= -gcflags= -mod= -modfile= -o= -p= -exec= -buildmode= -asmflags= -compiler= -covermode=
      -coverpkg= -gccgoflags= -installsuffix= -overlay= -pgo= -pkgdir= -toolexec=`,
    dryRun: "-n",
    commands: {
      get: (call) =>
        noteInstalls(
          whereRun(call),
          "go",
          call.operands.filter((spec) => !spec.endsWith("@none")),
        ),
      install(call) {
        const isTool = (spec: string): boolean => isKnownTool("go", spec.split("@", 1)[0] ?? "");
        noteFetchedTools(call.context, "go", call.operands.filter(isTool));
        noteInstalls(
          whereRun(call),
          "go",
          call.operands.filter((spec) => !isTool(spec)),
        );
      },
      run: { stopAtOperand: 1, run: goRun },
    },
    stops: [
      "go get example.com/a/b",
      "go install example.com/a/b@latest",
      "go run example.com/a/b@v1.2.0",
      "go run -pgo off example.com/a/b@v1.2.0",
    ],
    passes: [
      "go get -u ./...",
      "go install ./cmd/app",
      "go run main.go",
      "go mod tidy",
      "go run mvdan.cc/gofumpt@latest -l .",
    ],
  },
  {
    names: "gem",
    subject: "publication",
    options:
      "-v|--version= -i|--install-dir= -n|--bindir= -s|--source= --platform= --host= -k|--key= --otp= -g|--file=?",
    dryRun: "--explain",
    commands: {
      "i|ins[tall]": ({ context, operands, options }) =>
        noteInstalls(context, "gem", operands.slice(0, options.dashesAt && options.dashesAt - 1)),
      exec: { stopAtOperand: 1, run: ({ context, operands, stdin }) => runTool(context, "gem", operands, [], stdin) },
      "pu[sh]": publishes("Publishes {|this gem}, and a published version cannot be replaced."),
      "y[ank]": publishes("Removes a published version of {|this gem}."),
    },
    stops: ["gem install rails -v 7.1", "gem push app-1.0.gem", "gem yank app -v 1.0"],
    passes: ["gem install bundler", "gem install ./app-1.0.gem", "gem list"],
  },
  {
    names: "bundle bundler",
    subject: "publication",
    options:
      "-v|--version= -g|--group= -s|--source= -r|--require= --git= --github= --branch= --ref= --path= --gemfile=",
    commands: { add: installs("gem", "--git", "--github"), "i[nstall]": restores("gem"), "e[xec]": runsCommand() },
    stops: ["bundle add rails", "bundle exec rm -rf notes"],
    passes: ["bundle install", "bundle exec rspec"],
  },
  {
    names: "composer composer.phar",
    subject: "publication",
    options: "-d|--working-dir= --ignore-platform-req= --timeout= --repository= -s|--stability=",
    dryRun: "--dry-run",
    commands: {
      "global? r|req[uire]": (call) =>
        noteInstalls(
          whereRun(call),
          "composer",
          call.operands.filter((spec) => !/^(?:[\d^~*]|ext-|php\b(?![\w/-]))/.test(spec)),
        ),
      "create-project": installsFirst("composer"),
      "i|install|u|update|upgrade"(call) {
        const verb = call.command[0]?.startsWith("i") ? "install" : "update";
        noteInstalls(call.context, "composer", []);
        if (call.options.has("--no-scripts")) return;
        for (const event of [`pre-${verb}-cmd`, "post-autoload-dump", `post-${verb}-cmd`])
          runComposerScript(call, event, []);
      },
      exec: runsCommand(),
      "run|run-script?": (call) => runComposerScript(call, call.operands[0] ?? "", call.operands.slice(1)),
    },
    stops: ["composer require monolog/monolog:^3", "composer create-project laravel/laravel app"],
    passes: ["composer install", "composer test", "composer require --dry-run monolog/monolog"],
  },
  {
    names: "dotnet",
    subject: "publication",
    options:
      "-v|--version= -f|--framework= -s|--source= -k|--api-key= --tool-path= --add-source= --project= --package-directory=",
    commands: {
      "add *? package": installsFirst("nuget"),
      "package add": installsFirst("nuget"),
      "tool|new install|update|exec": installsFirst("nuget"),
      restore: restores("nuget"),
      "nuget push": publishes("Publishes {1|this package} to a NuGet feed."),
      "nuget delete": publishes("Removes {1} from a NuGet feed."),
    },
    stops: ["dotnet add app.csproj package Serilog", "dotnet tool install -g some-tool", "dotnet nuget push app.nupkg"],
    passes: ["dotnet publish -c Release", "dotnet tool restore", "dotnet nuget push app.nupkg -s ./feed"],
  },
  {
    names: "nuget",
    subject: "publication",
    singleDash: true,
    options: "-Source|-source|--source= -ApiKey= -Version= -OutputDirectory=",
    commands: {
      install: { unless: "*.config", run: installsFirst("nuget") },
      push: publishes("Publishes {1|this package} to a NuGet feed."),
      delete: publishes("Removes {1} from a NuGet feed."),
    },
    stops: ["nuget push app.nupkg -Source https://feed.example.com"],
    passes: ["nuget restore"],
  },
  {
    names: "dart flutter",
    subject: "publication",
    options: "-C|--directory= -s|--source= --git-url= --git-ref= --path=",
    dryRun: "-n --dry-run",
    commands: {
      "pub add": (call) =>
        noteInstalls(
          whereRun(call),
          "pub",
          call.operands.map((spec) => spec.replace(/^(?:dev|override):/, "")),
        ),
      "pub global activate": installsFirst("pub"),
      "pub publish": publishes("Publishes this package, and a published version cannot be removed."),
    },
    stops: ["flutter pub add dev:http", "dart pub publish"],
    passes: ["flutter pub get", "dart pub publish --dry-run"],
  },
  {
    names: "cpan cpanm",
    subject: "publication",
    options: "-l|--local-lib= -L|--local-lib-contained= -M|--mirror=",
    commands: { "install?": installs("cpan") },
    stops: ["cpanm JSON::XS"],
    passes: ["cpanm --installdeps ."],
  },
  {
    names: "luarocks opam cabal nimble pecl vcpkg",
    subject: "publication",
    options: "--tree= --switch= --triplet= -j|--jobs= --installdir=",
    dryRun: "--dry-run --deps-only --only-deps",
    commands: {
      install: ({ context, name, operands }) => noteInstalls(context, name, operands),
      "upload|publish": publishes("Publishes {|this package} to its registry."),
      exec: runsCommand(),
    },
    stops: ["luarocks install luasocket", "cabal upload --publish app.tar.gz"],
    passes: ["opam install . --deps-only", "vcpkg install"],
  },
  ...ADD_ONS,
];
