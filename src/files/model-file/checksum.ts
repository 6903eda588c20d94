import { createHash } from 'node:crypto'
import { canonicalJson } from '#core/canonical-json'

/** Hashes all of a model file but its name and notes. The JSON is made canonical, so that reformatting does no harm. */
export function checksumOf({
  model,
  scores,
  source,
  steps,
  worth,
  yardsticks
}: Record<string, unknown>): string {
  return createHash('sha256')
    .update(canonicalJson({ model, scores, source, steps, worth, yardsticks }))
    .digest('hex')
}
