// What a package script or a Make recipe does, told from the first words of its commands.

const LAUNCHER = /^(?:[@+-]+|\w+=\S*\s+|(?:npx|bunx|cross-env|pnpm exec|bundle exec|(?:uv|poetry) run|python3? -m)\s+)*/
const PLACEHOLDER = /^(echo\b[^|]*|exit( +\d+)?|true|:|#.*)?$/
const LINTER = new RegExp(
  `^(\\S*/)?(${[
    'eslint|oxlint|oxfmt|xo|standard|semistandard|ts-standard|jshint|jslint|jscs|tslint|biome|prettier|dprint|stylelint',
    'tsc|vue-tsc|svelte-check|flow|knip|publint|attw|cspell|markdownlint\\S*|remark|(next|ng|deno|expo) lint',
    'ruff|flake8|pylint|pyflakes|pycodestyle|black|isort|mypy|pyright|pre-commit',
    'shellcheck|yamllint|rubocop|golangci-lint|gofmt|go vet|cargo (clippy|fmt|check)',
  ].join('|')})(\\s|$)`,
)

/** The commands of a script, without what only launches them. */
export const commandsOf = (script: string): string[] =>
  script
    .split(/&&|\|\||[;\n]/)
    .map((command) => command.trim().replace(LAUNCHER, ''))
    .filter((command) => !PLACEHOLDER.test(command))

/** False for commands that only lint, format or check types, and for none at all. */
export const mayRunTests = (commands: readonly string[]): boolean => commands.some((command) => !LINTER.test(command))
