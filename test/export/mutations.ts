import * as fc from 'fast-check'

const pathsOf = (value, path = []) =>
  typeof value === 'object' && value !== null
    ? Object.keys(value).flatMap((key) => [[...path, key], ...pathsOf(value[key], [...path, key])])
    : []

/** The document as JSON, with a few members replaced, removed or added. */
export function mutationsOf(document) {
  const newKey = fc.option(fc.oneof(fc.string(), fc.constantFrom('__proto__', 'constructor', 'kind')), { freq: 2 })
  const change = fc.tuple(
    fc.constantFrom(...pathsOf(document)),
    newKey,
    fc.oneof(fc.constant(undefined), fc.constant(null), fc.jsonValue({ maxDepth: 2 })),
  )
  return fc.array(change, { minLength: 1, maxLength: 3 }).map((changes) => {
    const copy = structuredClone(document)
    for (const [path, key, value] of changes) {
      const parent = path.slice(0, -1).reduce((each, step) => each?.[step], copy)
      if (typeof parent !== 'object' || parent === null || (Array.isArray(parent) && key !== null)) continue
      Object.defineProperty(parent, key ?? path.at(-1), {
        value: structuredClone(value),
        enumerable: true,
        configurable: true,
        writable: true,
      })
    }
    return JSON.stringify(copy)
  })
}
