import type { XmlElement } from '@rgrove/parse-xml'
import type { Section } from '../schema.ts'
import { members, named, section } from './settings.ts'

const children = (element: XmlElement) => element.children.filter((node): node is XmlElement => node.type === 'element')
const child = (element: XmlElement, name: string) => children(element).find((node) => node.name === name)

function plain(element: XmlElement): unknown {
  const inner = children(element)
  return [
    element.name,
    { ...element.attributes },
    inner.length > 0 ? inner.map(plain) : element.text.trim().replace(/\s+/g, ' '),
  ]
}

function descendants(root: XmlElement): XmlElement[] {
  const all = [root]
  for (const element of all) for (const inner of children(element)) all.push(inner)
  return all
}

function pomSections(root: XmlElement): Section[] {
  const all = descendants(root)
  const plugins = all.filter(
    (element) => element.name === 'plugin' && /surefire|failsafe/.test(child(element, 'artifactId')?.text ?? ''),
  )
  const switches =
    /^(?:skipTests|skipITs|test|groups|excludedGroups|testSourceDirectory|testExcludes|testIncludes|maven\.test\..*|surefire\..*)$/
  return [
    ...section(
      'surefire configuration',
      plugins
        .flatMap(children)
        .filter((element) => /^(?:configuration|executions)$/.test(element.name))
        .map(plain),
    ),
    ...section(
      'setting that selects tests',
      all
        .filter((element) => switches.test(element.name) && children(element).length < 64)
        .map((element) => [element.name, element.text.replace(/\s/g, '')]),
    ),
    ...members(
      'module',
      all
        .filter((element) => element.name === 'module' && children(element).length === 0)
        .map((element) => element.text.trim()),
    ),
  ]
}

function phpunitSections(root: XmlElement): Section[] {
  const suites = descendants(root)
    .filter((element) => element.name === 'testsuite')
    .flatMap(children)
  const entries = (excluding: boolean) => suites.filter((element) => (element.name === 'exclude') === excluding)
  const spell = (element: XmlElement) =>
    [
      element.text.trim().replace(/^\.\/|\/$/g, ''),
      ...Object.values(element.attributes).filter((value) => value !== 'Test.php'),
    ].join(' ')
  return [
    ...members('test suite entry', entries(false).map(spell)),
    ...section('list of excluded tests', entries(true).map(spell)),
    ...section(
      'choice of groups and extensions',
      children(root)
        .filter((element) => /^(?:groups|extensions|listeners)$/.test(element.name))
        .map(plain),
    ),
    ...Object.entries(root.attributes)
      .filter(([key]) => /^(?:bootstrap|defaultTestSuite|failOn\w+)$/.test(key))
      .flatMap(([key, value]) =>
        section(named`${key} setting`, value, key === 'defaultTestSuite' ? {} : { allows: 'addition' }),
      ),
  ]
}

function projectSections(root: XmlElement): Section[] {
  const all = descendants(root)
  const hasTests = all.some((element) =>
    /^(?:Microsoft\.NET\.Test\.Sdk|xunit|nunit|mstest)/i.test(
      element.attributes['Include'] ?? element.attributes['Sdk'] ?? '',
    ),
  )
  const limits = all.filter(
    ({ name, attributes, children: inner }) =>
      (name === 'Compile' && 'Remove' in attributes) ||
      /^(?:VSTestTestCaseFilter|RunSettingsFilePath)$/.test(name) ||
      (name === 'IsTestProject' && inner.some((node) => 'text' in node && /false/i.test(node.text))),
  )
  return hasTests ? section('choice of tests', limits.map(plain), { allows: 'removal' }) : []
}

export async function describeXmlConfig(name: string, text: string): Promise<Section[] | undefined> {
  if (!/\.xml(?:\.dist)?$|\.(?:runsettings|csproj)$/.test(name)) return undefined
  const root = (await import('@rgrove/parse-xml')).parseXml(text.trimStart(), { ignoreUndefinedEntities: true }).root!
  if (name === 'pom.xml') return pomSections(root)
  if (name.startsWith('phpunit')) return phpunitSections(root)
  if (name.endsWith('.csproj')) return projectSections(root)
  return section(
    'test filter',
    descendants(root)
      .filter((element) => /^(?:TestCaseFilter|Where)$/.test(element.name))
      .map(plain),
  )
}
