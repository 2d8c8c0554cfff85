import { parse } from 'smol-toml'

/** Empty for a file that is missing, or is no TOML. */
export function tomlIn(text: string | undefined): Record<string, unknown> {
  try {
    return parse(text ?? '')
  } catch {
    return {}
  }
}
