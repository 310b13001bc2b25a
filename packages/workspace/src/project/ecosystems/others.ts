import type { InferredSetup, ProjectFacts } from "./project-facts.ts";

/**
 * Maven fetches a plugin, and the runner of a test framework, only when it is about to use them. So it goes through the
 * test phase with a filter that matches no test. Code that does not compile is for the run to mend, and fails no setup.
 */
const MAVEN_ARGUMENTS = [
  "-B -q test '-Dtest=*#none' -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false",
  "-Dmaven.test.failure.ignore -Dmaven.compiler.failOnError=false",
].join(" ");

/** Cleaning fetches the plugin that `mvn clean test` needs. Other commands can do without it. */
const mavenSetupOf = (maven: string) => `${maven} ${MAVEN_ARGUMENTS} && (${maven} -B -q clean || true)`;

/** Gradle has no task that downloads every dependency, so this adds one. */
const GRADLE_TASK =
  "allprojects { task fetchAll { doLast { configurations.findAll { it.canBeResolved }.each { it.incoming.artifactView { lenient = true }.files.files } } } }";
const gradleSetupOf = (gradle: string) =>
  `echo '${GRADLE_TASK}' >/tmp/fetch.gradle && ${gradle} --no-daemon -Dorg.gradle.configuration-cache=false -I /tmp/fetch.gradle fetchAll`;

const GRADLE_FILES = ["build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle"];

interface Rule {
  /** Any one of these files marks a project of this kind. */
  files: string[];
  program: string;
  command: string;
  /** A script of the project's that the command runs. */
  wrapper?: string;
}

/** For each ecosystem, the first rule that fits is used. */
const ECOSYSTEMS: Rule[][] = [
  [{ files: ["Cargo.lock", "Cargo.toml"], program: "cargo", command: "cargo fetch" }],
  [{ files: ["go.sum", "go.work"], program: "go", command: "go mod download" }],
  [
    { files: ["pom.xml"], program: "java", wrapper: "mvnw", command: mavenSetupOf("sh mvnw") },
    { files: ["pom.xml"], program: "mvn", command: mavenSetupOf("mvn") },
    { files: GRADLE_FILES, program: "java", wrapper: "gradlew", command: gradleSetupOf("sh gradlew") },
    { files: GRADLE_FILES, program: "gradle", command: gradleSetupOf("gradle") },
  ],
  [
    {
      files: ["Gemfile.lock", "Gemfile"],
      program: "bundle",
      command: "bundle config set --global path ~/.bundle/gems && bundle install",
    },
  ],
  [
    {
      files: ["composer.lock", "composer.json"],
      program: "composer",
      command: "composer install --no-interaction",
    },
  ],
];

export function findOtherSetups({ names, findProgram }: ProjectFacts): InferredSetup[] {
  return ECOSYSTEMS.flatMap((rules) =>
    rules
      .flatMap(({ files, program, wrapper, command }) => {
        const inferred_from = files.find((file) => names.includes(file));
        const canRun = findProgram(program) && (wrapper === undefined || names.includes(wrapper));
        return inferred_from && canRun ? [{ command, inferred_from }] : [];
      })
      .slice(0, 1),
  );
}
