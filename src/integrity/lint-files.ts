import { baseName } from '../domain/paths.ts'

const TOOLS: [RegExp, string][] = [
  [/^\.eslint(?:rc|ignore)|^eslint\.config\./, 'eslint'],
  [/^\.oxlintrc\./, 'oxlint'],
  [/^biome\.jsonc?$/, 'biome'],
  [/^\.prettierignore$/, 'prettier'],
  [/^\.stylelint(?:rc|ignore)|^stylelint\.config\./, 'stylelint'],
  [/^tsconfig(?:\.[\w-]+)?\.json$/, 'tsc'],
  [/^\.?ruff\.toml$/, 'ruff'],
  [/^\.?mypy\.ini$/, 'mypy'],
  [/^pyrightconfig\.json$/, 'pyright'],
  [/^\.flake8$/, 'flake8'],
  [/^\.?pylintrc$/, 'pylint'],
  [/^\.golangci\./, 'golangci-lint'],
  [/^\.rubocop(?:_todo)?\.yml$/, 'rubocop'],
  [/^(?:pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml|package\.json)$/, ''],
]

/** The linter or type checker that a file sets up; empty for a file that several share. */
export const lintToolOf = (path: string): string | undefined => TOOLS.find(([name]) => name.test(baseName(path)))?.[1]
