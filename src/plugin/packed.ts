// What the host imports. The plugin itself is index.ts, in a bundle of its own.
import { loadBundle } from '../persistence/code-cache.ts'
import type * as Plugin from './index.ts'

const plugin = loadBundle<typeof Plugin>(new URL('plugin.js', import.meta.url))

export const name: typeof Plugin.name = plugin.name
export const apply: typeof Plugin.apply = plugin.apply
