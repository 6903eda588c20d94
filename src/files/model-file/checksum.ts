import { createHash } from 'node:crypto'
import { canonicalJson } from '#core/canonical-json'

/** Of all but the name and notes, and such that reformatting the file does no harm. */
export function checksumOf({ model, scores, source, worth, yardsticks }: Record<string, unknown>): string {
  return createHash('sha256')
    .update(canonicalJson({ model, scores, source, worth, yardsticks }))
    .digest('hex')
}
