// The version of a dependency, from what is installed, locked or pinned. No package manager is run.
import { readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { readSmallText } from '../../workspace/project-files.ts'

function sitePackages(folder: string): string {
  const list = (path: string): string[] => {
    try {
      return readdirSync(path)
    } catch {
      return []
    }
  }
  return ['.venv', 'venv']
    .flatMap((venv) =>
      list(join(folder, venv, 'lib')).flatMap((python) => list(join(folder, venv, 'lib', python, 'site-packages'))),
    )
    .join('\n')
}

function versionIn(folder: string, name: string): string | undefined {
  const exact = name.replaceAll(/[^\w/@-]/g, '\\$&')
  const loose = exact.replaceAll(/\\\.|[-_]/g, '[-_.]')
  const file = (path: string) => (): string => readSmallText(join(folder, path), FINDING_LIMITS.citedFileBytes) ?? ''
  const locked = `^name = "${loose}"\\s+version = "([^"]+)"`
  const places: [() => string, string][] = [
    [file(join('node_modules', name, 'package.json')), '"version":\\s*"([^"]+)"'],
    [file('package-lock.json'), `"node_modules/${exact}":\\s*\\{[^{}]*?"version":\\s*"([^"]+)"`],
    [() => sitePackages(folder), `^${loose}-(\\d[^-]*)\\.dist-info$`],
    [file('uv.lock'), locked],
    [file('poetry.lock'), locked],
    [file('Cargo.lock'), locked],
    [file('go.mod'), `^(?:require)?[ \\t]+${exact} v(\\S+)`],
    [file('Gemfile.lock'), `^ {4}${exact} \\((\\d[^)]*)\\)`],
    [file('composer.lock'), `"name":\\s*"${exact}",\\s*"version":\\s*"v?([^"]+)"`],
    [file('requirements.txt'), `^${loose}(?:\\[[^\\]]*\\])? *== *(\\d[\\w.]*\\w|\\d)`],
    // Of a declared range, only the part that it fixes.
    [
      file('package.json'),
      `"${exact}":\\s*"(?:(\\d+\\.\\d+\\.\\d+(?:-[\\w.]+)?)|~(\\d+\\.\\d+)[.\\d]*|\\^(0\\.\\d+|[1-9]\\d*)[.\\d]*)"`,
    ],
  ]
  for (const [read, pattern] of places) {
    const version = new RegExp(pattern, 'im').exec(read())?.slice(1).find(Boolean)
    if (version) return version
  }
  return undefined
}

/** Looks in `folder` and then upwards, as far as the project's root. */
export function dependencyVersion(root: string, folder: string, name: string): string | undefined {
  if (!/^[\w@][\w@./-]*$/.test(name) || name.includes('..')) return undefined
  return (
    versionIn(folder, name) ??
    (folder === root || folder === dirname(folder) ? undefined : dependencyVersion(root, dirname(folder), name))
  )
}
