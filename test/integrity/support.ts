import { inEnglish } from '../../src/domain/reasons/reason.ts'
import { compareTests } from '../../src/integrity/compare.ts'
import { describeFile as describeWith } from '../../src/integrity/describe.ts'
import { bearsOnTests } from '../../src/integrity/roles.ts'
import { fileTestsSchema } from '../../src/integrity/schema.ts'
import { parse } from '../../src/workspace/parsing/parse.ts'

export const describeFile = (path, text) => describeWith(path, text, parse)

/** Compares two trees of files as the product does, through the stored form. */
export async function comparisonOf(before, after, { runners = [], commands = [] } = {}) {
  const read = async (tree, path) =>
    path in tree ? fileTestsSchema.parse(JSON.parse(JSON.stringify(await describeFile(path, tree[path])))) : undefined
  const paths = Object.keys({ ...before, ...after }).filter(
    (path) => before[path] !== after[path] && bearsOnTests(path),
  )
  const changes = await Promise.all(
    paths.map(async (path) => ({ path, before: await read(before, path), after: await read(after, path) })),
  )
  return compareTests(changes, { runners, commands })
}

export const changesBetween = async (before, after, options?) => (await comparisonOf(before, after, options)).weakenings

export const messagesBetween = async (before, after, options?) =>
  (await changesBetween(before, after, options)).map((change) => inEnglish(change.reason))

/** The messages for one replacement in a file, which must be the same when it is saved with CRLF and a BOM. */
export async function messagesForEdit(path, text, from, to, options?) {
  if (!text.includes(from)) throw new Error(`${path} has no ${from}`)
  const edited = text.replace(from, () => to)
  const messages = await messagesBetween({ [path]: text }, { [path]: edited }, options)
  const onWindows = await messagesBetween(
    { [path]: text },
    { [path]: `\uFEFF${edited.replaceAll('\n', '\r\n')}` },
    options,
  )
  if (onWindows.join() !== messages.join()) throw new Error(`CRLF and a BOM gave: ${onWindows.join()}`)
  return messages
}
