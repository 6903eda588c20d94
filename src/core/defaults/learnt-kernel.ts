// The defaults that suit the learnt kernel. It learns how much each prepared column counts, so a spare one does no
// harm.
import type { Transform, TransformKind } from '../features/transform'
import type { ColumnProfile } from './profile'

/** The learnt kernel's ε, as a share of the target's spread. It is small because the weights are learnt with ε = 0. */
export const LEARNT_EPSILON = 0.01
/** Ranks double the number of prepared columns, so they are added for at most this many numbers. */
export const MAX_RANKED_COLUMNS = 300

/** The transforms that leave a number on its own scale. */
const PLAIN_KINDS: TransformKind[] = ['value', 'clip', 'gaps']

/** Gives each plain number its clipped value, its rank and, if it has missing values, an indicator of them. */
export function transformsForLearntKernel(columns: ColumnProfile[]): Transform[] {
  const numbers = columns.filter(
    ({ type, transforms }) => type === 'number' && transforms.every((kind) => PLAIN_KINDS.includes(kind))
  )
  return numbers.flatMap(({ name, hasMissingValues }) => {
    const kinds: TransformKind[] = ['clip']
    if (numbers.length <= MAX_RANKED_COLUMNS) kinds.push('rank')
    if (hasMissingValues) kinds.push('gaps')
    return kinds.map((kind) => ({ column: name, kind }) as Transform)
  })
}
