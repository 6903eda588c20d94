import { createHash } from 'node:crypto'

function sorted(_key: string, value: unknown): unknown {
  if (!value || typeof value !== 'object' || Array.isArray(value)) return value
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
}

/** Of all but the name and notes, as JSON with sorted keys and no spaces, so that reformatting the file does no harm. */
export function checksumOf({ model, scores, source }: Record<string, unknown>): string {
  return createHash('sha256').update(JSON.stringify({ model, scores, source }, sorted)).digest('hex')
}
