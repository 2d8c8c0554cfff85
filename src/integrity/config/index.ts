import { baseName } from '../../domain/paths.ts'
import type { FileTests, Section } from '../schema.ts'
import type { Span } from '../syntax/tokens.ts'
import { describeCargoConfig } from './cargo.ts'
import { describeCMake } from './cmake.ts'
import { describeGradle } from './gradle.ts'
import { describeNodeConfig } from './node.ts'
import { describePythonConfig } from './python.ts'
import { readSearchPaths } from './search-paths.ts'
import { dig, members, readIni, section } from './settings.ts'
import { Source } from './source.ts'
import { describeXmlConfig } from './xml.ts'

async function readSections(path: string, text: string, source: () => Source): Promise<Section[]> {
  const name = baseName(path)
  if (name.includes('.gradle')) return describeGradle(text)
  if (name.startsWith('.rspec')) {
    const options = text
      .replace(/^[ \t]*#.*/gm, '')
      .replace(/\s+/g, ' ')
      .trim()
      .split(/ (?=-)/)
    return section(
      'list of options',
      options
        .filter(
          (option) =>
            !/^(?:$|--(?:(?:no-|force-)?colou?r|format|order|profile|warnings|require spec_helper$)|-f)/.test(option),
        )
        .sort(),
    )
  }
  // Rake loads these beside the Rakefile.
  if (name.endsWith('.rake'))
    return /\btest|\bspec\b/i.test(text) ? section('set of tasks', text.replace(/\s/g, '')) : []
  if (name === 'maven.config')
    return section(
      'list of options',
      text.split(/\s+/).filter((option) => /test|skip|groups|surefire|^-(?:pl|fn|P)|fail-never/i.test(option)),
    )
  if (name === 'junit-platform.properties')
    return section(
      'test configuration',
      Object.entries(readIni(text)['']!).filter(([key]) => /dryRun|autodetection|deactivate/.test(key)),
    )
  if (name === 'CMakePresets.json') return section('list of test presets', dig(JSON.parse(text), 'testPresets'))
  if (name === 'go.work') return members('module', text.replace(/\/\/.*/g, '').match(/(?<=\s)\.\S*/g))
  // `./...` stops at a folder with a module of its own.
  if (name === 'go.mod') return path === name ? [] : section('module boundary', true, { allows: 'removal' })
  return (
    (await describeNodeConfig(name, text, source)) ??
    (await describePythonConfig(name, text)) ??
    (await describeCargoConfig(path, text)) ??
    (await describeXmlConfig(name, text)) ??
    []
  )
}

/** `spans` are the strings and comments of a script, as its grammar found them. */
export async function describeConfig(path: string, text: string, spans?: readonly Span[]): Promise<FileTests> {
  const source = (): Source => new Source(text, spans)
  if (/(?:CMakeLists\.txt|\.cmake)$/.test(path)) return describeCMake(text)
  try {
    const searchPaths = await readSearchPaths(baseName(path), text, source)
    return {
      tests: [],
      sections: await readSections(path, text, source),
      ...(searchPaths.include.length + searchPaths.exclude.length > 0 && { searchPaths }),
    }
  } catch {
    // Nothing is known about a file that does not parse, so any change to it counts.
    return { tests: [], sections: section('unreadable content', text.replace(/\s/g, '')) }
  }
}
