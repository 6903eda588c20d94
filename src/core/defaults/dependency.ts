// Dependencies between rows (time order, shared subjects, duplicates) that make a random split give optimistic metrics.
import type { SplitRule } from '../splits/split'
import { countCopies } from './copies'
import type { TrainingSample } from './training-sample'
import type { Subjects } from './subjects'
import type { TimeAxis } from './time-axis'

export type TimeDependency = { by: 'time'; heldOutDays: number } & TimeAxis

export type Dependency =
  | TimeDependency
  | ({ by: 'group' } & Subjects)
  | { by: 'copies'; columns: string[]; count: number }

/** Returns the split rule that keeps dependent rows on the same side of the split. */
export function splitFor(dependency: Dependency | null): SplitRule {
  if (!dependency) return { by: 'random' }
  if (dependency.by === 'copies') return { by: 'copies', columns: dependency.columns }
  return { by: dependency.by, column: dependency.column }
}

/**
 * Chooses the most important dependency. A drift over time has priority, since new rows will then be later rows of
 * the same subjects. The exception is when each subject has a single outcome, which a split by time would leak to the
 * test rows. Copies are detected by comparing the sample's features.
 */
export function chooseDependency(
  sample: TrainingSample,
  subjects: Subjects | undefined,
  byTime: TimeDependency | null
): Dependency | null {
  if (byTime?.drifts && !subjects?.hasOneTarget) return byTime
  if (subjects) return { by: 'group', ...subjects }
  const compared = sample.features.filter(({ computed }) => !computed)
  const count = countCopies(compared, sample.table.rowCount)
  if (count > 0) return { by: 'copies', columns: compared.map(({ name }) => name), count }
  return byTime?.sign === 'order' ? byTime : null
}
