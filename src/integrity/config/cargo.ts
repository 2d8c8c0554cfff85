import type { Section } from '../schema.ts'
import { dig, members, readToml, named, section } from './settings.ts'

function manifestSections(manifest: unknown): Section[] {
  const targets = ['lib', 'bin', 'test', 'example'].flatMap((kind) =>
    [dig(manifest, kind) ?? []].flat().flatMap((target: unknown) => {
      const name = `${kind} target${kind === 'lib' ? '' : ` "${dig(target, 'name')}"`}`
      const switchedOff = ['test', 'doctest', 'harness'].filter((key) => dig(target, key) === false)
      if (kind !== 'test') return section(`test setting of the ${name}`, switchedOff, { allows: 'removal' })
      return [
        ...section(
          `test setting of the ${name}`,
          [...switchedOff, ...[dig(target, 'required-features') ?? []].flat()],
          { allows: 'removal' },
        ),
        ...section(`path of the ${name}`, dig(target, 'path'), { allows: 'addition' }),
      ]
    }),
  )
  return [
    ...targets,
    ...section('autotests setting', dig(manifest, 'package', 'autotests') === false || undefined, {
      allows: 'removal',
    }),
    ...members('default feature', dig(manifest, 'features', 'default')),
    ...members('workspace member', dig(manifest, 'workspace', 'members')),
    ...['default-members', 'exclude'].flatMap((key) =>
      section(named`workspace ${key} list`, dig(manifest, 'workspace', key)),
    ),
    ...['dev', 'test'].flatMap((profile) =>
      ['debug-assertions', 'overflow-checks'].flatMap((key) =>
        section(named`${key} setting of the ${profile} profile`, dig(manifest, 'profile', profile, key)),
      ),
    ),
    ...section('lints section', dig(manifest, 'lints') ?? dig(manifest, 'workspace', 'lints'), { tool: 'clippy' }),
  ]
}

export async function describeCargoConfig(path: string, text: string): Promise<Section[] | undefined> {
  if (path.endsWith('Cargo.toml')) return manifestSections(await readToml(text))
  if (!/\.cargo\/config|nextest\.toml$/.test(path)) return undefined
  const config = await readToml(text)
  const each = (table: string, key: string) =>
    Object.entries(dig(config, table) ?? {}).flatMap(([name, value]) =>
      section(named`${key} setting of ${name}`, dig(value, key)),
    )
  return [...each('target', 'runner'), ...each('profile', 'default-filter')]
}
