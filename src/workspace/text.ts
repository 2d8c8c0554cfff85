import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'

/** UTF-8, or UTF-16 with its mark, as Windows PowerShell's `>` writes it. With `fatal`, other bytes throw a TypeError. */
export const decodeText = (bytes: Uint8Array, { fatal = false } = {}): string =>
  new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal }).decode(bytes)

export const isUndecodable = (error: unknown): boolean =>
  (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA'
